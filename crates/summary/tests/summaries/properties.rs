//! What holds for every summary.

use aioson_summary::Style;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::cleaning::{cleaned, cleaned_by_character};
use crate::support::{assert_drawn_from, lines, numbered, run, summarizer, summary};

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
        text in "([ab1é©\u{85} |/\r\n\x08\x1b]|[a\n]{0,40}|\r\n|\x1b\\[(2K|K|31m|A|3A|B|G|J|5C)){0,400}",
        sizes in prop::collection::vec(1..20usize, 1..6),
    ) {
        // Whole lines are cleaned in another way than those that come in pieces.
        prop_assert_eq!(cleaned(&text), cleaned_by_character(&text));
        let whole = summary(&text, 100, Style::Failures);
        prop_assert!(text.len() <= 100 || !whole.contains('\x08'));
        prop_assert_eq!(whole, run(summarizer(100, Style::Failures), &text, &sizes));
    }

    #[test]
    fn a_cr_among_words_loses_no_text(text in "([a-z]{3,9}[0-9]?[ ,\t]?\r?\n?){0,60}") {
        prop_assert_eq!(cleaned(&text).replace('␍', "\r"), text);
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

#[test]
fn a_copy_that_follows_each_push_is_the_cleaned_text() {
    let frame = |number| format!("\x1b[2A\x1b[Jdone {number}\nweb: {number}%\ndb: {number}%\n");
    let text = format!(
        "web: 0%\ndb: 0%\n{}",
        (1..=70_000).map(frame).collect::<String>()
    );
    let expected = lines(70_000, |number| format!("done {}", number + 1));
    let expected = format!("{expected}web: 70000%\ndb: 70000%\n");
    for size in [7, 4096, 100_000] {
        let (mut summarizer, mut copy) = (summarizer(100, Style::Failures), Vec::<u8>::new());
        for chunk in text.as_bytes().chunks(size) {
            summarizer.push(chunk);
            copy.truncate(copy.len() - summarizer.taken_back());
            copy.extend(summarizer.newly_cleaned());
        }
        assert!(copy == expected.as_bytes());
        assert_drawn_from(&run(summarizer, "", &[1]), &expected, None);
    }
}
