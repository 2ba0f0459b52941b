//! What a piece of text looks like: words that a person wrote, or characters that a machine drew.

mod makeup;
mod randomness;
mod word_set;
mod words;

pub use makeup::{
    Makeup, decoded_text, has_both_cases, is_base64, is_digest, is_number, is_upper_case, is_uuid,
    starts_small,
};
pub use randomness::{has_words_inside, is_generated, is_scrambled, randomness};
pub use word_set::WordSet;
pub use words::{has_word, last_part, words};
