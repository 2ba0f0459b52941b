//! Reads the paths out of error messages such as `cat: key: Permission denied`.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::confinement::text::pattern;

/// What the kernel answers for a Landlock rule or a mask, a read-only mount, and a pinned folder.
static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u:permission denied|read-only file system|(?:device or )?resource busy)|EACCES|EROFS|EBUSY|AccessDeniedException",
    )
});
static WRITING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)(^|[ ,])(creat|writ|touch|mkdir|remov|mov|renam|unlink|read-only|EROFS)")
});
/// These change a name in a folder. Git says "lock" of the new file that is to replace the old.
static MOVING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)(^|[ ,])(remov|mov|renam|unlink|delet|rmdir|lock |E?busy)"));
static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:^|[ (\[=:])['"`‘]([^'"`’\x1b]+)['"`’]"#));
/// On a line of its own: an absolute path in quotes, or after the word `path`.
static NAMED_APART: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:['"`‘]|path:? )(/[^'"`’\x1b]+)"#));
static NOT_FOUND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)no such file|not found|not exist|(cannot|could not|can't) (find|open|cd)|ENOENT",
    )
});
static IN_TMP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:^|[ (=])(/tmp/[^\s'"`’:,)\x1b]+)"#));
/// What package managers say of a 401, by the end of the name of their file of settings.
const FAILED_LOGINS: [(&str, &[&str]); 5] = [
    (
        "npmrc",
        &[
            "code E401",
            "code ENEEDAUTH",
            "ERR_PNPM_FETCH_401",
            "401 Unauthorized\\\"",
        ],
    ),
    ("pnpm/rc", &["ERR_PNPM_FETCH_401"]),
    ("yarnrc.yml", &["YN0033", "YN0041"]),
    ("settings.xml", &["status code: 401", "status: 401"]),
    ("gradle.properties", &["Received status code 401"]),
];

/// How many lines away the path may be, where the refusal's own line has none.
const NEARBY_LINES: usize = 3;
/// A longer line is data, and no message.
const LONGEST_MESSAGE: usize = 8192;

pub struct Complaint<'a> {
    pub line: &'a str,
    pub paths: Vec<&'a str>,
    /// Otherwise it may be about either.
    pub is_about_writing: bool,
    pub is_about_moving: bool,
}

pub fn complaints(text: &str) -> impl Iterator<Item = Complaint<'_>> {
    // Most output has none, and is not even split.
    let lines: Vec<&str> = if REFUSAL.is_match(text) {
        text.lines()
            .filter(|line| line.len() <= LONGEST_MESSAGE)
            .collect()
    } else {
        Vec::new()
    };
    (0..lines.len()).filter_map(move |index| complaint_at(&lines, index))
}

/// The paths under `/tmp` that were not found, each with its line.
pub fn missing_in_tmp(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let text = if text.contains("/tmp/") { text } else { "" };
    lines_matching(text, &NOT_FOUND).flat_map(|line| {
        let quoted = captured(&QUOTED, line).filter(|path| path.starts_with("/tmp/"));
        let paths = quoted.chain(captured(&IN_TMP, line));
        paths.map(move |path| (line, path))
    })
}

/// The lines in which the tool that reads `settings` says that it could not log in.
pub fn failed_logins<'a>(
    text: &'a str,
    settings: &Path,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let name = settings.to_string_lossy();
    let tool = FAILED_LOGINS.iter().find(|(end, _)| name.ends_with(end));
    let signs = tool.map_or(&[][..], |(_, signs)| signs);
    let lines = text.lines();
    lines.filter(move |line| signs.iter().any(|sign| line.contains(sign)))
}

pub fn lines_matching<'a>(
    text: &'a str,
    sign: &'static LazyLock<Regex>,
) -> impl Iterator<Item = &'a str> {
    let text = if !text.is_empty() && sign.is_match(text) {
        text
    } else {
        ""
    };
    let lines = text.lines().filter(|line| line.len() <= LONGEST_MESSAGE);
    lines.filter(|line| sign.is_match(line))
}

fn complaint_at<'a>(lines: &[&'a str], index: usize) -> Option<Complaint<'a>> {
    let line = lines[index];
    let refusal = REFUSAL.find_iter(line).last()?;
    let (before, after) = (&line[..refusal.start()], &line[refusal.end()..]);
    // An SSH server's refusal, which lists the ways to log in.
    if after.starts_with(" (publickey") {
        return None;
    }
    let mut paths: Vec<_> = captured(&QUOTED, line)
        .filter(|text| !REFUSAL.is_match(text))
        .collect();
    // What is in quotes may be something else, such as the name of a thread.
    let bare = path_after(after).or_else(|| path_before(before));
    paths.extend(bare.filter(|path| paths.is_empty() || path.starts_with('/')));
    if paths.is_empty() {
        let nearby = lines
            .iter()
            .take(index + 1 + NEARBY_LINES)
            .skip(index.saturating_sub(NEARBY_LINES));
        paths.extend(nearby.flat_map(|line| captured(&NAMED_APART, line)));
    }
    Some(Complaint {
        line,
        paths,
        is_about_writing: WRITING.is_match(line),
        is_about_moving: MOVING.is_match(line),
    })
}

/// `zsh: permission denied: /etc/motd`
fn path_after(after: &str) -> Option<&str> {
    let path = after.strip_prefix(": ")?.trim_end();
    (path.starts_with('/') || !path.contains(' ')).then_some(path)
}

/// `sh: 1: cannot create /etc/motd: Permission denied`, or `/etc/motd (Permission denied)`
fn path_before(before: &str) -> Option<&str> {
    let before = before.strip_suffix(": ").or(before.strip_suffix(" ("))?;
    let (has_prefix, clause) = before
        .rsplit_once(": ")
        .map_or((false, before), |(_, clause)| (true, clause));
    // `tar: /etc/motd: Cannot open: Permission denied`
    let mut earlier = before.split(": ").skip(1);
    let clause = earlier
        .find(|earlier| !clause.contains('/') && earlier.contains('/'))
        .unwrap_or(clause);
    if clause.starts_with('/') {
        return Some(clause);
    }
    if let Some(space) = clause.find(" /") {
        return Some(&clause[space + 1..]);
    }
    // A lone word at the start of a line is a program's name, or `Error`.
    let word = clause.rsplit(' ').next()?;
    let may_be_path = has_prefix || word != clause || word.contains('/');
    (may_be_path && !REFUSAL.is_match(word)).then_some(word)
}

pub fn captured<'a>(pattern: &'static Regex, line: &'a str) -> impl Iterator<Item = &'a str> {
    pattern
        .captures_iter(line)
        .filter_map(|found| Some(found.get(1)?.as_str().trim_end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths_in(text: &str) -> Vec<&str> {
        let mut paths: Vec<_> = complaints(text)
            .flat_map(|complaint| complaint.paths)
            .collect();
        paths.dedup();
        paths
    }

    #[test]
    fn the_path_is_found_however_a_program_words_it() {
        for text in [
            "/bin/sh: 1: cannot create /a b/c: Permission denied",
            "/bin/bash: line 1: /a b/c: Read-only file system",
            "zsh:1: permission denied: /a b/c",
            "mkdir: cannot create directory ‘/a b/c’: Permission denied",
            "python3: can't open file '/a b/c': [Errno 13] Permission denied",
            "PermissionError: [Errno 13] Permission denied: '/a b/c'",
            "Error: EACCES: permission denied, open '/a b/c'",
            "open /a b/c: permission denied",
            "java.io.FileNotFoundException: /a b/c (Permission denied)",
            "tar: /a b/c: Cannot open: Permission denied",
            "java.nio.file.AccessDeniedException: /a b/c",
            "error: failed to open `/a b/c`\n\nCaused by:\n  Permission denied (os error 13)",
            "npm error code EACCES\nnpm error syscall open\nnpm error path /a b/c\nnpm error errno -13",
        ] {
            assert_eq!(paths_in(text), ["/a b/c"], "{text}");
        }
        let from_git = "error: could not write config file .git/config: Device or resource busy";
        assert_eq!(paths_in(from_git), [".git/config"]);
        assert_eq!(paths_in("cat: .env: Permission denied"), [".env"]);
        let in_thread =
            "Exception in thread \"main\" java.io.FileNotFoundException: /a (Permission denied)";
        assert_eq!(paths_in(in_thread), ["main", "/a"]);
    }

    #[test]
    fn other_refusals_name_no_path() {
        for text in [
            "git@example.com: Permission denied (publickey).",
            "Error: Permission denied",
            "Error: listen EACCES: permission denied 0.0.0.0:80",
            "cat: /a/b: No such file or directory",
        ] {
            assert_eq!(paths_in(text), [""; 0], "{text}");
        }
    }
}
