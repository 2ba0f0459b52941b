//! Rows of base64 or hex, as encoders wrap them. The stream holds a run of them back until it ends, so
//! detectors may look back over one: to a key's body from its END fence, or to the start of an encoded value.

use super::shape::{has_both_cases, is_base64, is_generated};
use aioson_text::{contains, line_start, skip_back};

/// Room for a row behind a log prefix.
const LONGEST_LINE: usize = 400;
pub const FULL_ROW: usize = 60;
const SHORTEST_ROW: usize = 16;
/// Of PEM, OpenSSH and MIME. A diff's `+` may add one, and padding take one away.
const USUAL_WIDTHS: [usize; 3] = [64, 70, 76];

/// Where the run of rows that ends at `end`, the start of a line, begins. Without one, `end`.
pub fn start_before(text: &[u8], end: usize) -> usize {
    let previous = |start: usize| {
        start
            .checked_sub(1)
            .map(|newline| &text[line_start(text, newline)..start])
    };
    let mut start = end;
    // The last row of a run is as short as it happens to be, and PGP adds a checksum.
    let mut short_rows = 0;
    let mut position = end;
    while let Some(line) =
        previous(position).filter(|line| line.ends_with(b"\n") && line.len() <= LONGEST_LINE)
    {
        position -= line.len();
        if is_row(line) {
            (start, short_rows) = (position, 0);
        } else if short_rows < 2 && could_be_last_row(line) {
            short_rows += 1;
        } else {
            break;
        }
    }
    start
}

fn is_row(line: &[u8]) -> bool {
    let (run, alone) = final_run(line);
    if run.len() >= FULL_ROW {
        return alone || is_encoded(run);
    }
    run.len() >= SHORTEST_ROW && alone && is_encoded(run)
}

/// Whether a run of base64's characters is data, rather than a long name or a path.
pub fn is_encoded(run: &[u8]) -> bool {
    // By chance, one real row in thousands reads as words, so the usual widths count by themselves.
    let has_usual_width = USUAL_WIDTHS
        .iter()
        .any(|width| run.len().abs_diff(*width) <= 1);
    // OpenSSH's padding of zeroes is long runs of `A`.
    has_both_cases(run) && (has_usual_width || is_generated(run) || contains(run, "AAAA"))
}

fn could_be_last_row(line: &[u8]) -> bool {
    let (run, alone) = final_run(line);
    let padded = line.trim_ascii_end().ends_with(b"=");
    let is_whole_groups = run.len().is_multiple_of(4) && has_both_cases(run);
    !run.is_empty() && (padded || (is_whole_groups && (alone || is_generated(run))))
}

/// The base64 that a line ends with, less its padding, and whether no word comes before it.
fn final_run(line: &[u8]) -> (&[u8], bool) {
    let end = skip_back(line, line.trim_ascii_end().len(), 2, |byte| byte == b'=');
    let start = skip_back(line, end, end, is_base64);
    (
        &line[start..end],
        !line[..start].iter().any(u8::is_ascii_alphanumeric),
    )
}
