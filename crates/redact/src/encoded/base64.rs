//! Base64 of text that holds a secret, such as a dotenv file or a database's URL.

use std::ops::Range;

use aioson_text::classes::Class;
use aioson_text::{byte_at, byte_before, is_blank, skip, skip_back};

use crate::built_in;
use crate::rows;
use crate::rule_id::RuleId;
use crate::scan::{Kind, Scan};

/// This much is decoded to see whether it is text. It is the length of `password=hunter2` in base64.
pub const SHORTEST: usize = 24;
/// A longer run, such as a source map, loses only the groups that spell the secret.
const LONGEST_MASKED_WHOLE: usize = 4096;

#[inline]
fn sextet(byte: u8) -> Option<u8> {
    static SEXTETS: [Option<u8>; 256] = {
        let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        let mut sextets = [None; 256];
        let mut index = 0;
        while index < alphabet.len() {
            sextets[alphabet[index] as usize] = Some(index as u8);
            index += 1;
        }
        sextets
    };
    SEXTETS[usize::from(byte)]
}

/// Returns where it stopped reading.
pub fn read_run(scan: &mut Scan, run: Range<usize>) -> usize {
    let text = scan.text;
    // In `NAME=…` the name is part of the run.
    let padding = skip_back(text, run.end, run.len(), |byte| byte == b'=');
    let name = memchr::memrchr(b'=', &text[run.start..padding]);
    let mut start = run.start + name.map_or(0, |equals| equals + 1);
    start += usize::from(byte_before(text, start) == b'\\' && start < padding);
    if run.end - start < SHORTEST || !is_text(&text[start..start + SHORTEST]) {
        return run.end;
    }
    let Some(end) = end_of_rows(scan, start..run.end) else {
        return text.len();
    };
    let positions = || (start..end).filter(|&at| sextet(text[at]).is_some());
    let decoded: Vec<u8> = decoded(&text[start..end]).collect();
    let secrets = built_in::findings_in(&decoded);
    if !secrets.is_empty() && end - start <= LONGEST_MASKED_WHOLE {
        scan.found(RuleId::EncodedSecret, Kind::Whole, start, start..end);
    } else if !secrets.is_empty() {
        let positions: Vec<usize> = positions().collect();
        for secret in secrets.into_iter().map(|finding| finding.secret) {
            let (first, last) = (secret.start / 3 * 4, secret.end.div_ceil(3) * 4 - 1);
            let groups = positions[first]..positions.get(last).map_or(end, |last| last + 1);
            scan.found(RuleId::EncodedSecret, Kind::Whole, start, groups);
        }
    }
    end
}

/// The end of the last row, if an encoder wrapped it. `None` while more rows may come.
fn end_of_rows(scan: &mut Scan, first: Range<usize>) -> Option<usize> {
    let text = scan.text;
    let mut row = first.clone();
    loop {
        let is_full =
            row.len() >= rows::FULL_ROW && row.len() == first.len() && text[row.end - 1] != b'=';
        let next = row.end + usize::from(byte_at(text, row.end) == b'\r') + 1;
        if !is_full || !row.len().is_multiple_of(4) || text.get(next - 1) != Some(&b'\n') {
            break;
        }
        if scan.must_wait(first.start, next) {
            return None;
        }
        let start = skip(text, next, is_blank);
        let following = start..skip(text, start, |byte| Class::Base64.has(byte));
        let is_a_row = (1..=first.len()).contains(&following.len())
            && following.len().is_multiple_of(4)
            && byte_at(text, following.end) < b' ';
        if !is_a_row {
            break;
        }
        row = following;
    }
    if row != first {
        scan.keep_together(first.start..row.end);
    }
    Some(row.end)
}

/// Skips whatever is not of the alphabet.
fn decoded(encoded: &[u8]) -> impl Iterator<Item = u8> {
    let (mut bits, mut count) = (0_u32, 0);
    let sextets = encoded.iter().filter_map(|&byte| sextet(byte));
    sextets.filter_map(move |sextet| {
        bits = bits << 6 | u32::from(sextet);
        count += 6;
        if count < 8 {
            return None;
        }
        count -= 8;
        Some((bits >> count) as u8)
    })
}

/// Names, paths and digests are all of base64's alphabet too, but they decode to noise.
fn is_text(start: &[u8]) -> bool {
    const MOST_BYTES_OF_ACCENTS: usize = 4;
    let mut not_ascii = 0;
    decoded(start).all(|byte| {
        not_ascii += usize::from(!byte.is_ascii());
        not_ascii <= MOST_BYTES_OF_ACCENTS && (byte >= b' ' || byte.is_ascii_whitespace())
    })
}
