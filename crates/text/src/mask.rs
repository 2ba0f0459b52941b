//! What stands in place of a secret: `[REDACTED]`, or with a name `[REDACTED:k7f2qa]`. Redaction writes
//! it, and no summary cuts through it.

use std::ops::Range;

pub const MASK: &str = "[REDACTED]";
/// How every mask begins.
pub const MASK_START: &str = "[REDACTED";
pub const NAME_LETTERS: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";
pub const NAME_LENGTH: usize = 6;
pub const LONGEST_MASK: usize = MASK.len() + 1 + NAME_LENGTH;

/// The length of the mask that `text` starts with.
pub fn mask_length(text: &[u8]) -> Option<usize> {
    match text.strip_prefix(MASK_START.as_bytes())? {
        [b']', ..] => Some(MASK.len()),
        [b':', rest @ ..] => {
            let (name, after) = rest.split_at_checked(NAME_LENGTH)?;
            let is_name = name.iter().all(|byte| NAME_LETTERS.contains(byte));
            (is_name && after.starts_with(b"]")).then_some(LONGEST_MASK)
        }
        _ => None,
    }
}

/// The mask that a cut at `position` would fall inside.
pub fn mask_around(text: &[u8], position: usize) -> Option<Range<usize>> {
    let near = position.saturating_sub(LONGEST_MASK - 1);
    let start = near
        + text[near..position]
            .iter()
            .rposition(|&byte| byte == b'[')?;
    let end = start + mask_length(&text[start..])?;
    (position < end).then_some(start..end)
}

/// Where each mask with a name is, and that name.
pub fn named_masks(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let starts = text.match_indices(MASK_START).map(|(start, _)| start);
    starts
        .filter(|&start| mask_length(&text.as_bytes()[start..]) == Some(LONGEST_MASK))
        .map(|start| {
            let end = start + LONGEST_MASK;
            (start..end, &text[end - 1 - NAME_LENGTH..end - 1])
        })
}
