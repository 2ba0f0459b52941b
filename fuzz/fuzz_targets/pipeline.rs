//! Any stream, however it is chunked, gives the same text, and a summary within its budget.
//!
//! An input is three bytes of chunk sizes, a byte of budget, a byte with two switches and the length of a
//! known secret, the secret, and then text with two operators in it: [`REPEAT`] and [`SECRET`].

#![no_main]

use aioson_engine::output::{Captured, Pipeline, PipelineSettings};
use aioson_engine::secrets::{CallSecrets, Secrets};
use aioson_redact::{Counts, Filter, RedactOptions};
use aioson_summary::{Context, Settings, Status, Style};
use libfuzzer_sys::fuzz_target;

/// With the two bytes after it, repeats the end of the text so far: how much of it, and how often.
/// Neither operator occurs in UTF-8.
const REPEAT: u8 = 0xf8;
/// Stands for the known secret.
const SECRET: u8 = 0xf9;

/// Enough to fill the redactor's window three times.
const LONGEST_TEXT: usize = 48 * 1024;
/// Each chunk may cost a scan of the whole window, so a long text gets larger ones.
const MOST_CHUNKS: usize = 128;
/// A budget too small for the marker gets the marker anyway.
const SMALLEST_BUDGET: usize = 64;

struct Case {
    sizes: [usize; 3],
    settings: Settings,
    secret: String,
    text: Vec<u8>,
}

impl Case {
    fn decode(input: &[u8]) -> Option<Self> {
        let (&[first, second, third, budget, packed], rest) = input.split_first_chunk()?;
        let (secret, program) = rest.split_at_checked(usize::from(packed % 64))?;
        let secret = String::from_utf8_lossy(secret).into_owned();
        let text = expand(program, secret.as_bytes());
        let sizes = [first, second, third].map(|size| 1 + spread(size));
        let settings = Settings {
            style: if packed & 64 == 0 {
                Style::Failures
            } else {
                Style::Ends
            },
            plain: packed & 128 != 0,
            ..Settings::new(SMALLEST_BUDGET + spread(budget))
        };
        Some(Self {
            sizes,
            settings,
            secret,
            text,
        })
    }

    fn chunks(&self) -> Vec<&[u8]> {
        let mut sizes = self.sizes;
        sizes[2] = sizes[2].max(sizes.len() * self.text.len() / MOST_CHUNKS);
        let mut rest = &self.text[..];
        let take = |&size: &usize| {
            rest.split_off(..size.min(rest.len()))
                .filter(|chunk| !chunk.is_empty())
        };
        sizes.iter().cycle().map_while(take).collect()
    }

    fn secrets(&self) -> CallSecrets {
        // JavaScript refuses a shorter one.
        let secrets =
            Vec::from_iter((self.secret.chars().count() >= 4).then(|| self.secret.clone()));
        let options = RedactOptions {
            secrets,
            ..RedactOptions::default()
        };
        CallSecrets::new(Secrets::new(options).unwrap())
    }
}

/// Every number below 128, and then ever fewer, up to more than a window.
fn spread(byte: u8) -> usize {
    let byte = usize::from(byte);
    byte + byte.saturating_sub(127).pow(2)
}

fn expand(mut program: &[u8], secret: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    while text.len() < LONGEST_TEXT {
        program = match program {
            [] => break,
            [REPEAT, length, times, rest @ ..] => {
                let unit = &text[text.len().saturating_sub(1 + usize::from(*length))..];
                let repeated = unit.repeat(spread(*times).min(LONGEST_TEXT / unit.len().max(1)));
                text.extend(repeated);
                rest
            }
            [SECRET, rest @ ..] => {
                text.extend(secret);
                rest
            }
            [byte, rest @ ..] => {
                text.push(*byte);
                rest
            }
        };
    }
    text.truncate(LONGEST_TEXT);
    text
}

fn filtered(mut filter: Filter, chunks: &[&[u8]]) -> (Vec<u8>, Counts) {
    let mut out = Vec::new();
    chunks.iter().for_each(|chunk| filter.push(chunk, &mut out));
    filter.finish(&mut out);
    (out, filter.counts().clone())
}

/// The text shown live, and the summary.
fn captured(mut pipeline: Pipeline, chunks: &[&[u8]]) -> (Vec<u8>, Captured) {
    let mut live = Vec::new();
    chunks
        .iter()
        .for_each(|chunk| live.extend(pipeline.push(chunk)));
    live.extend(pipeline.finish());
    let context = Context {
        label: &|| "label".into(),
        ..Context::new(Status::Failed)
    };
    (live, pipeline.into_captured(context))
}

/// Shows only where two long texts part.
#[track_caller]
fn assert_same(whole: &[u8], chunked: &[u8]) {
    let common = whole
        .iter()
        .zip(chunked)
        .take_while(|(one, other)| one == other)
        .count();
    let near = |text: &[u8]| {
        text[common.saturating_sub(100)..text.len().min(common + 100)]
            .escape_ascii()
            .to_string()
    };
    assert!(
        whole == chunked,
        "they part at {common}\n  whole: {}\nchunked: {}",
        near(whole),
        near(chunked)
    );
}

fuzz_target!(|input: &[u8]| {
    let Some(case) = Case::decode(input) else {
        return;
    };
    let (rules, chunks) = (case.secrets().rules(), case.chunks());
    let chunkings = [&[&case.text[..]][..], &chunks];

    let [whole, chunked] =
        chunkings.map(|chunks| filtered(Filter::lossless(rules.clone()), chunks));
    assert_same(&whole.0, &chunked.0);
    assert_eq!(whole.1, chunked.1);

    let pipeline = || Pipeline::new(case.secrets(), PipelineSettings::new(case.settings));
    let [(live, whole), (live_chunked, chunked)] =
        chunkings.map(|chunks| captured(pipeline(), chunks));
    assert_same(&live, &live_chunked);
    assert!(str::from_utf8(&live).is_ok(), "the live text is not UTF-8");
    assert_same(whole.text.as_bytes(), chunked.text.as_bytes());
    assert_eq!(whole.truncation, chunked.truncation);
    assert_eq!(whole.redactions, chunked.redactions);
    let (length, budget) = (whole.text.len(), case.settings.budget);
    assert!(length <= budget, "{length} bytes exceed {budget}");
});
