//! Turns a stream's bytes into UTF-8, with the same result however it is chunked.

mod legacy;
mod utf16;

pub use legacy::Legacy;

use self::utf16::Utf16;

/// Bytes that it has no way to decode are passed on as they are, for [`replace_invalid`] to deal with
/// once they have been redacted.
#[derive(Clone, Default)]
pub struct Decoder {
    fallback: Option<Legacy>,
    mode: Mode,
    /// What cannot be decoded until more has come.
    held: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
enum Mode {
    /// A byte order mark may come.
    #[default]
    Starting,
    Utf16(Utf16),
    Bytes,
}

impl Decoder {
    /// `fallback` is the encoding of lines that are not UTF-8.
    pub fn new(fallback: Option<Legacy>) -> Self {
        Self {
            fallback,
            ..Self::default()
        }
    }

    /// Returns the decoded text: `bytes` themselves if they need no decoding, or else `buffer`.
    pub fn push<'a>(&mut self, bytes: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
        let may_be_a_mark = matches!(bytes, [] | [0xfe | 0xff, ..]) || !self.held.is_empty();
        if matches!(self.mode, Mode::Starting) && !may_be_a_mark {
            self.mode = Mode::Bytes;
        }
        let needs_no_fallback =
            self.fallback.is_none() || (self.held.is_empty() && bytes.is_ascii());
        if matches!(self.mode, Mode::Bytes) && needs_no_fallback {
            return bytes;
        }
        self.held.extend_from_slice(bytes);
        buffer.clear();
        self.decode_held(false, buffer);
        buffer
    }

    /// The rest of the text.
    pub fn finish(&mut self) -> Vec<u8> {
        let mut rest = Vec::new();
        self.decode_held(true, &mut rest);
        rest
    }

    fn decode_held(&mut self, is_last: bool, out: &mut Vec<u8>) {
        let mut rest = &self.held[..];
        if let Mode::Starting = self.mode {
            (self.mode, rest) = match rest {
                [] | [0xfe | 0xff] if !is_last => return,
                [0xff, 0xfe, text @ ..] => (Mode::Utf16(Utf16::LittleEndian), text),
                [0xfe, 0xff, text @ ..] => (Mode::Utf16(Utf16::BigEndian), text),
                _ => (Mode::Bytes, rest),
            };
        }
        if let Mode::Utf16(utf16) = self.mode {
            let decoded = utf16.decode(rest, is_last, out);
            rest = &rest[decoded.length..];
            if decoded.has_ended {
                self.mode = Mode::Bytes;
            }
        }
        if let Mode::Bytes = self.mode {
            match &self.fallback {
                Some(legacy) => rest = &rest[legacy.decode_lines(rest, is_last, out)..],
                None => out.extend_from_slice(std::mem::take(&mut rest)),
            }
        }
        let decoded = self.held.len() - rest.len();
        self.held.drain(..decoded);
    }
}

/// Puts U+FFFD for whatever is not UTF-8 in `text`, from `start` on.
pub fn replace_invalid(text: &mut Vec<u8>, start: usize) {
    let valid_end = start + encoding_rs::Encoding::utf8_valid_up_to(&text[start..]);
    if valid_end < text.len() {
        let rest = text.split_off(valid_end);
        text.extend_from_slice(String::from_utf8_lossy(&rest).as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Also checks that no size of chunk makes a difference.
    fn decoded(bytes: &[u8], label: Option<&str>) -> String {
        let in_chunks = |size: usize| {
            let mut decoder = Decoder::new(label.map(|label| Legacy::for_label(label).unwrap()));
            let mut text = Vec::new();
            for chunk in bytes.chunks(size) {
                text.extend_from_slice(decoder.push(chunk, &mut Vec::new()));
            }
            text.extend(decoder.finish());
            replace_invalid(&mut text, 0);
            String::from_utf8(text).unwrap()
        };
        let whole = in_chunks(usize::MAX);
        for size in [1, 2, 3, 7, 100] {
            assert_eq!(in_chunks(size), whole, "in chunks of {size}");
        }
        whole
    }

    fn in_utf16(text: &str) -> [Vec<u8>; 2] {
        let marked = format!("\u{feff}{text}");
        [u16::to_le_bytes, u16::to_be_bytes]
            .map(|bytes| marked.encode_utf16().flat_map(bytes).collect())
    }

    #[test]
    fn utf16_ends_where_plain_text_follows() {
        let long = "a line that goes on for longer than is ever looked ahead, and then some more";
        for file in ["", "one\r\n", "no line end", "日本語のテキスト\n", "😀 é"] {
            for after in [
                "\n",
                "\n build finished ok\n",
                "ação concluída\n",
                "all done now",
                long,
            ] {
                for bytes in in_utf16(file) {
                    let bytes = [&bytes, after.as_bytes()].concat();
                    assert_eq!(decoded(&bytes, None), format!("{file}{after}"));
                }
            }
        }
    }

    #[test]
    fn utf16_in_any_script_is_not_taken_for_plain_text() {
        for line in [
            "上海的天气很好",
            "Привет, мир",
            "あいうえおかきくけこ",
            "……",
            "═",
            "😀",
        ] {
            let text = format!("{}\n{line}", line.repeat(40));
            for bytes in in_utf16(&text) {
                assert_eq!(decoded(&bytes, None), text);
            }
        }
    }

    #[test]
    fn only_lines_that_are_not_utf8_are_read_in_the_fallback() {
        let bytes = ["für\n".as_bytes(), b"f\xfcr \x80\n", "é".as_bytes()].concat();
        assert_eq!(decoded(&bytes, Some("windows-1252")), "für\nfür €\né");
        assert_eq!(decoded(&bytes, None), "für\nf\u{fffd}r \u{fffd}\né");
        assert_eq!(decoded(b"a\x87\xc6o", Some("cp850")), "ação");
        assert_eq!(decoded(b"\x93\xfa\x96\x7b\n", Some("shift_jis")), "日本\n");
    }

    #[test]
    fn a_line_of_any_length_is_decoded() {
        assert_eq!(
            decoded(&b"\xe9".repeat(20_000), Some("latin1")),
            "é".repeat(20_000)
        );
        let euros = "€".repeat(9000);
        assert_eq!(decoded(euros.as_bytes(), Some("latin1")), euros);
    }

    #[test]
    fn an_encoding_that_changes_ascii_is_no_fallback() {
        for label in ["utf-16le", "iso-2022-jp", "no such thing", ""] {
            assert!(Legacy::for_label(label).is_none(), "{label}");
        }
    }
}
