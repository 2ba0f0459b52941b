//! Splits a name into its words.

use aioson_text::{byte_at, skip};

/// `dbPassword2` has `db`, `Password` and `2`, and `APIKey` has `API` and `Key`. A letter outside ASCII
/// goes with either case, so `contraseña` and `CONTRASEÑA` are one word each.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = skip(text, end, |byte| {
            byte.is_ascii() && !byte.is_ascii_alphanumeric()
        });
        if start == text.len() {
            return None;
        }
        end = word_end(text, start);
        Some(&text[start..end])
    })
}

/// In either case.
pub fn has_word(text: &[u8], word: &[u8]) -> bool {
    words(text).any(|own| own.eq_ignore_ascii_case(word))
}

/// The `password` of `form.password`.
pub fn last_part(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b'.').next().unwrap_or(name)
}

pub(super) fn word_end(text: &[u8], start: usize) -> usize {
    if text[start].is_ascii_digit() {
        return skip(text, start, |byte| byte.is_ascii_digit());
    }
    let capitals_end = skip(text, start, |byte| {
        byte.is_ascii_uppercase() || !byte.is_ascii()
    });
    if !byte_at(text, capitals_end).is_ascii_lowercase() {
        return capitals_end;
    }
    let last_capital_starts_a_word = capitals_end > start + 1 && text[capitals_end - 1].is_ascii();
    if last_capital_starts_a_word {
        return capitals_end - 1;
    }
    skip(text, capitals_end, |byte| {
        byte.is_ascii_lowercase() || !byte.is_ascii()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_splits_at_case_digits_and_punctuation() {
        for (name, expected) in [
            ("dbPassword2", "db Password 2"),
            ("X-APIKey", "X API Key"),
            ("__SMTP_PASS.v2", "SMTP PASS v 2"),
            ("nuevaContraseña", "nueva Contraseña"),
            ("CONTRASEÑA_BD", "CONTRASEÑA BD"),
            ("--", ""),
        ] {
            let found: Vec<_> = words(name.as_bytes()).collect();
            assert_eq!(found.join(&b' '), expected.as_bytes());
        }
    }
}
