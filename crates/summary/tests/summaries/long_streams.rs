//! Streams so long that most of their text passes the sampler and is dropped.

use aioson_summary::Style;
use proptest::prelude::*;

use crate::properties::config;
use crate::support::{
    BUDGET, assert_drawn_from, assert_has, lines, numbered, passes, run, summary, word,
};

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn failures_survive_anywhere(
        places in prop::collection::btree_set(0..60_000usize, 3),
        sizes in prop::collection::vec(1..200_000usize, 1..4),
    ) {
        let failures = ["alpha", "beta", "gamma"]
            .map(|name| format!("FAIL {name}\n  expected: é{name}\n  at src/{name}.js:7"));
        let mut unused = failures.iter().cloned();
        let text = lines(60_000, |number| match number {
            _ if places.contains(&number) => unused.next().unwrap(),
            _ if number % 50 == 0 => format!("ERROR retrying request {number}"),
            _ => format!("INFO ✓ handled request {number}, 0 failed"),
        });
        let new = || numbered(2000, Style::Failures, 1);
        let summary = run(new(), &text, &sizes);
        assert_has(&summary, &failures.each_ref().map(String::as_str));
        assert_drawn_from(&summary, &text, Some(1));
        prop_assert!(summary.len() <= 2000);
        prop_assert_eq!(summary, run(new(), &text, &[text.len()]));
    }
}

#[test]
fn a_rare_line_survives() {
    let text = format!("{0}o banco caiu\n{0}", passes(60_000));
    assert_has(&summary(&text, BUDGET, Style::Failures), &["o banco caiu"]);
}

#[test]
fn the_last_tally_survives_more_failures_than_can_be_saved() {
    let report = |number| {
        format!(
            "error: no {}\n{}{} failed",
            word(number),
            passes(200),
            number + 1
        )
    };
    let text = lines(1000, report) + &passes(20_000);
    assert_has(&summary(&text, BUDGET, Style::Auto), &["\n1000 failed\n"]);
}

#[test]
fn a_new_failure_survives_a_flood_of_another() {
    let flood = lines(400_000, |number| format!("ERROR retrying request {number}"));
    let text = format!("{flood}panic: no stock\n{flood}");
    assert_has(
        &summary(&text, BUDGET, Style::Failures),
        &["panic: no stock"],
    );
}

/// Each line trips the search for a status of 500, and is too varied for a rare line to stand out.
#[test]
fn a_flood_of_one_sign_hides_no_other() {
    let flood = |count| lines(count, |n| format!(r#"{0} "port":5000 {0}"#, word(n)));
    let text = format!(
        "{}error: no stock\n{1}panic: no till\n{1}",
        flood(400_000),
        flood(20_000)
    );
    assert_has(
        &summary(&text, BUDGET, Style::Failures),
        &["error: no stock", "panic: no till"],
    );
}
