//! Tells the frames of a progress bar from data that happens to hold a CR.
//!
//! A *frame* is the text between two CRs. `10%\r20%\r30%` has three, of which only the last matters.
//! `awk '{print $2, $1}'` on a CRLF file prints `Paris\r Ann`, and both of those do.

use aioson_text::{contains, contains_ignoring_case, skip, skip_back, starts_ignoring_case};

/// So many frames that differ only in numbers are a counter, as `step 1\rstep 2\r…\n` is.
const FRAMES_OF_A_COUNTER: usize = 10;
/// It must say that work is going on, or `row 1\rrow 2\r…\n` would be one too.
const WORDS_OF_A_COUNTER: &[&str] = &[
    "ing ", "ed ", "...", "batch", "epoch", "frame", "iter", "progress", "step",
];
/// Longer numbers are cut to this, so that they fit in 64 bits.
const MOST_DIGITS: usize = 18;

/// How a line with frames starts and ends.
#[derive(Clone, Copy)]
pub struct Edges {
    /// A CR comes before the first frame, which text that merely ends its lines in CR has no use for.
    pub returns_first: bool,
    /// A line feed comes after the last, so CR is not how this text ends its lines.
    pub ends_in_lf: bool,
}

/// Whether these frames, none of them blank, are states of one bar.
pub fn is_bar(frames: &[&[u8]], edges: Edges) -> bool {
    if frames.len() < 2 || are_fields(frames, edges) {
        return false;
    }
    let pairs = |test: fn(&[u8], &[u8]) -> bool| {
        let passing = frames.windows(2).filter(|pair| test(pair[0], pair[1]));
        passing.count()
    };
    let is_most = |count: usize| 2 * count >= frames.len();
    if edges.returns_first {
        let showing = frames.iter().filter(|frame| shows_progress(frame)).count();
        return is_most(showing) || is_most(pairs(are_alike));
    }
    // The last frame may be a word such as `done`, and a quarter of the others a new phase.
    let steps = pairs(advances);
    let least_steps = if label(frames[0]).count() > 0 { 1 } else { 2 };
    let is_meter = steps >= least_steps && 4 * steps >= 3 * (frames.len() - 2);
    let is_counter = edges.ends_in_lf
        && frames.len() >= FRAMES_OF_A_COUNTER
        && WORDS_OF_A_COUNTER
            .iter()
            .any(|word| contains_ignoring_case(frames[0], word));
    is_meter || (is_counter && is_most(pairs(have_same_letters)))
}

/// Whether a message was written over a bar that had too few frames to advance: `Rebasing (2/2)\rDone`.
pub fn is_cut_short(frames: &[&[u8]]) -> bool {
    let [bar @ .., message] = frames else {
        return false;
    };
    let is_a_field = b" \t,;:|".contains(&message[0]);
    !bar.is_empty() && !is_a_field && bar.iter().all(|frame| counts_work(frame))
}

/// A count in brackets, after a percentage or a word for what is going on: `Receiving: 11% (1/9)`.
/// Either sign alone may be a cell of data.
fn counts_work(frame: &[u8]) -> bool {
    let Some(open) = memchr::memrchr2(b'(', b'[', frame) else {
        return false;
    };
    let (before, count) = frame.split_at(open);
    let is_count = meter(count).is_some_and(|(done, total)| done <= total);
    is_count && count.contains(&b'/') && (contains(before, "ing ") || contains(before, "% "))
}

/// Whether the CRs came with fields of a CRLF file that a program has joined: each is followed by the
/// same separator, as in `10%\r,20%\r,30%`. A bar may pad with spaces, but then from its first frame on.
pub fn are_fields(frames: &[&[u8]], edges: Edges) -> bool {
    let starts_all = |separator: u8, frames: &[&[u8]]| {
        let follows = |frame: &&[u8]| frame.len() > 1 && frame[0] == separator;
        frames.iter().all(follows)
    };
    match frames {
        // The first field is empty. Other marks, such as `[`, may start each frame of a bar.
        [first, ..] if edges.returns_first => {
            b"\t,;:".contains(&first[0]) && starts_all(first[0], frames)
        }
        [first, rest @ ..] if !rest.is_empty() => {
            let separator = rest[0][0];
            let is_mark = separator.is_ascii() && !separator.is_ascii_alphanumeric();
            is_mark && first[0] != separator && starts_all(separator, rest)
        }
        _ => false,
    }
}

/// Whether `frame` is an error or a warning that would be lost under `next`. `errors: 0` under
/// `errors: 1` is only an earlier state.
pub fn is_complaint_under(frame: &[u8], next: &[u8]) -> bool {
    let start = frame.trim_ascii_start();
    let mut words = ["error", "fatal", "fail", "warn"].iter();
    let counts = || matches!(frame.trim_ascii_end(), [.., b'0'..=b'9' | b'%']);
    words.any(|word| starts_ignoring_case(start, word))
        && !(have_same_letters(frame, next) && (frame == next || counts()))
}

/// Whether they could be two states of one display: the same words, or the same columns.
pub fn are_alike(one: &[u8], other: &[u8]) -> bool {
    /// Short texts are equally long by chance.
    const LEAST_TABLE_WIDTH: usize = 20;
    let is_table = one.len() == other.len() && one.len() >= LEAST_TABLE_WIDTH;
    is_table || have_same_letters(one, other)
}

pub fn have_same_letters(one: &[u8], other: &[u8]) -> bool {
    letters(one).eq(letters(other))
}

fn letters(frame: &[u8]) -> impl Iterator<Item = char> {
    let text = str::from_utf8(frame).unwrap_or_default();
    text.chars().filter(|char| char.is_alphabetic())
}

/// The letters before the first digit: `Receivingobjects` of `Receiving objects: 7%`.
fn label(frame: &[u8]) -> impl Iterator<Item = char> {
    letters(&frame[..skip(frame, 0, |byte| !byte.is_ascii_digit())])
}

/// Whether both show the progress of one thing, and it has not gone back.
fn advances(earlier: &[u8], later: &[u8]) -> bool {
    let goes_on = match (meter(earlier), meter(later)) {
        (Some((done, total)), Some((now_done, now_total))) => {
            total == now_total && done <= now_done
        }
        _ => is_animated(earlier) && is_animated(later),
    };
    goes_on && label(earlier).eq(label(later))
}

/// A percentage, a count out of a total, a rate, a bar or a spinner.
pub fn shows_progress(frame: &[u8]) -> bool {
    meter(frame).is_some() || is_animated(frame)
}

/// How much is done, and of how much: `(7, 100)` for `7.5%`, and `(3, 12)` for `3/12`.
fn meter(frame: &[u8]) -> Option<(u64, u64)> {
    let is_digit = |byte: u8| byte.is_ascii_digit();
    let number_at = |start: usize| {
        let end = skip(frame, start, is_digit).min(start + MOST_DIGITS);
        str::from_utf8(&frame[start..end]).ok()?.parse().ok()
    };
    let number_before = |end| {
        let is_part = |byte| is_digit(byte) || byte == b'.';
        number_at(skip_back(frame, end, MOST_DIGITS, is_part))
    };
    if let Some(percent) = memchr::memchr_iter(b'%', frame).find_map(number_before) {
        return Some((percent, 100));
    }
    let fraction = |slash: usize| number_before(slash).zip(number_at(slash + 1));
    let mut fractions = memchr::memchr_iter(b'/', frame).filter_map(fraction);
    // Two in a frame are a date.
    fractions.next().filter(|_| fractions.next().is_none())
}

fn is_animated(frame: &[u8]) -> bool {
    // Block elements and Braille dots.
    let is_drawing = |pair: &[u8]| matches!(pair, [0xe2, 0x96 | 0xa0..=0xa3]);
    let is_spinner = |word: Option<&[u8]>| matches!(word, Some([b'|' | b'/' | b'\\' | b'-']));
    let words = || frame.trim_ascii().split(|&byte| byte == b' ');
    let signs = ["B/s", "it/s", "ETA", "==>", "###"];
    is_spinner(words().next())
        || is_spinner(words().next_back())
        || signs.iter().any(|sign| contains(frame, sign))
        || frame.windows(2).any(is_drawing)
}
