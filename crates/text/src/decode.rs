//! Turns a stream's bytes into UTF-8.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

#[derive(Default)]
pub struct Decoder {
    keeps_invalid_bytes: bool,
    /// The stream's first byte, while it could be half of a byte order mark.
    first: Option<u8>,
    mode: Mode,
}

#[derive(Default)]
enum Mode {
    #[default]
    Undecided,
    Decoding(encoding_rs::Decoder),
    Copying,
}

impl Decoder {
    /// Decodes UTF-16 and passes all else on as it is, so that a filter does not damage a Latin-1 file.
    pub fn lossless() -> Self {
        Self {
            keeps_invalid_bytes: true,
            ..Self::default()
        }
    }

    pub fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        self.decode(bytes, false, out);
    }

    pub fn finish(&mut self, out: &mut Vec<u8>) {
        self.decode(&[], true, out);
    }

    fn decode(&mut self, bytes: &[u8], last: bool, out: &mut Vec<u8>) {
        match &mut self.mode {
            Mode::Copying => out.extend_from_slice(bytes),
            Mode::Decoding(decoder) => {
                let start = out.len();
                // Valid UTF-8 keeps its size, so the worst case is made room for only when it comes.
                let (mut rest, mut end) = (bytes, start);
                loop {
                    out.resize(end + rest.len() + 16, 0);
                    let (result, read, written, _) =
                        decoder.decode_to_utf8(rest, &mut out[end..], last);
                    (rest, end) = (&rest[read..], end + written);
                    if result == encoding_rs::CoderResult::InputEmpty {
                        return out.truncate(end);
                    }
                }
            }
            Mode::Undecided => {
                let bytes = [self.first.take().as_slice(), bytes].concat();
                match bytes[..] {
                    [] => return,
                    [first @ (0xfe | 0xff)] if !last => return self.first = Some(first),
                    [0xff, 0xfe, ..] => self.mode = utf16(UTF_16LE),
                    [0xfe, 0xff, ..] => self.mode = utf16(UTF_16BE),
                    _ if self.keeps_invalid_bytes => self.mode = Mode::Copying,
                    _ => self.mode = Mode::Decoding(UTF_8.new_decoder_without_bom_handling()),
                }
                self.decode(&bytes, last, out);
            }
        }
    }
}

fn utf16(encoding: &'static Encoding) -> Mode {
    Mode::Decoding(encoding.new_decoder_with_bom_removal())
}
