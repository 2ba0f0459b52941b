//! The encodings that came before UTF-8.

use encoding_rs::Encoding;
use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use oem_cp::code_table_type::TableType;

use crate::skip;

/// A longer line is judged in pieces of this size.
const LONGEST_LINE: usize = 16 * 1024;

/// An encoding that leaves ASCII as it is.
#[derive(Clone)]
pub struct Legacy(Charset);

#[derive(Clone)]
enum Charset {
    Web(&'static Encoding),
    /// A code page of Windows consoles, which the web's list of encodings lacks.
    Console(&'static TableType),
}

impl Legacy {
    /// Takes the labels that `TextDecoder` does, and console code pages such as `cp437` and `ibm850`.
    pub fn for_label(label: &str) -> Option<Self> {
        if let Some(encoding) = Encoding::for_label(label.as_bytes()) {
            return encoding
                .is_ascii_compatible()
                .then_some(Self(Charset::Web(encoding)));
        }
        let label = label.trim().to_ascii_lowercase();
        let number = label.strip_prefix("cp").or(label.strip_prefix("ibm"))?;
        let table = DECODING_TABLE_CP_MAP.get(&number.parse().ok()?)?;
        Some(Self(Charset::Console(table)))
    }

    /// Returns how many bytes it took. An unfinished line waits from its first byte outside ASCII.
    pub(super) fn decode_lines(&self, bytes: &[u8], is_last: bool, out: &mut Vec<u8>) -> usize {
        let mut position = 0;
        loop {
            let start = position + Encoding::ascii_valid_up_to(&bytes[position..]);
            out.extend_from_slice(&bytes[position..start]);
            let near = &bytes[..bytes.len().min(start + LONGEST_LINE)];
            position = skip(near, start, |byte| byte != b'\n' && byte != b'\r');
            let line = &bytes[start..position];
            let is_a_piece = line.len() == LONGEST_LINE;
            if line.is_empty() || (position == bytes.len() && !is_last && !is_a_piece) {
                return start;
            }
            match str::from_utf8(line) {
                Ok(_) => out.extend_from_slice(line),
                Err(error) if is_a_piece && error.error_len().is_none() => {
                    position = start + error.valid_up_to();
                    out.extend_from_slice(&bytes[start..position]);
                }
                Err(_) => out.extend_from_slice(self.decode(line).as_bytes()),
            }
        }
    }

    fn decode(&self, bytes: &[u8]) -> String {
        match &self.0 {
            Charset::Web(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
            Charset::Console(table) => table.decode_string_lossy(bytes),
        }
    }
}
