//! Properties of the whole pipeline, on seeded random streams.

mod support;

use aioson_summary::Style;
use proptest::prelude::*;
use support::{Marked, capture, chunked, config, stream};

fn style() -> impl Strategy<Value = Style> {
    prop::sample::select(vec![Style::Ends, Style::Failures])
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_summary_fits_and_hides_every_secret(stream in stream(), budget in 80..3000usize, style in style()) {
        let summary = capture([stream.text.as_bytes()], budget, style).text;
        prop_assert!(summary.len() <= budget);
        prop_assert_eq!(stream.leak_in(&summary), None);
    }

    #[test]
    fn a_summary_does_not_depend_on_chunking(
        stream in stream(),
        sizes in prop::collection::vec(1..5000usize, 1..6),
        budget in 80..3000usize,
        style in style(),
    ) {
        let whole = capture([stream.text.as_bytes()], budget, style);
        let pieces = capture(chunked(stream.text.as_bytes(), &sizes), budget, style);
        prop_assert_eq!(whole.text, pieces.text);
        prop_assert_eq!(whole.truncation, pieces.truncation);
        prop_assert_eq!(whole.redactions, pieces.redactions);
    }

    #[test]
    fn markers_count_exactly_what_they_replace(text in "(([a-zé😀 ]{0,90}|ok 1|FAIL [a-z]{3}|error: [a-zé]{0,700}|  at a[.]js:1)\n){0,200}", budget in 80..3000usize, style in style()) {
        let captured = capture([text.as_bytes()], budget, style);
        let marked = Marked::parse(&captured.text);
        prop_assert!(marked.is_drawn_from(&text));
        prop_assert_eq!(marked.omitted(), captured.truncation.map_or(0, |truncation| truncation.omitted_bytes));
    }

    #[test]
    fn any_bytes_give_a_summary_that_fits(
        bytes in prop::collection::vec(any::<u8>(), 0..9000),
        sizes in prop::collection::vec(1..500usize, 1..6),
    ) {
        let whole = capture([&bytes[..]], 1000, Style::Failures).text;
        prop_assert!(whole.len() <= 1000);
        prop_assert_eq!(whole, capture(chunked(&bytes, &sizes), 1000, Style::Failures).text);
    }
}

#[test]
fn no_cut_falls_inside_a_mask() {
    let text = "secret=abc,".repeat(400);
    for budget in 100..160 {
        let summary = capture([text.as_bytes()], budget, Style::Ends).text;
        assert_eq!(
            summary.matches("[R").count(),
            summary.matches("[REDACTED]").count(),
            "{summary}"
        );
        assert_eq!(
            summary.matches("D]").count(),
            summary.matches("[REDACTED]").count(),
            "{summary}"
        );
    }
}

proptest! {
    #![proptest_config(config(24))]

    /// Long enough for most of the text to pass through the sieve and be dropped.
    #[test]
    fn failures_survive_anywhere_in_a_long_stream(
        places in prop::collection::btree_set(0..60_000usize, 3),
        sizes in prop::collection::vec(1..200_000usize, 1..4),
    ) {
        let mut names = ["alpha", "beta", "gamma"].into_iter();
        let line = |index| match index {
            _ if places.contains(&index) => format!("FAIL {0}\n  expected: é{0}\n  at src/{0}.js:7\n", names.next().unwrap()),
            _ if index % 50 == 0 => format!("ERROR retrying request {index}\n"),
            _ => format!("INFO ✓ handled request {index}, 0 failed\n"),
        };
        let text: String = (0..60_000).map(line).collect();
        let summary = capture(chunked(text.as_bytes(), &sizes), 2000, Style::Failures).text;
        for name in ["alpha", "beta", "gamma"] {
            let failure = format!("FAIL {name}\n  expected: é{name}\n  at src/{name}.js:7\n");
            prop_assert!(summary.contains(&failure), "{summary}");
        }
        prop_assert!(summary.len() <= 2000 && Marked::parse(&summary).is_drawn_from(&text));
        prop_assert_eq!(summary, capture([text.as_bytes()], 2000, Style::Failures).text);
    }
}

#[test]
fn many_failures_of_one_shape_are_all_named() {
    let line = |index: usize| {
        format!(
            "{} test_{index}\n",
            if index % 100 == 50 { "FAIL" } else { "PASS" }
        )
    };
    let text: String = (0..6000).map(line).collect();
    let summary = capture([text.as_bytes()], 5120, Style::Failures).text;
    assert_eq!(summary.matches("FAIL").count(), 60);
}

#[test]
fn an_error_survives_the_bar_that_was_drawn_over_it() {
    let text = format!(
        "{0}\rerror: chunk 4 is corrupt{0}\r100%\n",
        "\r10%".repeat(100)
    );
    assert_eq!(
        capture([text.as_bytes()], 100, Style::Ends).text,
        "error: chunk 4 is corrupt\n100%\n"
    );
}

#[test]
fn what_every_failure_repeats_does_not_crowd_out_their_names() {
    let filler: String = (0..20)
        .map(|line| format!("  expected the {} to match\n", "x".repeat(line)))
        .collect();
    let text: String = (0..300)
        .map(|index| format!("FAIL test_case_{index}\n{filler}"))
        .collect();
    let summary = capture([text.as_bytes()], 5120, Style::Failures).text;
    assert!(summary.matches("FAIL").count() >= 50, "{summary}");
}
