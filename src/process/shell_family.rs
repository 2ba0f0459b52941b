//! What kind of shell a name stands for.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShellFamily {
    /// `sh` and the shells that extend its syntax as bash does.
    Posix,
    Cmd,
    PowerShell,
    Other,
}

impl ShellFamily {
    /// `None` is the system's own shell.
    pub fn of(shell: Option<&str>) -> Self {
        let Some(shell) = shell else { return if cfg!(windows) { Self::Cmd } else { Self::Posix } };
        let name = shell.rsplit(['/', '\\']).next().unwrap_or(shell).to_lowercase();
        match name.strip_suffix(".exe").unwrap_or(&name) {
            "sh" | "dash" | "ash" | "bash" => Self::Posix,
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
            Self::Posix | Self::Other => &["-c"],
        }
    }
}
