//! Sizes at which work that grows with the square of the lines would never finish.

use aioson_summary::{Settings, Style, Summarizer};

#[test]
fn half_a_million_distinct_errors_are_ranked() {
    let word = |number: usize| -> String {
        let letter = |digit: u8| char::from(digit - b'0' + b'a');
        number.to_string().bytes().map(letter).collect()
    };
    let text: String = (0..500_000)
        .map(|number| format!("error: no {}\n", word(number)))
        .collect();
    let budget = text.len() / 2;
    let mut summarizer = Summarizer::new(Settings {
        budget,
        style: Style::Failures,
        plain: false,
    });
    summarizer.push(text.as_bytes(), &mut Vec::new());
    summarizer.finish(&mut Vec::new());
    let summary = summarizer.into_summary(true, || "".into()).text;
    assert!((budget / 2..=budget).contains(&summary.len()));
}
