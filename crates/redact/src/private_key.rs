//! Private keys: PEM, OpenSSH, PGP and PuTTY, however they are wrapped and whichever fence is missing.
//!
//! Every way in leads to `follow_body`, which goes from one row of base64 to the next across whatever
//! lies between: line ends real or escaped, quotes, log prefixes, headers.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::rows;
use super::rule_id::RuleId;
use super::scan::{Detect, Kind, Scan};
use super::shape::{has_both_cases, is_base64};
use aioson_text::{
    byte_at, byte_before, contains, is_blank, is_line_end, line_start, next_line, skip, skip_back,
};

const RULE: RuleId = RuleId::PrivateKey;
const LABELS: [&str; 2] = ["PRIVATE KEY", "Static key V1"];
const HEADERS: [&str; 5] = [
    "Proc-Type:",
    "DEK-Info:",
    "Version:",
    "Comment:",
    "Subject:",
];
/// How much may lie between two parts of a key.
const GAP_LINES: usize = 5;
const GAP_BYTES: usize = 800;
/// How far back the start of a body is looked for. A key of 8,192 bits takes 6,400 characters.
const LONGEST_BODY: usize = 8192;
const LONGEST_FENCE: usize = 80;
const FEWEST_DASHES: usize = 3;
const USUAL_DASHES: usize = 5;
const LONGEST_INDENT: usize = 64;

// The less else there is to say that a run of base64 is a row of a key, the longer it must be.
/// Straight after another part of the key.
const SHORTEST_NEXT_ROW: usize = 8;
const SHORTEST_ROW: usize = 16;
/// With more text after it on its line.
const SHORTEST_INNER_ROW: usize = 40;
/// With no fence at all, or whatever it reads like.
const SHORTEST_LONE_ROW: usize = 48;
const OPENVPN_ROW: usize = 32;

pub const TRIGGERS: &[(&str, Detect)] = &[
    (LABELS[0], at_label),
    (LABELS[1], at_label),
    ("Private-Lines:", after_putty_header),
    // The label in base64, at each of the three alignments.
    ("UFJJVkFURSBLRVk", in_encoded_key),
    ("BSSVZBVEUgS0VZ", in_encoded_key),
    ("QUklWQVRFIEtFW", in_encoded_key),
    // How a body starts: OpenSSH's magic, and a DER sequence of each size.
    ("b3BlbnNzaC1rZXktdjE", at_body),
    ("MII", at_der),
    ("MIG", at_der),
    ("MIH", at_der),
    ("MHcC", at_der),
    ("MHQC", at_der),
    ("MC4C", at_der),
];

struct Fence {
    range: Range<usize>,
    begins: bool,
}

fn at_label(scan: &mut Scan, label: usize) {
    let text = scan.text;
    let words = skip_back(text, label, LONGEST_FENCE / 2, |byte| {
        byte.is_ascii_alphanumeric() || byte == b' '
    });
    let dashes = skip_back(text, words, USUAL_DASHES, |byte| byte == b'-');
    let Some(fence) = fence_at(text, dashes).filter(|_| !is_covered(scan, label)) else {
        return;
    };
    if fence.begins {
        return follow_body(scan, fence.range.clone(), true);
    }
    // No BEGIN line led here, so the body is the rows just before, since any earlier fence.
    let mut position =
        rows::start_before(text, line_start(text, dashes)).max(dashes.saturating_sub(LONGEST_BODY));
    position += memchr::memmem::rfind(&text[position..dashes], b"KEY---").unwrap_or(0);
    if let Some(row) = first_row(text, position..dashes) {
        follow_body(scan, row, false);
    }
}

/// The first row of a key that starts `within`.
fn first_row(text: &[u8], mut within: Range<usize>) -> Option<Range<usize>> {
    while !within.is_empty() {
        let run = within.start..run_end(text, within.start);
        if is_key_row(&text[run.clone()], SHORTEST_ROW) {
            return Some(run);
        }
        within.start = step(text, run);
    }
    None
}

/// The fence of a private key that starts at `start`.
fn fence_at(text: &[u8], start: usize) -> Option<Fence> {
    let text = &text[..text.len().min(start + LONGEST_FENCE)];
    let words = skip(text, start, |byte| byte == b'-');
    let after = skip(text, words, |byte| {
        byte.is_ascii_alphanumeric() || byte == b' '
    });
    let end = skip(text, after, |byte| byte == b'-').min(after + USUAL_DASHES);
    let title = text[words..after].trim_ascii();
    let begins = title.starts_with(b"BEGIN ");
    let has_dashes = words - start >= FEWEST_DASHES && end - after >= FEWEST_DASHES;
    let fenced = has_dashes && (begins || title.starts_with(b"END "));
    (fenced && LABELS.iter().any(|label| contains(title, label))).then_some(Fence {
        range: start..end,
        begins,
    })
}

fn after_putty_header(scan: &mut Scan, header: usize) {
    let text = scan.text;
    let position = skip(text, header + "Private-Lines:".len(), |byte| {
        byte == b' ' || byte.is_ascii_digit()
    });
    let limit = next_line(text, next_line(text, position)).min(position + GAP_BYTES);
    let Some(row) = first_row(text, position..limit) else {
        scan.must_wait(header, limit);
        return;
    };
    let (found, waiting) = (scan.findings.len(), scan.undecided);
    follow_body(scan, row, false);
    // The header is the evidence, so it is held back with the rows.
    for finding in &mut scan.findings[found..] {
        finding.from = header;
    }
    if scan.undecided != waiting {
        scan.hold_back(header);
    }
}

fn in_encoded_key(scan: &mut Scan, position: usize) {
    if is_covered(scan, position) {
        return;
    }
    let text = scan.text;
    let mut start = skip_back(text, position, LONGEST_BODY, is_base64);
    if byte_before(text, start) == b'\n' {
        let rows = rows::start_before(text, start);
        let first_row_end = text[..next_line(text, rows)].trim_ascii_end().len();
        if rows < start && is_base64(byte_before(text, first_row_end)) {
            start = skip_back(text, first_row_end, first_row_end - rows, is_base64);
        }
    }
    follow_body(scan, start..run_end(text, position), false);
}

/// A private key's DER is a sequence that starts with the version 0 or 1. No certificate's or public key's is.
fn at_der(scan: &mut Scan, start: usize) {
    let Some(der) = scan
        .text
        .get(start..start + 12)
        .and_then(|head| STANDARD_NO_PAD.decode(head).ok())
    else {
        return;
    };
    let content = 2 + usize::from(der[1].saturating_sub(0x80));
    if matches!(
        der.get(content..),
        Some([2, 1, 0 | 1, 0x02 | 0x04 | 0x30, ..])
    ) {
        at_body(scan, start);
    }
}

fn at_body(scan: &mut Scan, start: usize) {
    if scan.starts_word(start) && byte_before(scan.text, start) != b'/' && !is_covered(scan, start)
    {
        let run = start..run_end(scan.text, start);
        if run.len() >= SHORTEST_LONE_ROW {
            follow_body(scan, run, false);
        }
    }
}

fn is_covered(scan: &Scan, position: usize) -> bool {
    let mut recent = scan.findings.iter().rev().take(4);
    recent.any(|finding| {
        finding.rule == RULE && finding.from <= position && position < finding.secret.end
    })
}

/// Masks the key whose `first` part is a BEGIN fence if `fenced`, else a row.
fn follow_body(scan: &mut Scan, first: Range<usize>, fenced: bool) {
    let text = scan.text;
    let starts_line = is_line_end(byte_before(
        text,
        skip_back(text, first.start, LONGEST_INDENT, is_blank),
    )) || text[..first.start] == *"\u{feff}".as_bytes();
    let mut parts = vec![first.clone()];
    let mut has_body = !fenced;
    let mut position = first.end;
    let mut lines = 0;
    loop {
        let last_end = parts[parts.len() - 1].end;
        if lines > GAP_LINES || position - last_end > GAP_BYTES {
            break;
        }
        if position >= text.len() {
            if scan.must_wait(first.start, position) {
                return;
            }
            break;
        }
        let gap = &text[last_end..position];
        let run = position..run_end(text, position);
        let part = if text[position..].starts_with(b"---")
            && byte_at(text, position + USUAL_DASHES) != b'-'
        {
            match fence_at(text, position) {
                Some(Fence {
                    range,
                    begins: false,
                }) => {
                    // After a BEGIN that starts its line, even `abc` is a body. Code that only names
                    // the fences, as in `strip("-----BEGIN…", "-----END…")`, has none.
                    has_body |= starts_line;
                    add_part(
                        &mut parts,
                        range,
                        !gap.contains(&b'"') || is_only_wrapping(gap),
                    );
                    break;
                }
                _ if contains(
                    &text[position..text.len().min(position + "----- BEGIN".len())],
                    "BEGIN",
                ) =>
                {
                    break;
                }
                _ => None,
            }
        } else {
            Some(run.clone()).filter(|run| continues_body(text, run, gap, has_body))
        };
        if let Some(row) = part {
            let joins =
                is_only_wrapping(gap) || (!gap.contains(&b'"') && lines <= 1) || is_headers(gap);
            add_part(&mut parts, row, joins);
            (has_body, lines) = (true, 0);
        }
        lines += usize::from(text[position] == b'\n' || text[position..].starts_with(b"\\n"));
        position = step(text, run);
    }
    if !has_body {
        parts = if starts_line {
            vec![first.clone()]
        } else {
            Vec::new()
        };
    }
    parts
        .into_iter()
        .for_each(|part| scan.found(RULE, Kind::Whole, first.start, part));
}

fn add_part(parts: &mut Vec<Range<usize>>, part: Range<usize>, joins: bool) {
    match parts.last_mut().filter(|_| joins) {
        Some(last) => last.end = part.end,
        None => parts.push(part),
    }
}

fn continues_body(text: &[u8], run: &Range<usize>, gap: &[u8], has_body: bool) -> bool {
    let row = &text[run.clone()];
    if row.is_empty() || is_key_row(row, SHORTEST_INNER_ROW) {
        return !row.is_empty();
    }
    let after = byte_at(text, run.end);
    let ends_row =
        is_line_end(after) || b"\\\"'".contains(&after) || text[run.end..].starts_with(b" --");
    if !ends_row {
        return false;
    }
    let comes_next = is_only_wrapping(gap);
    let cut_short = run.end == text.len() && has_both_cases(row);
    let padded = row.ends_with(b"=") && row.len().is_multiple_of(4) && after != b'"';
    let is_wide_enough = row.len() == OPENVPN_ROW || (row.len() > OPENVPN_ROW && !has_body);
    let is_hex = is_wide_enough && row.iter().all(u8::is_ascii_hexdigit);
    let is_last_row = row.len() >= SHORTEST_NEXT_ROW
        && row.len().is_multiple_of(4)
        && has_both_cases(row)
        && gap.iter().filter(|&&byte| byte == b'\n').count() == 1;
    let fills_a_row = row.len() >= SHORTEST_LONE_ROW && !row.contains(&b'/');
    let shortest = if comes_next {
        SHORTEST_NEXT_ROW
    } else {
        SHORTEST_ROW
    };
    is_key_row(row, shortest)
        || (has_body && (padded || cut_short || is_last_row))
        || (comes_next && (fills_a_row || is_hex))
}

fn is_key_row(run: &[u8], shortest: usize) -> bool {
    const JUDGED: usize = 256;
    run.len() >= shortest && rows::is_encoded(&run[..run.len().min(JUDGED)])
}

/// Line ends, quotes, commas and the like, with no word among them.
fn is_only_wrapping(gap: &[u8]) -> bool {
    gap.iter()
        .enumerate()
        .all(|(at, byte)| !byte.is_ascii_alphanumeric() || byte_before(gap, at) == b'\\')
}

fn is_headers(gap: &[u8]) -> bool {
    HEADERS.iter().any(|header| contains(gap, header))
}

/// The end of the base64 at `start`, with its padding. JSON may write `/` as `\/`.
fn run_end(text: &[u8], start: usize) -> usize {
    let mut end = skip(text, start, is_base64);
    while text[end..].starts_with(b"\\/") {
        end = skip(text, end + 2, is_base64);
    }
    let padded = skip(text, end, |byte| byte == b'=');
    if end > start && padded - end <= 2 && !is_base64(byte_at(text, padded)) {
        padded
    } else {
        end
    }
}

/// Past a run, or else past one byte or one escape such as `\n`.
fn step(text: &[u8], run: Range<usize>) -> usize {
    let escaped = matches!(text[run.start..], [b'\\', b'n' | b'r' | b't', ..]);
    run.end.max(run.start + 1 + usize::from(escaped))
}
