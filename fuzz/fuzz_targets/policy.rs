//! The policy reads any line without a panic, and its verdicts fit together.

#![no_main]

use aioson_policy::{Command, Policy, Syntax};
use libfuzzer_sys::fuzz_target;

fn allows(whitelist: &[&str], blacklist: &[&str], line: &str, syntax: Syntax) -> bool {
    let owned = |list: &[&str]| list.iter().map(|pattern| pattern.to_string()).collect();
    let policy = Policy {
        shell_whitelist: owned(whitelist),
        shell_blacklist: owned(blacklist),
    };
    let refusal = policy.refusal(Command::Line(line, syntax), &|| false);
    refusal.expect("nothing cancels it").is_none()
}

fuzz_target!(|line: &str| {
    allows(&["*"], &["marker *"], line, Syntax::Unknown);
    for syntax in [Syntax::Posix, Syntax::Bash] {
        // A command that comes first is never hidden by what follows.
        let before = format!("marker x\n{line}");
        assert!(!allows(&[], &["marker x"], &before, syntax));
        assert!(!allows(&["listed*"], &[], &before, syntax));

        // Nor is one that follows a whole line, unless that ends in a here-document or a backslash.
        let is_whole = allows(&["*"], &[], line, syntax);
        if is_whole && !line.contains("<<") && !line.trim_end_matches('\n').ends_with('\\') {
            let after = format!("{line}\nmarker x");
            assert!(!allows(&[], &["marker x"], &after, syntax));
        }

        // In single quotes, and in a quoted here-document, anything is data.
        let quoted = format!("listed '{}'", line.replace('\'', ""));
        let document = format!("listed <<'E'\n{}\nE", line.replace('E', ""));
        for data in [quoted, document] {
            assert!(allows(&["listed *"], &["marker*"], &data, syntax));
        }
    }
});
