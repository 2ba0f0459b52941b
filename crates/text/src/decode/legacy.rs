//! The encodings that came before UTF-8.

use std::sync::Arc;

use encoding_rs::Encoding;

use crate::skip;

/// A longer line is judged in pieces of this size.
const LONGEST_LINE: usize = 16 * 1024;

/// The upper halves of the code pages that Windows consoles have in the Americas and Western Europe.
/// The web's list of encodings lacks them.
const CP437: &str = "\
    ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";
const CP850: &str = "\
    ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐\
    └┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";

/// An encoding that leaves ASCII as it is.
#[derive(Clone)]
pub struct Legacy(Kind);

#[derive(Clone)]
enum Kind {
    Standard(&'static Encoding),
    /// The characters of the bytes from 128 up.
    Table(Arc<[char]>),
}

impl Legacy {
    /// Takes the labels that `TextDecoder` does, and `cp437` and `cp850`.
    pub fn for_label(label: &str) -> Option<Self> {
        match label.trim().to_ascii_lowercase().as_str() {
            "cp437" | "ibm437" => Some(Self::single_byte(CP437.chars())),
            "cp850" | "ibm850" => Some(Self::single_byte(CP850.chars())),
            _ => Encoding::for_label(label.as_bytes())
                .filter(|encoding| encoding.is_ascii_compatible())
                .map(|encoding| Self(Kind::Standard(encoding))),
        }
    }

    /// `upper_half` has the characters of the bytes from 128 up.
    pub fn single_byte(upper_half: impl IntoIterator<Item = char>) -> Self {
        Self(Kind::Table(upper_half.into_iter().collect()))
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
            Kind::Standard(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
            Kind::Table(upper_half) => {
                let char_of = |&byte: &u8| match byte.checked_sub(128) {
                    Some(index) => upper_half.get(usize::from(index)).copied(),
                    None => Some(char::from(byte)),
                };
                let chars = bytes.iter().map(char_of);
                chars
                    .map(|char| char.unwrap_or(char::REPLACEMENT_CHARACTER))
                    .collect()
            }
        }
    }
}
