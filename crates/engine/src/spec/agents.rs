//! What a model's commands start from, in the tools and in the stand-in for bash.

/// In bytes. It is enough for most source files to come whole.
pub const MAX_OUTPUT: usize = 30_000;
/// In milliseconds.
pub const MAX_TIMEOUT: u32 = 600_000;

/// Git prefers its variable to every setting, so a plain `false` would also beat the model's own
/// `git -c sequence.editor=: rebase -i`. This runs an editor given with `-c`, and otherwise fails: one
/// from the user's settings would wait for a person.
const SEQUENCE_EDITOR: &str = r#"f() { git config --show-scope sequence.editor | grep -q ^command && eval "$(git config sequence.editor)" '"$@"'; }; f"#;

/// Variables, of which `None` removes one. Nobody is there to read or to edit, so whatever would wait
/// for a person is skipped or fails.
pub const UNATTENDED: &[(&str, Option<&str>)] = &[
    ("PAGER", Some("cat")),
    ("MANPAGER", Some("cat")),
    ("GIT_PAGER", Some("cat")),
    ("GH_PAGER", Some("cat")),
    ("AWS_PAGER", Some("")),
    ("EDITOR", Some("false")),
    ("VISUAL", Some("false")),
    // Accepts the message that a merge or a rebase proposes. A bare `git commit` has none, and fails.
    ("GIT_EDITOR", Some("true")),
    ("GIT_SEQUENCE_EDITOR", Some(SEQUENCE_EDITOR)),
    // Empty rather than removed, or Git would fall back on `core.askPass` and `SSH_ASKPASS`.
    ("GIT_ASKPASS", Some("")),
    ("GCM_INTERACTIVE", Some("never")),
    ("SSH_ASKPASS_REQUIRE", Some("never")),
    ("SUDO_ASKPASS", None),
    // gpg would ask for its passphrase on the host's terminal.
    ("GPG_TTY", None),
    // Python holds back what it prints to a pipe, and loses it when it is stopped.
    ("PYTHONUNBUFFERED", Some("1")),
];

/// Lies over [`UNATTENDED`]. Windows has no `cat`, but Git and gh read that word as "no pager".
pub const UNATTENDED_ON_WINDOWS: &[(&str, Option<&str>)] = &[("PAGER", None), ("MANPAGER", None)];

/// These make a program fail where it would ask. A command with a terminal goes without them.
pub const NO_PROMPTS: &[(&str, Option<&str>)] = &[
    ("GIT_TERMINAL_PROMPT", Some("0")),
    ("GH_PROMPT_DISABLED", Some("1")),
    ("PIP_NO_INPUT", Some("1")),
];
