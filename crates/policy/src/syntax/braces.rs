//! bash expands braces first, and then reads the words that they give for other expansions.

use super::tree::{Piece, Word};

/// Whether expanding the braces in `word` may give syntax that it does not show.
pub fn may_make_syntax(word: &Word) -> bool {
    let bare_texts = word.pieces.iter().filter_map(|piece| match piece {
        Piece::Bare(text) => Some(*text),
        _ => None,
    });
    if !bare_texts.clone().any(|text| text.contains('{')) {
        return false;
    }
    let bare: String = bare_texts.collect();
    // `{$,a}{b@P}` gives `${b@P}`.
    let moves_dollar = bare.contains("$,") || bare.contains("$}");
    moves_dollar || spans_punctuation(&bare) || word.pieces.iter().any(has_nested_quotes)
}

/// `{Z..a}` has a backslash and a backquote among its values.
fn spans_punctuation(text: &str) -> bool {
    text.as_bytes().windows(5).any(|window| {
        matches!(
            window,
            [b'{', b'A'..=b'Z', b'.', b'.', b'a'..=b'z']
                | [b'{', b'a'..=b'z', b'.', b'.', b'A'..=b'Z']
        )
    })
}

/// In `{"${a:-","}"}` bash takes the comma for unquoted, and cuts the word there.
fn has_nested_quotes(piece: &Piece) -> bool {
    matches!(piece, Piece::Expansion { raw, .. } if raw.starts_with("${") && raw.contains('"'))
}
