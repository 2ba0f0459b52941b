//! Makes a line for `cmd.exe` tell its directory.
//!
//! cmd has no hook for its exit, and a command added at the end would change the exit code, or be
//! swallowed by `rem` or `if`. So the telling follows each command that changes the directory:
//!
//! ```text
//! cd app && npm test      becomes      cd app && TELL&& npm test
//! ```
//!
//! `&&` binds tighter than `||` and `&`, so the pair succeeds and fails as the command alone would.

const MOVES: [&str; 4] = ["cd", "chdir", "pushd", "popd"];
/// These hold another command.
const COMPOUNDS: [&str; 2] = ["if", "for"];

/// `tell` is a command that succeeds and prints nothing.
pub fn telling_after_moves(line: &str, tell: &str) -> String {
    let mut rest = line.trim_end_matches(['\r', '\n']);
    let mut told = String::new();
    while let Some(end) = end_of_pipeline(rest).filter(|_| !rest.is_empty()) {
        let (pipeline, after) = rest.split_at(end);
        told.push_str(pipeline);
        if changes_directory(pipeline) {
            told.push_str("&& ");
            told.push_str(tell);
        }
        rest = after.trim_start_matches(['&', '|']);
        told.push_str(&after[..after.len() - rest.len()]);
    }
    told + rest
}

/// Where the first `&`, `&&` or `||` is, or else the end. `None` if text added there would be quoted.
fn end_of_pipeline(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        at += match &bytes[at..] {
            [b'"', quoted @ ..] => quoted.iter().position(|&byte| byte == b'"')? + 2,
            [b'^'] => return None,
            [b'^', ..] | [b'>' | b'<', b'&', ..] => 2,
            [b'&', ..] | [b'|', b'|', ..] => break,
            _ => 1,
        };
    }
    Some(at)
}

/// As `cd..`, `@pushd x`, `(D:)` and `if exist x cd x` do.
fn changes_directory(pipeline: &str) -> bool {
    let pipeline = pipeline.to_ascii_lowercase();
    let is_separator = |letter: char| letter.is_whitespace() || "()@".contains(letter);
    let mut words = pipeline.split(is_separator).filter(|word| !word.is_empty());
    match words.next() {
        Some(first) if COMPOUNDS.contains(&first) => words.any(is_move),
        first => first.is_some_and(is_move),
    }
}

fn is_move(word: &str) -> bool {
    let name = word.split(['.', '\\', '/', '"']).next().unwrap_or(word);
    let is_drive = matches!(word.as_bytes(), [b'a'..=b'z', b':']);
    is_drive || MOVES.contains(&name)
}

#[cfg(test)]
mod tests {
    use super::telling_after_moves;

    #[test]
    fn tells_after_each_command_that_moves() {
        for (line, expected) in [
            ("cd app", "cd app&& T"),
            ("CD.. & exit 3\r\n", "CD.. && T& exit 3"),
            ("cd a && make || popd", "cd a && T&& make || popd&& T"),
            (r#"@pushd "a & b" 2>&1"#, r#"@pushd "a & b" 2>&1&& T"#),
            ("(D:& cd é^&b)", "(D:&& T& cd é^&b)&& T"),
            ("if exist a cd a", "if exist a cd a&& T"),
            ("cd | sort & dir", "cd | sort && T& dir"),
        ] {
            assert_eq!(telling_after_moves(line, "T"), expected);
        }
    }

    #[test]
    fn leaves_other_lines_as_they_are() {
        for line in [
            "",
            "npm test & echo cd x",
            r#"echo "a & cd b" ^& cd c ^é"#,
            "rem cd x",
            "cdk deploy",
            r#"cd "never closed"#,
            "cd a^",
        ] {
            assert_eq!(telling_after_moves(line, "T"), line);
        }
    }
}
