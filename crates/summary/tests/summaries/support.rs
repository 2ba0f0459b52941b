//! Summarizes a text, and reads the summary back.

use aioson_summary::{Context, Settings, Status, Style, Summarizer};

pub const BUDGET: usize = 5120;

pub fn summarizer(budget: usize, style: Style) -> Summarizer {
    Summarizer::new(Settings {
        style,
        ..Settings::new(budget)
    })
}

/// For a text that starts at this line of a longer one.
pub fn numbered(budget: usize, style: Style, first_line: usize) -> Summarizer {
    let settings = Settings {
        style,
        line_numbers: true,
        ..Settings::new(budget)
    };
    let (mut whole, mut rest) = (Summarizer::new(settings), Summarizer::new(settings));
    whole.push("\n".repeat(first_line - 1).as_bytes());
    rest.continue_numbering(&whole, b"");
    rest
}

/// The summary of a command that succeeded. `text` arrives in chunks of about these sizes, in turn.
pub fn run(mut summarizer: Summarizer, mut text: &str, sizes: &[usize]) -> String {
    for &size in sizes.iter().cycle() {
        if text.is_empty() {
            break;
        }
        let end = (size..text.len()).find(|&end| text.is_char_boundary(end));
        let (chunk, rest) = text.split_at(end.unwrap_or(text.len()));
        summarizer.push(chunk.as_bytes());
        text = rest;
    }
    summarizer.finish();
    summarizer
        .into_summary(Context {
            label: &|| "label".into(),
            ..Context::new(Status::Succeeded)
        })
        .text
}

pub fn summary(text: &str, budget: usize, style: Style) -> String {
    run(summarizer(budget, style), text, &[64 * 1024])
}

pub fn lines(count: usize, line: impl FnMut(usize) -> String) -> String {
    (0..count).map(line).map(|line| line + "\n").collect()
}

pub fn passes(count: usize) -> String {
    lines(count, |number| {
        format!("ok {number} - handles case {number}")
    })
}

/// A different word without digits for each number.
pub fn word(number: usize) -> String {
    let letter = |digit: u8| char::from(b"bcdghjmqvz"[usize::from(digit - b'0')]);
    number.to_string().bytes().map(letter).collect()
}

pub fn markers(summary: &str) -> usize {
    summary.matches(" bytes omitted").count()
}

#[track_caller]
pub fn assert_has(summary: &str, needles: &[&str]) {
    for needle in needles {
        assert!(summary.contains(needle), "no {needle:?} in:\n{summary}");
    }
}

/// The kept parts are verbatim and in order, and each marker tells just what lies between them.
#[track_caller]
pub fn assert_drawn_from(summary: &str, text: &str, first_line: Option<usize>) {
    let mut pieces = summary.split("\n\n[... ");
    let start = pieces.next().unwrap();
    assert!(text.starts_with(start));
    let mut position = start.len();
    for piece in pieces {
        let (marker, kept) = piece.split_once(" ...]\n\n").unwrap();
        let (numbers, _) = marker.split_once(" bytes omitted").unwrap();
        let omitted: usize = numbers.rsplit(' ').next().unwrap().parse().unwrap();
        let lines = first_line.map_or(String::new(), |first_line| {
            let line_of =
                |at| first_line + memchr::memchr_iter(b'\n', &text.as_bytes()[..at]).count();
            let (first, last) = (line_of(position), line_of(position + omitted - 1));
            let starts_line = |at: usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
            let is_whole = starts_line(position) && starts_line(position + omitted);
            if (first == last && !is_whole) || omitted / (last - first + 1) > 4096 {
                // The lines before the text are empty.
                let start = first_line + position;
                return format!("bytes {start}-{}, ", start + omitted - 1);
            }
            format!("lines {first}-{last}, ")
        });
        assert_eq!(numbers, format!("{lines}{omitted}"));
        position += omitted;
        assert!(text[position..].starts_with(kept));
        position += kept.len();
    }
    assert_eq!(position, text.len());
}
