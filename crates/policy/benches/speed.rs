//! Long lines through a whitelist and a blacklist.

#[path = "../../text/benches/support/mod.rs"]
mod support;

use aioson_policy::{Command, Policy, Syntax};
use support::{logs, measure};

fn main() {
    let policy = Policy {
        shell_whitelist: vec!["cat *".into(), "git *".into(), "grep *".into()],
        shell_blacklist: vec!["git push*".into()],
    };
    let document = format!(
        "cat >log <<'THE_END'\n{}\nTHE_END",
        logs().replace('\0', "")
    );
    let commands = "git log --oneline \"$branch\" | grep -c 'a b' && git status\n".repeat(5000);
    for (name, line) in [
        ("policy, a here-document", document),
        ("policy, many commands", commands),
    ] {
        measure(name, line.len(), || {
            assert_eq!(
                policy.refusal(Command::Line(&line, Syntax::Bash), &|| false),
                Ok(None)
            );
        });
    }
}
