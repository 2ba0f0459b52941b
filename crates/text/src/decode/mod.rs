//! Turns a stream's bytes into UTF-8, with the same result however it is chunked.

mod legacy;
mod utf16;

pub use legacy::Legacy;

use self::utf16::{Search, Utf16};

/// Bytes that it has no way to decode are passed on as they are, for [`replace_invalid`] to deal with
/// once they have been redacted.
#[derive(Clone, Default)]
pub struct Decoder {
    fallback: Option<Legacy>,
    /// `Some` within a stretch of UTF-16.
    utf16: Option<Utf16>,
    /// What cannot be decoded until more has come.
    held: Vec<u8>,
    /// The byte before `held`. `None` at the start of the stream.
    previous: Option<u8>,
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
        let needs_no_decoding = self.utf16.is_none()
            && self.held.is_empty()
            && (self.fallback.is_none() || bytes.is_ascii())
            && matches!(Utf16::find(self.previous, bytes, false), Search::Absent);
        if needs_no_decoding {
            self.previous = bytes.last().copied().or(self.previous);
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
        let held = std::mem::take(&mut self.held);
        let mut done = 0_usize;
        let byte_before = |position: usize| held[..position].last().copied().or(self.previous);
        loop {
            if let Some(utf16) = self.utf16 {
                let decoded = utf16.decode(&held[done..], is_last, out);
                done += decoded.length;
                if !decoded.has_ended {
                    break;
                }
                self.utf16 = None;
            }
            let rest = &held[done..];
            match Utf16::find(byte_before(done), rest, is_last) {
                Search::Found { lead_in, utf16 } => {
                    self.pass_on(&rest[..lead_in.start], true, out);
                    done += lead_in.end;
                    self.utf16 = Some(utf16);
                }
                Search::Undecided { from } => {
                    done += self.pass_on(&rest[..from], false, out);
                    break;
                }
                Search::Absent => {
                    done += self.pass_on(rest, is_last, out);
                    break;
                }
            }
        }
        self.previous = byte_before(done);
        self.held = held;
        self.held.drain(..done);
    }

    /// For bytes that are not UTF-16. Returns how many it took.
    fn pass_on(&self, bytes: &[u8], is_last: bool, out: &mut Vec<u8>) -> usize {
        match &self.fallback {
            Some(legacy) => legacy.decode_lines(bytes, is_last, out),
            None => {
                out.extend_from_slice(bytes);
                bytes.len()
            }
        }
    }
}

/// Puts U+FFFD for whatever is not UTF-8 in `text`, from `start` on, and says whether there was any.
pub fn replace_invalid(text: &mut Vec<u8>, start: usize) -> bool {
    let valid_end = start + encoding_rs::Encoding::utf8_valid_up_to(&text[start..]);
    let is_invalid = valid_end < text.len();
    if is_invalid {
        let rest = text.split_off(valid_end);
        text.extend_from_slice(String::from_utf8_lossy(&rest).as_bytes());
    }
    is_invalid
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
    fn utf16_is_decoded_anywhere_with_or_without_its_mark() {
        for file in [
            "password=hunter2\r\nport=5432\r\n",
            "ok\r\n",
            "no line end",
            "configuração → 日本語 😀 done\r\nПривет, мир\r\nlast\n",
        ] {
            for marked in in_utf16(file) {
                for bytes in [&marked[..], &marked[2..]] {
                    for (before, after) in [("", ""), ("first\n", "all done\n"), ("é\n", "\n")] {
                        let once = [before.as_bytes(), bytes, after.as_bytes()].concat();
                        let expected = format!("{before}{file}{after}");
                        assert_eq!(decoded(&once, None), expected);
                        assert_eq!(decoded(&once, Some("latin1")), expected);
                    }
                }
            }
        }
    }

    #[test]
    fn files_of_utf16_may_have_titles_between_them() {
        let (file, title) = ("password=hunter2\r\n", "==> b.txt <==\n");
        for marked in in_utf16(file) {
            for bytes in [&marked[..], &marked[2..]] {
                let both = [bytes, title.as_bytes(), bytes].concat();
                assert_eq!(decoded(&both, None), format!("{file}{title}{file}"));
            }
        }
    }

    #[test]
    fn nuls_that_end_records_stay() {
        for text in [
            "A=1\0B=2\0HOME=/root\0",
            ".\0./a\0./b\0./c\0\n",
            "a\0b\0c\0d\0\n",
            "subject\n\0next\n\0",
            "\0\0\0\0",
        ] {
            assert_eq!(decoded(text.as_bytes(), None), text);
        }
    }

    proptest::proptest! {
        #[test]
        fn no_mixture_depends_on_its_chunks(pieces in proptest::collection::vec(0..10_usize, 0..40)) {
            const PIECES: [&[u8]; 10] = [
                b"\0", b"a\0b\0c\0d\0", b"\r\0\n\0", b"\xff\xfe", b"\xfe\xff", b"some text", b"\n",
                b"\xe9", b"\x3d\xd8", b"a",
            ];
            let bytes: Vec<u8> = pieces.iter().flat_map(|&index| PIECES[index]).copied().collect();
            decoded(&bytes, None);
            decoded(&bytes, Some("latin1"));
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
