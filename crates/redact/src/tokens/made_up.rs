//! Tells a token's body from a placeholder, or from an identifier that happens to start like a token.

use crate::shape::{has_both_cases, is_wordy, longest_consonant_run, words};

/// `xxxxxxxx`, `your-token-goes-here`, `config_user_agent` or `DownloadManagerFactory`.
pub fn is_made_up(body: &[u8]) -> bool {
    let pieces = body.split(|byte| b"_-./:".contains(byte));
    let is_alone = pieces.clone().count() == 1;
    pieces.into_iter().all(|piece| {
        piece.iter().all(|byte| b"xX".contains(byte))
            || (!has_run(piece) && ((!is_alone && is_one_word(piece)) || is_joined_words(piece)))
    })
}

/// `aaaaaa` or `abcdef`, which people type when they mean a token.
fn has_run(piece: &[u8]) -> bool {
    let steps_by = |run: &[u8], step| {
        run.windows(2)
            .all(|pair| pair[1].wrapping_sub(pair[0]) == step)
    };
    piece
        .windows(6)
        .any(|run| steps_by(run, 0) || steps_by(run, 1))
}

/// `agent`, `Agent`, `AGENT`, `sha256` or `2024`.
fn is_one_word(piece: &[u8]) -> bool {
    let digits = piece
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let letters = &piece[..piece.len() - digits];
    digits <= 4 && letters.len() <= 16 && is_wordy(letters) && words(letters).count() <= 1
}

/// Random letters fall into words now and then, so these must also have the letters of English.
fn is_joined_words(piece: &[u8]) -> bool {
    let count = |letters: &[u8]| {
        piece
            .iter()
            .filter(|it| letters.contains(&it.to_ascii_lowercase()))
            .count()
    };
    let odd_words = words(piece)
        .filter(|word| !word.last().is_some_and(u8::is_ascii_lowercase))
        .count();
    odd_words <= usize::from(has_both_cases(piece))
        && words(piece).count() * 4 <= piece.len()
        && words(piece).all(|word| longest_consonant_run(word) <= 4)
        && count(b"aeiouy") * 4 >= piece.len()
        && count(b"jkqvwxz0123456789") * 7 <= piece.len()
}
