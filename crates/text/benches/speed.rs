//! The map of classes and the search for many literals, with and without vectors, beside `aho-corasick`.

mod support;

use aho_corasick::AhoCorasick;
use aioson_text::classes::{Class, ClassMap};
use aioson_text::literals::Literals;
use support::{chunks, logs, measure};

fn main() {
    let text = logs();
    for (name, map) in [
        (
            "runs of base64",
            ClassMap::of as fn(&[u8], usize) -> ClassMap,
        ),
        ("runs of base64, portable", ClassMap::portable),
    ] {
        measure(name, text.len(), || {
            chunks(&text)
                .map(|chunk| map(chunk, 0).runs::<24>(Class::Base64).count())
                .sum::<usize>()
        });
    }

    // About as many as redaction has, and as short: the tokens' prefixes look like `ab_` and `abcd-`.
    let prefix = |number: usize| {
        let letter = |place: usize| {
            char::from(b'a' + (number * 7919 / 26usize.pow(place as u32) % 26) as u8)
        };
        (0..2 + number % 4)
            .map(letter)
            .chain([['_', '-'][number % 2]])
            .collect::<String>()
    };
    let words = ["key", "pass", "secret", "token", "auth"].map(String::from);
    let literals: Vec<String> = (0..500).map(prefix).chain(words).collect();
    let literals: Vec<&[u8]> = literals.iter().map(String::as_bytes).collect();

    for (name, search) in [
        ("literals", Literals::new(&literals)),
        ("literals, portable", Literals::portable(&literals)),
    ] {
        measure(name, text.len(), || {
            chunks(&text)
                .map(|chunk| search.candidates(chunk).len())
                .sum::<usize>()
        });
    }
    let automaton = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(aho_corasick::AhoCorasickKind::DFA))
        .build(&literals)
        .unwrap();
    measure("aho-corasick", text.len(), || {
        automaton.find_overlapping_iter(&text).count()
    });
}
