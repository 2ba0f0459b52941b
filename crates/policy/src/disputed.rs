//! Spellings that the parser reads in one way and some shell in another. Its tree does not show them,
//! so they are looked for in the line itself. Each check errs towards refusing.

/// Whether a continued line may fall inside `$(`, `<<` or their kin.
pub fn splits_operator(line: &str) -> bool {
    line.match_indices("\\\n")
        .any(|(place, _)| line[..place].ends_with(['$', '<', '>', '(']))
}

/// Why a here-document in `line` may not end where the parser ends it.
pub fn here_document(
    line: &str,
    delimiter: &str,
    content: &str,
    quoted: bool,
) -> Option<&'static str> {
    let is_plain = |char: char| char.is_ascii_alphanumeric() || "_-.".contains(char);
    let nearly_ends = |row: &str| {
        let rest = row
            .trim_start_matches('\t')
            .strip_prefix(delimiter)
            .unwrap_or_default();
        !rest.is_empty() && (rest.trim().is_empty() || rest.contains(')'))
    };
    if delimiter.is_empty() || !delimiter.chars().all(is_plain) {
        Some("its here-document's delimiter is not a plain word")
    } else if content.is_empty() {
        // The parser then hands the bodies to the wrong here-documents.
        Some("its here-document is empty")
    } else if line.split('\n').any(nearly_ends) {
        Some("its here-document's delimiter does not stand alone on its line")
    } else if !quoted && line.contains("\\\n") {
        Some("it has a continued line and a here-document; quote the delimiter")
    } else {
        None
    }
}

/// Stands for a backquote that the parser must not see. No command holds a NUL.
pub const HIDDEN_BACKQUOTE: char = '\0';

/// Whether backquotes come in pairs around plain text. A shell ends others at the next backquote, quoted
/// or not, and takes a layer of backslashes off. The parser nests them instead, in exponential time.
pub fn backquotes_are_plain(line: &str) -> bool {
    let is_plain =
        |inside: &str| !inside.contains(['\'', '"', '\\', '#', '(', ')', '{', '}', '[', '<', '\n']);
    line.matches('`').count().is_multiple_of(2)
        && !line.contains("\\`")
        && line.split('`').skip(1).step_by(2).all(is_plain)
}

/// Whether every `$((…))` has numbers alone. bash evaluates a variable there, with any substitution in it.
pub fn sums_are_constant(line: &str) -> bool {
    line.split("$((").skip(1).all(|sum| {
        let mut open = 2;
        let mut plain = sum
            .chars()
            .take_while(|char| "0123456789 +-*/%()".contains(*char));
        let inner_end = plain.find(|&char| {
            open += i32::from(char == '(') - i32::from(char == ')');
            open == 1
        });
        inner_end.is_some() && plain.next() == Some(')')
    })
}

/// Whether every `${#` is a name's length. Otherwise it is `$#` with an operator, which the parser drops.
pub fn lengths_are_plain(word: &str) -> bool {
    word.split("${#").skip(1).all(|rest| {
        rest.split_once('}')
            .is_some_and(|(name, _)| is_parameter(name))
    })
}

pub fn is_parameter(name: &str) -> bool {
    matches!(name, "@" | "*" | "#" | "?" | "-" | "$" | "!")
        || name
            .chars()
            .all(|char| char.is_ascii_alphanumeric() || char == '_')
}
