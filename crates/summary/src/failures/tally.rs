//! Reads the count that stands beside a word such as `failed` or `errors`.

use aioson_text::{is_one_of, is_word_byte, skip};

/// Words that a count may follow. After any other it is a name, as in `attempt 3 failed`.
const BEFORE_A_COUNT: &[&str] = &[
    "found", "with", "and", "of", "to", "had", "com", "con", "de",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Zero,
    Some,
}

/// The count that belongs to `word`, between `before` and `after`.
pub fn count(before: &[u8], word: &[u8], after: &[u8]) -> Option<Count> {
    // `error: 5` and `500 error` give a code.
    let is_singular = is_one_of(word, &["error", "erro", "exception", "failure"]);
    // In `passed: 0 failed: 2`, the 0 belongs to the label before it.
    let digits = match following(before, after) {
        Some(digits) if !is_singular => digits,
        _ => preceding(before).filter(|&digits| !is_singular || matches!(digits, b"0" | b"1"))?,
    };
    let is_zero = digits.iter().all(|&digit| digit == b'0');
    Some(if is_zero { Count::Zero } else { Count::Some })
}

/// `Failures: 3,`, `failed=1 skipped=0`, `# fail 3`, `Failed 2/9`
fn following<'a>(before: &[u8], after: &'a [u8]) -> Option<&'a [u8]> {
    let start = skip(after, 0, |byte| matches!(byte, b':' | b'=' | b' '));
    let end = skip(after, start, |byte| byte.is_ascii_digit());
    let rest = &after[end..];
    let next_word_end = skip(rest, 1, is_word_byte);
    let stands_alone = match rest {
        [] | [b'.'] | [b',' | b';' | b')' | b'/', ..] | [b' ', b' ' | b'|', ..] => true,
        [b' ', ..] => matches!(rest.get(next_word_end), Some(b':' | b'=')),
        _ => false,
    };
    let is_label = matches!(after.trim_ascii_start(), [b':' | b'=', ..]);
    let leads = !before.iter().any(u8::is_ascii_alphabetic);
    (end > start && stands_alone && (is_label || leads)).then(|| &after[start..end])
}

/// `2 failed`, `3 tests failed`
fn preceding(before: &[u8]) -> Option<&[u8]> {
    let mut words = before
        .strip_suffix(b" ")?
        .rsplit(|byte| matches!(byte, b' ' | b'\t' | b'('));
    let is_noun = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_alphabetic);
    let mut digits = words.next()?;
    if is_noun(digits) {
        digits = words.next()?;
    }
    let is_number = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    let earlier = words.next().unwrap_or_default();
    let is_name = digits != b"0" && is_noun(earlier) && !is_one_of(earlier, BEFORE_A_COUNT);
    (is_number && !is_name).then_some(digits)
}
