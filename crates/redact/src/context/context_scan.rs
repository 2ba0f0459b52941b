//! Where readers hand in what they find.

use std::ops::Range;

use aioson_text::{ends_ignoring_case, next_line};

use super::awaited::{Awaited, Expectation};
use super::candidate::{Cue, Layout, Value};
use super::judge::{Features, Verdict, is_sure, judge};
use super::key::RecentKeys;
use crate::scan::{Finding, Kind, Scan};

/// A reader, called with the position of the literal that set it off.
pub type Read = fn(&mut ContextScan, usize);

pub struct ContextScan<'a> {
    pub scan: Scan<'a>,
    /// Whether the text is known to be a program's settings.
    pub is_settings: bool,
    /// Each with the position of the cue that raised it.
    pub(super) expectations: Vec<(usize, Expectation)>,
    pub(super) keys: RecentKeys<'a>,
    /// Where the last key that was read ends. Several stems may lie in one.
    pub(super) key_end: usize,
    /// Where the last cookie that was read ends. Its name or value may spell `cookie` again.
    pub(super) cookies_end: usize,
}

impl<'a> ContextScan<'a> {
    pub fn new(scan: Scan<'a>) -> Self {
        Self {
            scan,
            is_settings: false,
            expectations: Vec::new(),
            keys: RecentKeys::new(),
            key_end: 0,
            cookies_end: 0,
        }
    }

    pub fn text(&self) -> &'a [u8] {
        self.scan.text
    }

    /// Has the value judged, and says whether it was masked.
    pub(super) fn offer(&mut self, cue: &Cue, layout: Layout, value: Value) -> bool {
        self.offer_start(cue, layout, value.clone(), || value.range)
    }

    /// Like `offer`, for a value that was read only in part. `whole` reads the rest, if it is a secret.
    pub(super) fn offer_start(
        &mut self,
        cue: &Cue,
        layout: Layout,
        value: Value,
        whole: impl FnOnce() -> Range<usize>,
    ) -> bool {
        if value.range.is_empty() {
            return false;
        }
        let text = self.text();
        let features = Features::of(text, cue, layout, &value);
        let rule = judge(&features);
        // `A challenge password` is a label even there.
        let is_a_label =
            || features.mentions_a_secret() && text[value.range.start].is_ascii_uppercase();
        let is_masked = match rule.verdict {
            Verdict::Spare => false,
            Verdict::MaskInSettings => self.is_settings && !is_a_label(),
            Verdict::Mask => true,
        };
        self.scan
            .note(cue.name, rule.name, is_masked, value.range.start);
        if is_masked {
            self.scan.add(Finding {
                known: None,
                rule: layout.rule_id(),
                from: cue.start,
                kind: kind_of_mask(text, cue, layout, &value),
                secret: whole(),
                is_sure: is_sure(&features, self.is_settings),
            });
        }
        is_masked
    }

    pub(super) fn expect(&mut self, cue: &Cue, awaited: Awaited) {
        let expectation = Expectation::new(cue, awaited);
        self.expectations.push((cue.start, expectation));
    }

    /// The line that starts at `start`, without its end.
    pub(super) fn line_from(&self, start: usize) -> Range<usize> {
        let line = &self.text()[start..next_line(self.text(), start)];
        start..start + line.trim_ascii_end().len()
    }
}

fn kind_of_mask(text: &[u8], cue: &Cue, layout: Layout, value: &Value) -> Kind {
    /// After these keys a token goes with its prefix, as aioson expects.
    const TAKE_ALL: [&str; 4] = ["password", "passwd", "secret", "api_key"];
    /// A quote in a document, in a string of one, and in a string of that.
    const QUOTES: [&str; 3] = [r#"""#, r#"\""#, r#"\\\""#];

    let is_json_number =
        cue.quoted && !value.quoted && matches!(text[value.range.start], b'-' | b'0'..=b'9');
    if is_json_number && layout == Layout::Colon {
        let after_name = &text[cue.start + cue.name.len()..];
        let depth = after_name.iter().take_while(|&&byte| byte == b'\\').count();
        let quote = QUOTES[depth.min(QUOTES.len() - 1)];
        return Kind::Number { quote };
    }
    let is_header = matches!(
        layout,
        Layout::Bearer | Layout::Basic | Layout::Authorization
    );
    let takes_all = || TAKE_ALL.iter().any(|key| ends_ignoring_case(cue.name, key));
    if is_header || (layout.is_assignment() && takes_all()) {
        Kind::Whole
    } else {
        Kind::Value
    }
}
