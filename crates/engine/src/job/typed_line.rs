//! A terminal that gathers whole lines drops, with no error, what does not fit in one.

pub const LINE_TOO_LONG: &str =
    "a line is too long for the terminal, which would cut it short. Pass long text in a file";
/// In bytes, for a terminal that gathers whole lines.
const LONGEST_LINE: usize = if cfg!(target_os = "linux") {
    4095
} else {
    1023
};

/// How long the unfinished line is after `bytes`. `None` if a line grows too long on the way.
pub fn line_length_after(length: usize, bytes: &[u8]) -> Option<usize> {
    // Return, and the keys that interrupt, hand over or erase a line.
    let ends_line = |byte| matches!(byte, b'\n' | b'\r' | 0x03 | 0x04 | 0x15);
    bytes.iter().try_fold(length, |length, &byte| {
        if ends_line(byte) {
            Some(0)
        } else {
            (length < LONGEST_LINE).then_some(length + 1)
        }
    })
}
