//! What kind of shell a name stands for.

/// On Windows, `ComSpec` can name another.
pub const DEFAULT_SHELL: &str = if cfg!(windows) { "cmd.exe" } else { "/bin/sh" };

/// Left to itself, PowerShell exits with 1 for every failure. The blank line and the `;` keep a line
/// that ends with a backtick or a `|` from running on into this.
const PASS_ON_EXIT_CODE: &str =
    "\n\n;if (-not $?) { Set-StrictMode -Off; if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShellFamily {
    Posix,
    Bash,
    Zsh,
    Cmd,
    PowerShell,
    Other,
}

impl ShellFamily {
    /// By its file's name alone. `None` is the system's own shell.
    pub fn of(shell: Option<&str>) -> Self {
        let shell = shell.unwrap_or(DEFAULT_SHELL);
        let name = shell
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or(shell)
            .to_lowercase();
        match name.strip_suffix(".exe").unwrap_or(&name) {
            "sh" | "dash" | "ash" => Self::Posix,
            "bash" => Self::Bash,
            "zsh" => Self::Zsh,
            "cmd" => Self::Cmd,
            "pwsh" | "powershell" => Self::PowerShell,
            _ => Self::Other,
        }
    }

    /// Whether it reads what POSIX asks of `sh`.
    pub fn is_like_sh(self) -> bool {
        matches!(self, Self::Posix | Self::Bash | Self::Zsh)
    }

    /// What goes between the shell's name and the command.
    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Cmd => &["/d", "/s", "/c"],
            Self::PowerShell => &["-NoProfile", "-NonInteractive", "-Command"],
            Self::Posix | Self::Bash | Self::Zsh | Self::Other => &["-c"],
        }
    }

    /// What the shell is given to run, so that it exits with the status of the line's last command.
    pub fn script_for(self, line: &str) -> String {
        match self {
            Self::PowerShell => format!("{line}{PASS_ON_EXIT_CODE}"),
            _ => line.to_owned(),
        }
    }
}
