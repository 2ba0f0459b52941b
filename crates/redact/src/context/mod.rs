//! Secrets that only their surroundings give away.
//!
//! Most are a key, a separator and a value: `key` judges the name, `assignment` reads what joins it to a
//! value, `value` finds where that ends, and `literal` tells a secret from `code` or a `stand_in`. The
//! other files cover the few syntaxes that have no key.

mod assignment;
mod code;
mod commands;
mod http;
mod key;
mod layouts;
mod literal;
mod stand_in;
mod url;
mod value;

pub use assignment::at_key;
pub use key::STEMS;
pub use stand_in::is_path;
pub use url::credentials_before_host;

use self::key::Strength;
use super::rules::Detect;
use super::shape::{is_chosen, is_short_random};

pub fn triggers() -> impl Iterator<Item = (&'static str, Detect)> {
    http::TRIGGERS
        .iter()
        .chain(url::TRIGGERS)
        .copied()
        .chain(commands::triggers())
}

/// Whether an environment variable's name says that `value` is a secret.
pub fn names_a_secret(name: &str, value: &str) -> bool {
    match key::strength(name.as_bytes()) {
        _ if value.is_empty() || name == "PWD" => false,
        Some(Strength::Weak) => is_short_random(value.as_bytes()) && !is_path(value.as_bytes()),
        Some(Strength::Unsure) => is_short_random(value.as_bytes()) || is_chosen(value.as_bytes()),
        strength => strength.is_some(),
    }
}
