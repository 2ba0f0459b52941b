//! What kind of shell a name stands for.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShellFamily {
    Posix,
    Bash,
    Cmd,
    PowerShell,
    Other,
}

impl ShellFamily {
    /// `None` is the system's own shell.
    pub fn of(shell: Option<&str>) -> Self {
        let Some(shell) = shell else {
            return if cfg!(windows) {
                Self::Cmd
            } else {
                Self::Posix
            };
        };
        let name = shell
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or(shell)
            .to_lowercase();
        match name.strip_suffix(".exe").unwrap_or(&name) {
            "sh" | "dash" | "ash" => Self::Posix,
            "bash" => Self::Bash,
            "cmd" => Self::Cmd,
            "pwsh" | "powershell" => Self::PowerShell,
            _ => Self::Other,
        }
    }

    /// What goes between the shell's name and the command.
    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Cmd => &["/d", "/s", "/c"],
            Self::PowerShell => &["-NoProfile", "-NonInteractive", "-Command"],
            Self::Posix | Self::Bash | Self::Other => &["-c"],
        }
    }
}
