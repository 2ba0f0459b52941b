//! Secrets inside one level of encoding. The text is decoded and given to the built-in rules.

pub mod base64;
pub mod dump;
