//! One scan of the text that a stream holds, and the writing of a part of it with its masks.

use std::ops::Range;

use aioson_text::{MASK, contains};

use crate::context::{ContextScan, LaterLines};
use crate::explain::Explainer;
use crate::known::Learned;
use crate::rows;
use crate::rules::Rules;
use crate::scan::{Finding, Scan};
use crate::shape::is_generated;
use crate::visible::Visible;

/// What a stream keeps of the text that it has released. It sees each byte once, in order, so it does
/// not depend on how the stream was chunked.
#[derive(Clone, Default)]
pub struct Memory {
    later_lines: LaterLines,
    pub learned: Learned,
    pub explainer: Option<Explainer>,
}

/// Its methods take and give positions in the raw bytes.
pub struct Window<'a> {
    rules: &'a Rules,
    visible: &'a Visible<'a>,
    /// How many bytes at the start are released already.
    context: usize,
    reading: ContextScan<'a>,
    /// Secrets inside escape sequences, such as hyperlinks.
    in_payloads: Vec<Finding>,
}

impl<'a> Window<'a> {
    pub fn scan(
        rules: &'a Rules,
        visible: &'a Visible<'a>,
        context: usize,
        complete: bool,
        memory: &Memory,
    ) -> Self {
        let mut reading = ContextScan::new(Scan::new(&visible.text, &visible.escapes, complete));
        reading.scan.notes = memory.explainer.as_ref().map(|_| Vec::new());
        rules.scan(&mut reading, visible.visible_before(context));
        // The line that tells what rows of base64 were may be yet to come.
        let rows = rows::start_before(&visible.text, visible.text.len());
        if rows < visible.text.len() && !complete {
            reading.scan.hold_back(rows);
        }
        let mut in_payloads = Vec::new();
        for payload in visible.payloads.iter().filter(|it| it.start >= context) {
            let mut inner = ContextScan::new(Scan::new(&visible.raw[payload.clone()], &[], true));
            rules.scan(&mut inner, 0);
            in_payloads.extend(inner.scan.findings.into_iter().map(|finding| Finding {
                from: payload.start + finding.from,
                secret: payload.start + finding.secret.start..payload.start + finding.secret.end,
                ..finding
            }));
        }
        Self {
            rules,
            visible,
            context,
            reading,
            in_payloads,
        }
    }

    /// Where the earliest evidence starts that needs the lines to come.
    pub fn undecided(&self) -> Option<usize> {
        Some(self.visible.raw_start(self.reading.scan.undecided?))
    }

    /// The lines that were read as one.
    pub fn units(&self) -> impl Iterator<Item = Range<usize>> {
        let units = self
            .reading
            .scan
            .units
            .iter()
            .filter(|unit| unit.start < unit.end);
        units.map(|unit| self.visible.raw_range(unit))
    }

    /// What was found with no help from earlier lines.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        let in_text = self.reading.scan.findings.iter().map(|finding| Finding {
            from: self.visible.raw_start(finding.from),
            secret: self.visible.raw_range(&finding.secret),
            ..finding.clone()
        });
        in_text.chain(self.in_payloads.iter().cloned())
    }

    /// All the findings up to `end`, with those that take `memory`, which learns from that text in turn.
    pub fn conclude(mut self, end: usize, memory: &mut Memory) -> Vec<Finding> {
        let part = self.visible.visible_before(self.context)..self.visible.visible_before(end);
        memory.later_lines.read(&mut self.reading, part.clone());
        let scan = &mut self.reading.scan;
        self.rules.drop_allowed(scan);
        memory.learned.apply(scan, part.clone());
        if let Some(explainer) = &mut memory.explainer {
            explainer.add(scan, part, |key| shown(key, self.rules, &memory.learned));
        }
        self.findings().collect()
    }
}

/// What stands where a key would may be a secret itself, like the user in a URL.
fn shown(key: &[u8], rules: &Rules, learned: &Learned) -> String {
    let mut reading = ContextScan::new(Scan::new(key, &[], true));
    rules.scan(&mut reading, 0);
    let is_learned = learned
        .values()
        .iter()
        .any(|known| contains(key, &known.value));
    if is_learned || is_generated(key) || !reading.scan.findings.is_empty() {
        return MASK.to_owned();
    }
    String::from_utf8_lossy(key).into_owned()
}
