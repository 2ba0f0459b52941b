//! What the summary of a failure keeps.

use aioson_summary::Style;

use crate::support::{BUDGET, assert_has, lines, markers, passes, summary, word};

fn excerpts(text: &str) -> String {
    summary(text, BUDGET, Style::Failures)
}

#[test]
fn a_cause_is_told_in_full_before_its_victims_and_so_is_a_second_one() {
    let report = |number| {
        let (error, place) = match number {
            70 => ("ValueError: no such coupon", "coupons.py\", line 9"),
            _ => ("AttributeError: no attribute 'lowr'", "names.py\", line 41"),
        };
        format!(
            "ERROR: test_{0} (Cart)\nTraceback (most recent call last):\n  File \"test_cart.py\", line {number}\n    check_{0}()\n  File \"{place}\n    tidy(name)\n{error}\n",
            word(number)
        )
    };
    let text = lines(116, report) + "FAILED (errors=116)\n" + &passes(900);
    assert_has(
        &excerpts(&text),
        &[
            "names.py\", line 41\n    tidy(name)\nAttributeError: no attribute 'lowr'\n",
            "coupons.py\", line 9\n    tidy(name)\nValueError: no such coupon\n",
            "FAILED (errors=116)",
        ],
    );
}

#[test]
fn many_failures_of_one_template_are_all_named() {
    let verdict = |number| if number % 100 == 50 { "FAIL" } else { "PASS" };
    let text = lines(6000, |number| format!("{} test_{number}", verdict(number)));
    assert_eq!(excerpts(&text).matches("FAIL").count(), 60);
}

#[test]
fn what_every_failure_repeats_does_not_crowd_out_their_names() {
    let filler = lines(20, |width| {
        format!("  expected the {} to match", "x".repeat(width))
    });
    let summary = excerpts(&lines(300, |number| {
        format!("FAIL test_case_{number}\n{filler}")
    }));
    assert!(summary.matches("FAIL").count() >= 50, "{summary}");
}

#[test]
fn what_passing_tests_log_is_left_out() {
    let test = |number| match number {
        200 => "    cart_test.go:73: total is 144\n--- FAIL: TestTotal".to_owned(),
        _ => format!(
            "    cart_test.go:{number}: seeded {}\n--- PASS: Test{number}",
            word(number)
        ),
    };
    let summary = excerpts(&lines(400, test));
    assert_has(&summary, &["total is 144\n--- FAIL: TestTotal"]);
    assert_eq!(markers(&summary), 2, "{summary}");
}

#[test]
fn the_end_outbids_early_noise() {
    let noise = lines(300, |number| {
        format!("ERROR: mirror {} is slow today", word(number))
    });
    let advice = lines(30, |number| {
        format!(
            "{} {}",
            word(number),
            "needs formatting ".repeat(number % 4)
        )
    });
    let text = noise + &passes(900) + &advice + "exit status 1\n";
    assert_has(&excerpts(&text), &[&advice]);
}

#[test]
fn a_large_budget_is_not_filled_with_routine() {
    let builds = lines(300, |number| {
        format!("   Compiling {} v1.0.{number}", word(number))
    });
    let failure = "not ok 7 - rounds\n  expected: 2000\n  actual: 1999\n";
    for text in [
        [&builds, &passes(2000), failure, &passes(2000)].concat(),
        [&passes(2000), &builds, failure].concat(),
    ] {
        let summary = summary(&text, 30_000, Style::Failures);
        assert_has(&summary, &[failure]);
        assert!(summary.len() < 3000, "{summary}");
    }
}

/// Work that grew with the square of the lines would never finish.
#[test]
fn half_a_million_distinct_errors_are_ranked() {
    let text = lines(500_000, |number| format!("error: no {}", word(number)));
    let budget = text.len() / 2;
    let length = summary(&text, budget, Style::Failures).len();
    assert!((budget / 2..=budget).contains(&length), "{length}");
}
