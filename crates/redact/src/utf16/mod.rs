//! Redacts a JavaScript string.

mod parts;
#[cfg(test)]
mod tests;

use std::ops::{Deref, Range};
use std::sync::Arc;

pub use self::parts::Part;
use self::parts::{Parts, whole_characters};
use crate::rules::Rules;
use crate::stream::Redactor;

/// How many units are read at a time.
const BLOCK: usize = 384 * 1024;

/// The parts of the redacted text, or `None` if there is nothing to mask. `read` gives a range of the
/// text's `length` units, so that the whole is never copied at once.
pub fn redact_utf16<Units: Deref<Target = [u16]>, Error>(
    rules: Arc<Rules>,
    length: usize,
    read: impl Fn(Range<usize>) -> Result<Units, Error>,
) -> Result<Option<Vec<Part>>, Error> {
    let mut parts = Parts::new(Redactor::new(rules));
    while parts.position < length {
        let end = length.min(parts.position + BLOCK);
        let units = read(parts.position..end)?;
        parts.push(if end < length {
            whole_characters(&units)
        } else {
            &units
        });
    }
    Ok(parts.finish())
}
