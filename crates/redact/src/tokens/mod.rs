//! Tokens that their provider's format gives away. The formats are data, in one file per family.

#[macro_use]
mod bodies;

mod ai;
mod clouds;
mod format;
mod generic;
mod hosting;
mod identity;
mod made_up;
mod messaging;
mod monitoring;
mod payments;
mod registries;
mod source_hosts;
#[cfg(test)]
mod tests;
mod work_tools;

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aioson_text::{byte_at, byte_before, starts_with_any};
use regex::bytes::{Regex, RegexBuilder};

use super::rule_id::RuleId;
use super::scan::{Kind, Scan};
use super::shape::{has_both_cases, is_base64, is_generated, randomness};
use format::{Family, Format};
use made_up::is_made_up;

pub const FAMILIES: &[Family] = &[
    source_hosts::FAMILY,
    clouds::FAMILY,
    ai::FAMILY,
    registries::FAMILY,
    messaging::FAMILY,
    payments::FAMILY,
    hosting::FAMILY,
    monitoring::FAMILY,
    identity::FAMILY,
    work_tools::FAMILY,
    generic::FAMILY,
];

/// One literal of one rule. Its patterns compile when it is first met, to keep start-up short.
pub struct Verifier {
    rule: &'static Format,
    literal: &'static str,
    compiled: OnceLock<Option<(Regex, Option<Regex>)>>,
}

fn verifiers() -> impl Iterator<Item = Verifier> {
    let rules = FAMILIES.iter().flat_map(|family| family.rules);
    rules.flat_map(|rule| {
        rule.literals.iter().map(move |literal| Verifier {
            rule,
            literal,
            compiled: OnceLock::new(),
        })
    })
}

pub fn searched_for() -> impl Iterator<Item = Verifier> {
    verifiers().filter(|verifier| verifier.literal.len() > SHORT_LITERAL)
}

/// Tries the short literals on the letters and digits that a long run ends with.
pub fn at_run(scan: &mut Scan, run: Range<usize>) {
    static SHORT: LazyLock<Vec<Verifier>> = LazyLock::new(|| {
        verifiers()
            .filter(|it| it.literal.len() <= SHORT_LITERAL)
            .collect()
    });

    let last_sign = memchr::memrchr3(b'+', b'/', b'=', &scan.text[run.clone()]);
    let mut start = run.start + last_sign.map_or(0, |sign| sign + 1);
    // The `n` of an escaped line end is no part of it.
    start += usize::from(byte_before(scan.text, start) == b'\\' && start < run.end);
    let goes_on = b".-".contains(&byte_at(scan.text, run.end));
    for verifier in SHORT.iter() {
        match verifier.rule.lead {
            None => verifier.verify(scan, start.saturating_sub(SHORT_LITERAL)),
            // With no prefix, it is the later parts that tell a token from any other run.
            Some(_) if goes_on => verifier.verify(scan, start),
            Some(_) => {}
        }
    }
}

const SHORT_LITERAL: usize = 2;
/// A body must match within this many bytes, which bounds the cost of a near miss.
const JUDGED: usize = 1024;
const LONGEST_LEAD: usize = 128;
/// A longer body is no identifier or placeholder, whatever it reads like.
const LONGEST_NAME: usize = 256;
/// A token that follows a word with no space, as in `usingglpat-…`, needs this much of each part.
const SHORTEST_GLUED_PREFIX: usize = 5;
const SHORTEST_GLUED_BODY: usize = 30;
/// Base64 spells a literal of up to this length by chance. That is taken to have happened when the
/// bytes before it are this random.
const LONGEST_BY_CHANCE: usize = 5;
const SEEN_BEFORE: usize = 32;
const RANDOM_BEFORE: f32 = 12.0;

impl Verifier {
    pub fn literal(&self) -> &'static str {
        self.literal
    }

    #[inline]
    pub fn verify(&self, scan: &mut Scan, position: usize) {
        if starts_with_any(&scan.text[position..], &[self.literal]) {
            self.read_token(scan, position);
        }
    }

    fn read_token(&self, scan: &mut Scan, position: usize) {
        let text = scan.text;
        let glued = self.rule.lead.is_none() && !scan.starts_word(position);
        let is_distinctive =
            self.literal.len() >= SHORTEST_GLUED_PREFIX || self.literal.starts_with("gh");
        if glued && !(is_distinctive && self.literal.ends_with(['_', '-'])) {
            return;
        }
        let Some((body, lead)) = self.compiled.get_or_init(|| self.compile()) else {
            return;
        };
        let after = position + self.literal.len();
        let (from, secret) = if self.rule.lead.is_none() {
            let public = self.rule.kept.unwrap_or(self.literal.len());
            (position, position + public)
        } else {
            let Some(start) = lead_start(scan, lead.as_ref(), position) else {
                return;
            };
            (start, start)
        };
        let end_within = |limit: usize| {
            body.find(&text[position..limit])
                .map(|it| position + it.end())
        };
        let Some(end) = end_within(text.len().min(after + JUDGED)) else {
            return;
        };
        if (glued || !self.rule.unconditional) && self.is_chance(scan, from) {
            return;
        }
        let judged = &text[after..end];
        // A word may happen to end in the prefix, as `highp_vec3` does.
        if glued && (judged.len() < SHORTEST_GLUED_BODY || !is_generated(judged)) {
            return;
        }
        if !self.rule.unconditional
            && judged.len() <= LONGEST_NAME
            && is_made_up(&text[secret..end])
        {
            return;
        }
        let end = if judged.len() < JUDGED / 2 {
            end
        } else {
            end_within(text.len()).unwrap_or(end)
        };
        scan.found(RuleId::Token(self.rule.id), Kind::Token, from, secret..end);
    }

    /// Whether the token would start in the middle of base64, which spells any short literal now and then.
    fn is_chance(&self, scan: &Scan, start: usize) -> bool {
        if self.literal.len() > LONGEST_BY_CHANCE || scan.follows_escape(start) {
            return false;
        }
        let alphabets: [fn(u8) -> bool; 2] = [is_base64, |byte| {
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
        }];
        alphabets
            .into_iter()
            .filter(|&has| self.literal.bytes().all(has))
            .any(|has| {
                let length = scan.text[..start]
                    .iter()
                    .rev()
                    .take(SEEN_BEFORE)
                    .take_while(|&&byte| has(byte))
                    .count();
                let before = &scan.text[start - length..start];
                has_both_cases(before) && randomness(before) >= RANDOM_BEFORE
            })
    }

    /// The tests compile every rule, so this fails for none.
    fn compile(&self) -> Option<(Regex, Option<Regex>)> {
        let ascii = |pattern: String| RegexBuilder::new(&pattern).unicode(false).build();
        let lead = self
            .rule
            .lead
            .filter(|lead| !lead.is_empty())
            .map(|lead| ascii(format!("(?:{lead})$")))
            .transpose()
            .ok()?;
        Some((
            ascii(format!(
                "^{}(?:{})",
                regex::escape(self.literal),
                self.rule.body
            ))
            .ok()?,
            lead,
        ))
    }
}

/// Where the token starts whose mark is at `position`.
fn lead_start(scan: &Scan, lead: Option<&Regex>, position: usize) -> Option<usize> {
    let reach = position.saturating_sub(LONGEST_LEAD);
    let start = match lead {
        Some(lead) => reach + lead.find(&scan.text[reach..position])?.start(),
        None => position,
    };
    // An escape just before the token is no part of it.
    let escape = match (&scan.text[..start], &scan.text[start..position]) {
        ([.., b'\\'], [b'n' | b'r' | b't' | b'b' | b'f', ..]) => 1,
        ([.., b'\\'], [b'u', _, _, _, _, ..]) => 5,
        ([.., b'%'], [b'2' | b'3', _, ..]) => 2,
        _ => 0,
    };
    scan.starts_word(start).then_some(start + escape)
}
