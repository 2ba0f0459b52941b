//! Writes text with its secrets masked.

use std::collections::BTreeMap;
use std::ops::Range;

use aioson_text::MASK;

use crate::rule_id::RuleId;
use crate::scan::{Finding, Kind};

/// How many masks each rule made.
pub type Counts = BTreeMap<&'static str, u64>;

/// Writes `part` of `text` with one mask for each group of findings that touch.
pub fn write_masked(
    text: &[u8],
    part: Range<usize>,
    mut findings: Vec<Finding>,
    counts: &mut Counts,
    out: &mut Vec<u8>,
) {
    spare_prefixes(&mut findings);
    findings.retain(|finding| finding.secret.start < part.end && finding.secret.end > part.start);
    findings.sort_by_key(|finding| (finding.secret.start, finding.kind != Kind::Token));
    let mut masked_to = None;
    for Finding {
        rule, secret, kind, ..
    } in findings
    {
        if masked_to.is_none_or(|end| secret.start > end) {
            let quote = match kind {
                Kind::Number { quote } => quote,
                _ => "",
            };
            out.extend_from_slice(
                &text[masked_to.unwrap_or(part.start)..secret.start.max(part.start)],
            );
            for piece in [quote, MASK, quote] {
                out.extend_from_slice(piece.as_bytes());
            }
            *counts.entry(rule.as_str()).or_default() += 1;
        }
        masked_to = masked_to.max(Some(secret.end.min(part.end)));
    }
    out.extend_from_slice(&text[masked_to.unwrap_or(part.start)..part.end]);
}

/// A value that starts with a token keeps the token's public prefix.
fn spare_prefixes(findings: &mut [Finding]) {
    let tokens = findings
        .iter()
        .filter(|finding| finding.kind == Kind::Token);
    let mut prefixes: Vec<_> = tokens.map(|token| token.from..token.secret.start).collect();
    prefixes.sort_unstable_by_key(|prefix| prefix.start);
    for value in findings
        .iter_mut()
        .filter(|finding| finding.kind == Kind::Value)
    {
        if let Ok(index) = prefixes.binary_search_by_key(&value.secret.start, |prefix| prefix.start)
            && prefixes[index].end < value.secret.end
        {
            value.secret.start = prefixes[index].end;
        }
    }
}

/// For masks that were made after the rules had run.
pub fn count_known_values(counts: &mut Counts, masks: u64) {
    if masks > 0 {
        *counts.entry(RuleId::KnownValue.as_str()).or_default() += masks;
    }
}
