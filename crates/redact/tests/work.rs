//! Time is linear, whatever the text.
//!
//! A stream is scanned in windows of 16 KiB, so a detector that reads to the end of the window from each
//! of its triggers would still be linear, at thousands of reads for each byte. These tests count the reads.

// Only a debug build counts.
#![cfg(debug_assertions)]

use std::sync::Arc;

use aioson_redact::{Redactor, Rules};
use aioson_text::work;

/// A trigger may come every few bytes, and each may read a few hundred around it, several times.
const MOST_READS_PER_BYTE: usize = 700;

const ROW: &str = "aB3dE5fG7hJ9aB3dE5fG7hJ9aB3dE5fG7hJ9aB3dE5fG7hJ9aB3dE5fG7hJ9aB3d\n";

/// Each is a start, and what repeats after it.
const NEAR_MISSES: &[(&str, &str)] = &[
    ("", concat!("-----BEGIN PRIVATE", " KEY-----\n")),
    ("", "-----END PRIVATE KEY----- "),
    ("", "password"),
    ("", "password="),
    ("", "password, "),
    ("", "password is "),
    ("", "token=${"),
    ("", "token=a("),
    ("", "secret('a',"),
    ("", "<secret>"),
    ("", "name: PASSWORD\n"),
    ("", "name=\"token\" "),
    ("password=\"", "no closing quote "),
    ("password=a", ")a"),
    ("password: |\n", "  aB3dE5fG7hJ9\n"),
    ("", "id,password,token,secret\n"),
    ("id,password\n", "7,Flamengo@1981\n"),
    ("", "INSERT INTO t (a, password) VALUES ('a', "),
    ("", "data:\n"),
    ("data:\n", "  a: YWJj\n"),
    ("", "\"data\":{"),
    ("", "Cookie:a=b;"),
    ("", "curl -u "),
    ("", "Bearer "),
    ("ghp_", "aB3"),
    ("", "-eyJ"),
    ("", ":a@"),
    ("", "%3A%2F%2F"),
    ("", "\x1b]"),
    ("", "\x1b[0m"),
    ("", "cGFzc3dvcmQ9"),
    (
        "",
        "00000000: 7061 7373 776f 7264 3d61 6263 3132 330a  password=abc123.\n",
    ),
    ("secret=aaaaaaaaaaaaaaa1B!\n", "a"),
    ("", ROW),
];

fn repeated(start: &str, unit: &str, length: usize) -> String {
    format!("{start}{}", unit.repeat(length / unit.len()))
}

fn reads_per_byte(text: &str) -> usize {
    let reads = work::of(|| {
        Arc::new(Rules::default()).redact(text);
    });
    reads / text.len()
}

#[test]
fn no_near_miss_is_read_over_and_over() {
    let costs = NEAR_MISSES
        .iter()
        .map(|(start, unit)| (unit, reads_per_byte(&repeated(start, unit, 64_000))));
    let costly: Vec<_> = costs
        .filter(|(_, reads)| *reads > MOST_READS_PER_BYTE)
        .collect();
    assert!(costly.is_empty(), "{costly:?}");
}

#[test]
fn ordinary_lines_are_read_only_a_few_times() {
    let line =
        "12:00:01 INFO session opened for ann@example.com, key=profile token refreshed in 4 ms\n";
    let reads = reads_per_byte(&repeated("", line, 64_000));
    assert!((1..=5).contains(&reads), "{reads}");
}

#[test]
fn near_misses_never_hold_back_more_than_a_window() {
    for (start, unit) in NEAR_MISSES {
        let text = repeated(start, unit, 50_000);
        let (mut redactor, mut out) = (Redactor::new(Arc::default()), Vec::new());
        for chunk in text.as_bytes().chunks(5000) {
            redactor.push(chunk, &mut out);
            assert!(redactor.held_back() < 16 * 1024, "{unit:?}");
        }
        redactor.finish(&mut out);
        assert!(
            out == Arc::new(Rules::default()).redact(&text).as_bytes(),
            "{unit:?}"
        );
    }
}
