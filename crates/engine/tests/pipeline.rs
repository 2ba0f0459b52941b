//! Properties of the whole pipeline, on seeded random streams.

mod support;

use aioson_summary::Style;
use proptest::prelude::*;
use support::{capture, chunked, config, stream};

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
    fn any_bytes_give_a_summary_that_fits(
        bytes in prop::collection::vec(any::<u8>(), 0..9000),
        sizes in prop::collection::vec(1..500usize, 1..6),
    ) {
        let whole = capture([&bytes[..]], 1000, Style::Failures).text;
        prop_assert!(whole.len() <= 1000);
        prop_assert_eq!(whole, capture(chunked(&bytes, &sizes), 1000, Style::Failures).text);
    }
}

/// Large chunks are redacted on a second thread, and a small one among them waits for it.
#[test]
fn a_flood_gives_the_summary_of_a_trickle() {
    let line = |number| match number % 9973 {
        0 => format!("error: case {number} failed with password=Zx{number}q\n"),
        _ => format!("\x1b[32mok\x1b[0m {number} - adds an item\n"),
    };
    let text: String = (1..200_000).map(line).collect();
    let captured =
        |sizes: &[usize]| capture(chunked(text.as_bytes(), sizes), 5120, Style::Failures);
    let trickle = captured(&[1000]);
    assert!(
        trickle
            .text
            .contains("case 9973 failed with password=[REDACTED]")
    );
    for sizes in [&[65_536][..], &[65_536, 65_536, 20_000, 7]] {
        let flood = captured(sizes);
        assert_eq!(flood.text, trickle.text);
        assert_eq!(flood.truncation, trickle.truncation);
    }
}
