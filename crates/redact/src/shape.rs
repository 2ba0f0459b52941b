//! What a piece of text looks like: words that a person wrote, or characters that a machine drew.

/// The words of an identifier: `dbPassword2` has `db`, `Password` and `2`; `APIKey` has `API` and `Key`.
pub fn words(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        text = &text[text.iter().position(u8::is_ascii_alphanumeric)?..];
        let run = |from: usize, wanted: fn(&u8) -> bool| {
            from + text[from..].iter().take_while(|it| wanted(it)).count()
        };
        let length = match run(0, u8::is_ascii_uppercase) {
            0 if text[0].is_ascii_digit() => run(0, u8::is_ascii_digit),
            capitals @ (0 | 1) => run(capitals, u8::is_ascii_lowercase),
            capitals => {
                capitals - usize::from(text.get(capitals).is_some_and(u8::is_ascii_lowercase))
            }
        };
        let word;
        (word, text) = text.split_at(length);
        Some(word)
    })
}

/// Generated text changes between capitals, small letters and digits far more often than words do.
pub fn looks_generated(text: &[u8]) -> bool {
    let (count, length) = words(text).fold((0, 0), |(count, length), word| {
        (count + 1, length + word.len())
    });
    // Short words count only where they run together: `a-b-c` and `1.2.3` are not generated.
    let chunks = text
        .split(|byte| !byte.is_ascii_alphanumeric())
        .filter(|chunk| !chunk.is_empty())
        .count();
    let changes = count - chunks;
    let choppy = changes >= 2 && count * 10 > length * 3 && changes * 6 >= length;
    let unspeakable = words(text).any(|word| longest_consonant_run(word) >= 7);
    // In one case only digits make changes, so a long run needs fewer.
    let long_run = text.len() >= 32 && chunks == 1 && changes >= 4 && !has_both_cases(text);
    choppy || unspeakable || long_run || is_hex_or_uuid(text)
}

/// Whether nearly all of it can be spoken, as with `RegEnumKeyEx` or `d2i_private_key`.
pub fn is_mostly_words(text: &[u8]) -> bool {
    let is_spoken = |word: &&[u8]| {
        (3..16).contains(&word.len())
            && word[0].is_ascii_alphabetic()
            && longest_consonant_run(word) < word.len().min(4)
    };
    let spoken: usize = words(text).filter(is_spoken).map(<[u8]>::len).sum();
    spoken * 10 >= words(text).map(<[u8]>::len).sum::<usize>() * 7 && !is_hex_or_uuid(text)
}

fn is_hex_or_uuid(text: &[u8]) -> bool {
    text.len() >= 16
        && text
            .iter()
            .all(|&byte| byte.is_ascii_hexdigit() || byte == b'-')
        && text.iter().any(u8::is_ascii_alphabetic)
}

pub fn longest_consonant_run(word: &[u8]) -> usize {
    let is_consonant =
        |byte: &u8| byte.is_ascii_alphabetic() && !b"aeiouy".contains(&byte.to_ascii_lowercase());
    word.split(|byte| !is_consonant(byte))
        .map(<[u8]>::len)
        .max()
        .unwrap_or(0)
}

/// Letters, perhaps joined by `_`, `-` or `.`, that read as words.
pub fn is_wordy(text: &[u8]) -> bool {
    text.iter()
        .all(|byte| byte.is_ascii_alphabetic() || b"_-.".contains(byte))
        && !looks_generated(text)
}

pub fn is_number(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

/// `UPPER_SNAKE`, as variables and constants are named.
pub fn is_upper_case(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_uppercase) && !text.iter().any(u8::is_ascii_lowercase)
}

pub fn has_both_cases(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_uppercase) && text.iter().any(u8::is_ascii_lowercase)
}

pub fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// Long, generated and in an alphabet that tokens use.
pub fn is_random(value: &[u8]) -> bool {
    value.len() >= 16
        && value
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-+/=.:~%|\\".contains(byte))
        && looks_generated(value)
        && !is_mostly_words(value)
}

/// Letters with digits or symbols among them, as chosen passwords are.
pub fn is_mixed(value: &[u8]) -> bool {
    value.len() >= 4
        && value.iter().any(u8::is_ascii_alphanumeric)
        && !is_wordy(value)
        && !is_number(value)
}

/// Like `is_random`, for where a name already makes a secret likely.
pub fn is_short_random(value: &[u8]) -> bool {
    let is_one_run =
        value.len() >= 10 && value.iter().all(u8::is_ascii_alphanumeric) && has_both_cases(value);
    is_random(value) || is_one_run && looks_generated(value) && !is_mostly_words(value)
}

/// One word with both letters and digits, as few settings are.
pub fn is_chosen(value: &[u8]) -> bool {
    value.len() >= 6
        && value.iter().any(u8::is_ascii_digit)
        && value.iter().any(u8::is_ascii_alphabetic)
        && !value.contains(&b' ')
}
