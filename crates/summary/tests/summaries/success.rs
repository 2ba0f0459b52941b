//! What `Style::Auto` makes of a command that succeeded.

use aioson_summary::Style;

use crate::support::{BUDGET, assert_has, lines, markers, passes, summary, word};

#[test]
fn a_failure_behind_a_pipe_is_kept() {
    for failure in [
        "not ok 7 - rounds the total",
        "Tests: 1 failed, 70 passed",
        "src/cart.c:21:9: error: expected ‘;’",
        "./cart.go:12:5: total declared and not used",
        "TypeError: total is null",
        "make: *** [Makefile:3: all] Error 2",
    ] {
        let steps = lines(900, |number| format!("step {number}"));
        let text = format!("{steps}{failure}\n{steps}");
        assert_has(&summary(&text, BUDGET, Style::Auto), &[failure]);
    }
}

#[test]
fn a_report_may_follow_a_listing() {
    let listing = lines(900, |number| format!("let {} = 1;", word(number)));
    let text = format!("{listing}FAIL rounds the total\n{}", passes(900));
    assert_has(&summary(&text, BUDGET, Style::Auto), &["FAIL rounds"]);
}

#[test]
fn text_that_only_speaks_of_errors_is_cut_once() {
    let python = |name: &str| {
        format!(
            "def {name}():\n    \"\"\"Raises:\n        ValueError: if it is empty\n    \"\"\"\n    try:\n        total = {name}_sum()\n    except KeyError:\n        print('FAILED: 2 errors')"
        )
    };
    type Item<'a> = &'a dyn Fn(&str) -> String;
    let kinds: [(&str, Item); 5] = [
        ("", &python),
        ("", &|name| {
            format!("if (!{name}) {{\n  goto fail;\n}}\nfail:\n  error: {name},")
        }),
        ("--- a/run.log\n+++ b/run.log\n", &|name| {
            format!("@@ -1 +1 @@\n FAIL {name}\n-error: {name}")
        }),
        ("", &|name| {
            format!("logs/run.txt:12:FAIL {name}\nlogs/run.txt-13-error: {name}")
        }),
        ("", &|name| {
            format!("src/{name}.py:7:    ValueError: if it is empty")
        }),
    ];
    for (start, item) in kinds {
        let text = start.to_owned() + &lines(400, |number| item(&word(number)));
        let summary = summary(&text, BUDGET, Style::Auto);
        assert_eq!(markers(&summary), 1, "{summary}");
    }
}

#[test]
fn errors_that_passing_tests_log_are_no_verdict() {
    let text = format!(
        "{0}ERROR no route to the mirror\n{0}1800 passed\n",
        passes(900)
    );
    assert_eq!(
        summary(&text, BUDGET, Style::Auto),
        summary(&text, BUDGET, Style::Ends)
    );
}
