//! Properties of the whole pipeline, on seeded random streams.

mod support;

use proptest::prelude::*;
use support::{Marked, capture, chunked, config, stream};

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_summary_fits_and_hides_every_secret(stream in stream(), budget in 80..3000usize) {
        let summary = capture([stream.text.as_bytes()], budget).text;
        prop_assert!(summary.len() <= budget);
        prop_assert_eq!(stream.leak_in(&summary), None);
    }

    #[test]
    fn a_summary_does_not_depend_on_chunking(
        stream in stream(),
        sizes in prop::collection::vec(1..5000usize, 1..6),
        budget in 80..3000usize,
    ) {
        let whole = capture([stream.text.as_bytes()], budget);
        let pieces = capture(chunked(stream.text.as_bytes(), &sizes), budget);
        prop_assert_eq!(whole.text, pieces.text);
        prop_assert_eq!(whole.truncation, pieces.truncation);
        prop_assert_eq!(whole.redactions, pieces.redactions);
    }

    #[test]
    fn markers_count_exactly_what_they_replace(text in "([a-zé😀 ]{0,90}\n){0,200}", budget in 80..3000usize) {
        let captured = capture([text.as_bytes()], budget);
        let marked = Marked::parse(&captured.text);
        prop_assert!(marked.is_drawn_from(&text));
        prop_assert_eq!(marked.omitted(), captured.truncation.map_or(0, |truncation| truncation.omitted_bytes));
    }

    #[test]
    fn any_bytes_give_a_summary_that_fits(
        bytes in prop::collection::vec(any::<u8>(), 0..9000),
        sizes in prop::collection::vec(1..500usize, 1..6),
    ) {
        let whole = capture([&bytes[..]], 1000).text;
        prop_assert!(whole.len() <= 1000);
        prop_assert_eq!(whole, capture(chunked(&bytes, &sizes), 1000).text);
    }
}

#[test]
fn no_cut_falls_inside_a_mask() {
    let text = "secret=abc,".repeat(400);
    for budget in 100..160 {
        let summary = capture([text.as_bytes()], budget).text;
        assert_eq!(summary.matches("[R").count(), summary.matches("[REDACTED]").count(), "{summary}");
        assert_eq!(summary.matches("D]").count(), summary.matches("[REDACTED]").count(), "{summary}");
    }
}
