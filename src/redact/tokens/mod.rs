//! Tokens that their provider's format gives away. The formats are data, in one file per family.

mod clouds;
mod source_hosts;

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::scan::{Kind, Scan};
use super::shape::{is_number, is_wordy};

pub const FAMILIES: &[Family] = &[source_hosts::FAMILY, clouds::FAMILY];

pub struct Family {
    #[cfg_attr(not(test), expect(dead_code, reason = "names the family in the docs, which a test checks"))]
    pub name: &'static str,
    pub rules: &'static [Rule],
}

pub struct Rule {
    pub id: &'static str,
    /// What a token starts with, and keeps. With `lead`, a mark somewhere inside it. Three bytes or more.
    pub literals: &'static [&'static str],
    /// For a token with no public prefix: a pattern for what comes before the mark. It is masked whole.
    pub lead: Option<&'static str>,
    /// A pattern for what follows the literal, in ASCII. Its lengths are minimums, so it has an open end.
    pub body: &'static str,
    /// Masked even if the body reads as words or as `xxxx`.
    pub unconditional: bool,
    /// Templates for whole tokens: `{a36}` is 36 letters and digits. The tests list the other classes.
    #[cfg_attr(not(test), expect(dead_code, reason = "read by the tests"))]
    pub examples: &'static [&'static str],
}

impl Rule {
    const fn prefixed(
        id: &'static str,
        prefixes: &'static [&'static str],
        body: &'static str,
        examples: &'static [&'static str],
    ) -> Self {
        Self { id, literals: prefixes, lead: None, body, unconditional: false, examples }
    }

    const fn unconditional(self) -> Self {
        Self { unconditional: true, ..self }
    }
}

/// One literal of one rule. Its patterns compile when it is first met, to keep start-up short.
pub struct Verifier {
    rule: &'static Rule,
    literal: &'static str,
    compiled: OnceLock<Option<(Regex, Option<Regex>)>>,
}

pub fn verifiers() -> impl Iterator<Item = Verifier> {
    let rules = FAMILIES.iter().flat_map(|family| family.rules);
    rules.flat_map(|rule| {
        rule.literals.iter().map(move |literal| Verifier { rule, literal, compiled: OnceLock::new() })
    })
}

/// A body must match within this many bytes, which bounds the cost of a near miss.
const PROOF: usize = 1024;
const LONGEST_LEAD: usize = 128;

impl Verifier {
    pub fn literal(&self) -> &'static str {
        self.literal
    }

    pub fn verify(&self, scan: &mut Scan, position: usize) {
        let text = scan.text;
        if !text[position..].starts_with(self.literal.as_bytes()) {
            return;
        }
        let glued = self.rule.lead.is_none() && !scan.starts_word(position);
        if glued && !(self.literal.len() >= 4 && self.literal.ends_with(['_', '-'])) {
            return;
        }
        let Some((body, lead)) = self.compiled.get_or_init(|| self.compile()) else { return };
        let after = position + self.literal.len();
        let Some(proof) = body.find(&text[after..text.len().min(after + PROOF)]) else { return };
        // A word may happen to end in the prefix, as `highp_vec3` does.
        if (glued && proof.len() < 30) || (!self.rule.unconditional && is_made_up(proof.as_bytes())) {
            return;
        }
        let length = if proof.len() < PROOF / 2 {
            proof.len()
        } else {
            body.find(&text[after..]).map_or(0, |it| it.len())
        };
        let Some(lead) = lead else {
            return scan.found(self.rule.id, Kind::Token, position, after..after + length);
        };
        let reach = position.saturating_sub(LONGEST_LEAD);
        if let Some(start) = lead.find(&text[reach..position]).map(|lead| reach + lead.start())
            && scan.starts_word(start)
        {
            scan.found(self.rule.id, Kind::Token, start, start..after + length);
        }
    }

    /// The tests compile every rule, so this fails for none.
    fn compile(&self) -> Option<(Regex, Option<Regex>)> {
        let ascii = |pattern: String| RegexBuilder::new(&pattern).unicode(false).build();
        let lead = self.rule.lead.map(|lead| ascii(format!("(?:{lead})$"))).transpose().ok()?;
        Some((ascii(format!("^(?:{})", self.rule.body)).ok()?, lead))
    }
}

/// `xxxxxxxx`, or words such as `your-token-goes-here` and `config_user_agent`.
fn is_made_up(body: &[u8]) -> bool {
    let pieces = || body.split(|byte| b"_-./".contains(byte));
    let is_word =
        |piece: &[u8]| (piece.len() <= 16 && is_wordy(piece)) || (piece.len() <= 4 && is_number(piece));
    body.iter().all(|byte| b"xX_-./".contains(byte)) || (pieces().count() > 1 && pieces().all(is_word))
}
