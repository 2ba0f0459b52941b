//! The provisional view of text that is held back.

mod support;

use std::sync::Arc;

use aioson_redact::{Filter, LastWord, Pattern, RedactOptions, Rules};
use proptest::prelude::*;
use support::{Sample, config, inline_secret, prose};

fn shown(options: &RedactOptions, text: &str, last_word: LastWord) -> String {
    let mut filter = Filter::new(Arc::new(Rules::new(options).unwrap()));
    let mut out = Vec::new();
    filter.push(text.as_bytes(), &mut out);
    filter.preview(&[], last_word, &mut out);
    String::from_utf8(out).unwrap()
}

#[test]
fn an_unfinished_line_is_shown_up_to_what_could_become_a_secret() {
    let options = RedactOptions {
        secrets: vec!["correct horse battery".into()],
        patterns: vec![Pattern {
            source: r"\bpin \d+ \d+".into(),
            ignore_case: true,
        }],
        ..RedactOptions::default()
    };
    for (text, while_writing, while_waiting) in [
        ("Continue? ", "Continue? ", "Continue? "),
        ("done\nYour name", "done\nYour ", "done\nYour name"),
        ("Don't stop? ", "Don't stop? ", "Don't stop? "),
        (
            "a secret=xyz b ",
            "a secret=[REDACTED] b ",
            "a secret=[REDACTED] b ",
        ),
        ("a secret=xyz", "a ", "a secret=[REDACTED]"),
        ("say \"two words ", "say ", "say \"two words "),
        ("say: \"two words ", "say: ", "say: "),
        (
            "say \"two\" words ",
            "say \"two\" words ",
            "say \"two\" words ",
        ),
        ("it is correct ", "it is ", "it is "),
        (
            "it is correct now ",
            "it is correct now ",
            "it is correct now ",
        ),
        ("my PIN 12 ", "my ", "my "),
        ("my spin 12 ", "my spin 12 ", "my spin 12 "),
        (
            "\x1b[1mName: \x1b[0m",
            "\x1b[1mName: \x1b[0m",
            "\x1b[1mName: \x1b[0m",
        ),
        ("link \x1b]8;;a b ", "link ", "link "),
    ] {
        assert_eq!(shown(&options, text, LastWord::Withheld), while_writing);
        assert_eq!(shown(&options, text, LastWord::Shown), while_waiting);
    }
}

#[test]
fn a_line_that_is_held_for_what_may_follow_is_shown() {
    let digest = format!("{}\n", "0123456789abcdef".repeat(4));
    assert_eq!(
        shown(&RedactOptions::default(), &digest, LastWord::Withheld),
        digest
    );
}

#[test]
fn no_view_shows_a_manifests_data_before_its_kind() {
    let text = "apiVersion: v1\ndata:\n  user: YWRtaW4=\n  smtp: c3Vuc2hpbmUh\nkind: Secret\n";
    for end in 0..text.len() {
        let view = shown(&RedactOptions::default(), &text[..end], LastWord::Withheld);
        assert!(!view.contains("YWRt") && !view.contains("c3Vu"), "{view}");
    }
}

#[test]
fn values_that_start_alike_cost_no_more_than_a_few() {
    // Compared one by one, these would take 10^10 steps.
    let secret = |number: usize| format!("samehead{number:05}tail");
    let options = RedactOptions {
        secrets: (0..10_000).map(secret).collect(),
        ..RedactOptions::default()
    };
    let near_misses = "samehead-no\n".repeat(1_000_000);
    let text = format!("{near_misses}{} {}\n", secret(0), secret(9_999));
    let redacted = Arc::new(Rules::new(&options).unwrap()).redact(&text);
    assert_eq!(
        redacted.strip_prefix(&near_misses),
        Some("[REDACTED] [REDACTED]\n")
    );
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn no_view_of_a_line_shows_the_start_of_its_secret(before in prose(), secret in inline_secret(), after in prose()) {
        let line = Sample::join(&[before, secret, after], " ");
        for (end, _) in line.text.char_indices() {
            let view = shown(&RedactOptions::default(), &line.text[..end], LastWord::Withheld);
            prop_assert!(!view.contains(&line.secrets[0][..4]), "{view}");
        }
    }
}
