use std::collections::HashSet;
use std::sync::Arc;

use super::rules::*;
use crate::Redactor;

fn all_rules() -> impl Iterator<Item = &'static Rule> {
    [
        TOO_LITTLE,
        STAND_INS,
        KEYLESS,
        LOOKALIKES,
        EVIDENCE,
        &[NO_EVIDENCE],
    ]
    .into_iter()
    .flatten()
}

#[test]
fn each_rule_decides_its_examples() {
    let random = ["k7Qm", "2xVb", "9RtL", "w4Zp", "H6ns"].concat();
    let hex = "9f86d081".repeat(4);
    let mut faults = Vec::new();
    for rule in all_rules() {
        assert!(!rule.examples.is_empty(), "{} has no example", rule.name);
        for example in rule.examples {
            let text = example
                .replace("{random}", &random)
                .replace("{hex}", &hex)
                .replace("{long}", &"Aé€".repeat(100));
            let mut redactor = Redactor::new(Arc::default()).explaining();
            let mut redacted = Vec::new();
            redactor.push(text.as_bytes(), &mut redacted);
            redactor.finish(&mut redacted);
            let deciders: Vec<_> = redactor.take_decisions().iter().map(|it| it.rule).collect();
            let is_unchanged = redacted == text.as_bytes();
            if !deciders.contains(&rule.name) || is_unchanged != (rule.verdict != Verdict::Mask) {
                faults.push(format!(
                    "{}: {example:?} was decided by {deciders:?}",
                    rule.name
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_two_rules_share_a_name() {
    let mut names = HashSet::new();
    for rule in all_rules() {
        assert!(names.insert(rule.name), "{}", rule.name);
    }
}
