//! What holds for every summary.

use aioson_summary::Style;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::cleaning::{cleaned, cleaned_by_character};
use crate::support::{assert_drawn_from, numbered, run, summarizer, summary};

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn style() -> impl Strategy<Value = Style> {
    prop::sample::select(vec![Style::Auto, Style::Ends, Style::Failures])
}

const LOG: &str =
    "(([a-zé😀 ]{0,90}|ok 1|FAIL [a-z]{3}|error: [a-zé]{0,700}|  at a[.]js:1)\r?\n){0,200}";
/// Signs and the marks that their judges look at, in any order.
const JUMBLE: &str = r#"(error|Error|FAIL|failed|fatal| 500|exit code| × |✗|not ok|cannot |a\.js|\{"|":"|\\n"\}|[0-9Z:=,.()\[\]|#"' é\t\n-]){0,900}"#;

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn markers_tell_exactly_what_they_replace(
        text in prop_oneof![LOG, JUMBLE],
        budget in 80..3000usize,
        style in style(),
        first_line in prop::option::of(1..5000usize),
        sizes in prop::collection::vec(1..500usize, 1..6),
    ) {
        let new = || match first_line {
            Some(first_line) => numbered(budget, style, first_line),
            None => summarizer(budget, style),
        };
        let summary = run(new(), &text, &sizes);
        prop_assert!(summary.len() <= budget);
        assert_drawn_from(&summary, &text, first_line);
        prop_assert_eq!(summary, run(new(), &text, &[text.len()]));
    }

    #[test]
    fn cleaning_does_not_depend_on_chunking(
        text in "([ab1é©\u{85} |/\r\n\x08\x1b]|[a\n]{0,40}|\r\n|\x1b\\[(2K|K|31m)){0,400}",
        sizes in prop::collection::vec(1..20usize, 1..6),
    ) {
        // Whole lines are cleaned in another way than those that come in pieces.
        prop_assert_eq!(cleaned(&text), cleaned_by_character(&text));
        let whole = summary(&text, 100, Style::Failures);
        prop_assert!(text.len() <= 100 || !whole.contains('\x08'));
        prop_assert_eq!(whole, run(summarizer(100, Style::Failures), &text, &sizes));
    }
}

#[test]
fn no_cut_falls_inside_a_mask() {
    let text = "error:[REDACTED],".repeat(400);
    for style in [Style::Ends, Style::Failures] {
        for budget in 100..600 {
            let rest = summary(&text, budget, style).replace("[REDACTED]", "");
            assert!(!rest.contains(char::is_uppercase), "{rest}");
        }
    }
}
