//! Reads the text of a dotenv file.
//!
//! Loaders disagree about escapes and comments. Where they do, a name gets an entry for each reading,
//! since any of them may be the value that a program prints.

/// The names and values. A line that sets nothing is skipped, and no other variable is looked up.
pub fn entries(text: &str) -> Vec<(String, String)> {
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let mut entries = Vec::new();
    let mut rest = text.as_str();
    // A quote that is never closed is looked for only once.
    let mut unclosed = Vec::new();
    while !rest.is_empty() {
        let (line, next) = rest.split_once('\n').unwrap_or((rest, ""));
        let Some((name, value)) = split(line) else {
            rest = next;
            continue;
        };
        let from_value = &rest[line.len() - value.len()..];
        let mut readings = match quoted(from_value, &mut unclosed) {
            Some((inside, after)) => {
                let (tail, next) = after.split_once('\n').unwrap_or((after, ""));
                rest = next;
                quoted_readings(&from_value[..1], inside, tail)
            }
            None => {
                rest = next;
                bare_readings(value)
            }
        };
        let fallbacks: Vec<_> = readings.iter().filter_map(|it| fallback(it)).collect();
        readings.extend(fallbacks);
        for (index, reading) in readings.iter().enumerate() {
            if !reading.is_empty() && !readings[..index].contains(reading) {
                entries.push((name.to_owned(), reading.clone()));
            }
        }
    }
    entries
}

/// The name, and the line from where its value starts.
fn split(line: &str) -> Option<(&str, &str)> {
    let line = without_comment_mark(line.trim_start());
    let line = line
        .strip_prefix("export")
        .filter(|rest| rest.starts_with([' ', '\t']))
        .unwrap_or(line);
    let (name, value) = line.split_once(['=', ':'])?;
    let name = name.trim();
    let is_name = |char: char| char.is_alphanumeric() || "_.-".contains(char);
    let is_a_url = line[line.len() - value.len() - 1..].starts_with("://");
    (!name.is_empty() && name.chars().all(is_name) && !is_a_url)
        .then_some((name, value.trim_start()))
}

/// A setting that was commented out, as in `# DB_PASSWORD=hunter2`, may be valid still. It is one word
/// with a digit in its value, unlike a remark or the example `# DB_PASSWORD=yourpassword`.
fn without_comment_mark(line: &str) -> &str {
    let setting = line.trim_start_matches(['#', ' ']);
    let is_whole = |value: &str| value.matches(['"', '\'', '`']).count().is_multiple_of(2);
    match setting.trim_end().split_once('=') {
        Some((_, value))
            if value.contains(char::is_numeric) && !value.contains(' ') && is_whole(value) =>
        {
            setting
        }
        _ => line,
    }
}

/// What is between the quotes that `text` starts with, and what follows them.
fn quoted<'a>(text: &'a str, unclosed: &mut Vec<char>) -> Option<(&'a str, &'a str)> {
    let quote = text
        .chars()
        .next()
        .filter(|it| "\"'`".contains(*it) && !unclosed.contains(it))?;
    let inside = &text[1..];
    let mut is_escaped = false;
    for (at, char) in inside.char_indices() {
        if char == quote && !is_escaped {
            return Some((&inside[..at], &inside[at + 1..]));
        }
        // In single quotes a backslash escapes nothing if the quote after it ends the line.
        let is_literal = quote == '\'' && inside[at..].starts_with("\\'\n");
        is_escaped = char == '\\' && !is_escaped && !is_literal;
    }
    unclosed.push(quote);
    None
}

/// `tail` follows the closing quote on its line. In `"ab"cd"` npm's dotenv reads `ab"cd`, and in
/// `'ab'\''cd'` the shell reads `ab'cd`.
fn quoted_readings(quote: &str, inside: &str, tail: &str) -> Vec<String> {
    let mut readings = vec![inside.to_owned(), unescaped(inside)];
    let glued = before_comment(tail);
    if !glued.is_empty() && !glued.starts_with([' ', '\t', ';']) {
        let whole = format!(
            "{inside}{quote}{}",
            glued.strip_suffix(quote).unwrap_or(glued)
        );
        readings.push(whole.replace(r"'\''", "'"));
        readings.push(whole);
    }
    readings
}

/// What `${OTHER:-fallback}` gives when the other variable is not set.
fn fallback(value: &str) -> Option<String> {
    let inside = value.strip_prefix("${")?.strip_suffix('}')?;
    let operator = inside.trim_start_matches(|char: char| char.is_alphanumeric() || char == '_');
    let text = operator.trim_start_matches(':').strip_prefix(['-', '='])?;
    Some(text.to_owned())
}

fn unescaped(text: &str) -> String {
    let mut plain = String::new();
    let mut chars = text.chars();
    while let Some(char) = chars.next() {
        if char != '\\' {
            plain.push(char);
            continue;
        }
        match chars.next() {
            Some('n') => plain.push('\n'),
            Some('r') => plain.push('\r'),
            Some('t') => plain.push('\t'),
            Some(escaped @ ('\\' | '"' | '\'' | '$')) => plain.push(escaped),
            other => plain.extend(['\\'].into_iter().chain(other)),
        }
    }
    plain
}

/// The shell starts a comment at ` #`, and Node's loaders at any `#`. The shell drops each backslash,
/// and dotenv-expand those before a `$`.
fn bare_readings(value: &str) -> Vec<String> {
    let whole = before_comment(value);
    let in_node = whole.split('#').next().unwrap_or_default();
    let in_shell: Vec<_> = whole.split(r"\\").map(|it| it.replace('\\', "")).collect();
    vec![
        whole.to_owned(),
        in_node.to_owned(),
        in_node.replace(r"\$", "$"),
        in_shell.join(r"\"),
    ]
}

fn before_comment(value: &str) -> &str {
    let comment = value
        .match_indices('#')
        .map(|(at, _)| at)
        .find(|&at| at == 0 || value[..at].ends_with([' ', '\t']));
    value[..comment.unwrap_or(value.len())].trim_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Vec<String> {
        entries(text).into_iter().map(|(_, value)| value).collect()
    }

    #[test]
    fn the_way_an_entry_is_written_makes_no_difference() {
        for text in [
            "A=one",
            "\u{feff}A=one\r\n",
            "# B=two\n\nexport A = one  # three\n",
            "  A='one'\r\n",
            "A=\"one\" # two\nnot an entry\nB=\n",
            "A: `one`",
            "# B=two\rA=one\r",
        ] {
            assert_eq!(entries(text), [("A".into(), "one".into())], "{text:?}");
        }
    }

    #[test]
    fn a_quoted_value_may_span_lines() {
        assert_eq!(
            values("A=\"one\r\nB=two\"\nC=three"),
            ["one\nB=two", "three"]
        );
    }

    #[test]
    fn an_unclosed_quote_hides_no_later_entry() {
        assert_eq!(values("A=\"one\nB=two"), ["\"one", "two"]);
    }

    #[test]
    fn each_reading_of_a_disputed_value_counts() {
        assert_eq!(values("A=one#two"), ["one#two", "one"]);
        assert_eq!(values(r#"A="one\"two""#), [r#"one\"two"#, r#"one"two"#]);
        assert_eq!(values(r"A=ab\$cd"), [r"ab\$cd", "ab$cd"]);
        assert_eq!(values(r"A=ab\&cd"), [r"ab\&cd", "ab&cd"]);
        assert_eq!(values("A=${B:-one}"), ["${B:-one}", "one"]);
        assert_eq!(values(r#"A="ab"cd""#), ["ab", r#"ab"cd"#]);
        assert!(values(r"A='ab'\''cd'").contains(&"ab'cd".into()));
    }

    #[test]
    fn a_value_may_start_as_a_url_goes_on() {
        assert_eq!(values("A=//abcd\nhttps://example.com"), ["//abcd"]);
    }
}
