//! Tells a token's body from a placeholder, or from an identifier that happens to start like a token.

use aioson_text::skip;

use crate::shape::{is_number, randomness, words};

/// After a provider's prefix, a body is spared only if it is less random than this.
const WORD_LIKE: f32 = 3.0;
/// A name may hold a date, and no longer number.
const LONGEST_NUMBER: usize = 8;
const SHORTEST_RUN: usize = 6;
const SHORTEST_HEX: usize = 12;

/// `xxxxxxxx`, `your-token-goes-here`, `config_user_agent` or `DownloadManagerFactory`.
pub fn is_made_up(body: &[u8]) -> bool {
    let pieces = body.split(|byte| b"_-./:".contains(byte));
    let mut written = pieces.filter(|piece| !piece.iter().all(|byte| b"xX".contains(byte)));
    let has_long_number = || words(body).any(|word| is_number(word) && word.len() > LONGEST_NUMBER);
    let has_hex = || {
        body.windows(SHORTEST_HEX)
            .any(|part| part.iter().all(u8::is_ascii_hexdigit))
    };
    let bits: f32 = written.clone().map(randomness).sum();
    (bits < WORD_LIKE || is_abbreviations(body))
        && !has_hex()
        && !written.any(has_run)
        && !has_long_number()
}

/// `ecdsa-sha2-nistp256-cert-v01`: short names, some with a number, which would measure as random.
fn is_abbreviations(body: &[u8]) -> bool {
    const FEWEST_NAMES: usize = 4;
    const LONGEST_NAME: usize = 8;
    let is_name = |name: &[u8]| {
        let letters = skip(name, 0, |byte| byte.is_ascii_lowercase());
        letters > 0 && name.len() <= LONGEST_NAME && name[letters..].iter().all(u8::is_ascii_digit)
    };
    let names = || body.split(|&byte| byte == b'-');
    names().count() >= FEWEST_NAMES && names().all(is_name)
}

/// `aaaaaa` or `abcdef`, which people type when they mean a token.
fn has_run(piece: &[u8]) -> bool {
    let steps_by = |run: &[u8], step| {
        run.windows(2)
            .all(|pair| pair[1].wrapping_sub(pair[0]) == step)
    };
    piece
        .windows(SHORTEST_RUN)
        .any(|run| steps_by(run, 0) || steps_by(run, 1))
}
