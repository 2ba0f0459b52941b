//! Writes text with its secrets masked.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use aioson_text::mask::{MASK, MASK_START, mask_around};
use aioson_text::{contains, line_before};

use crate::known::Origin;
use crate::names::{LONGEST_RESTORED, Names, Provenance};
use crate::rule_id::RuleId;
use crate::scan::{Finding, Kind};
use crate::visible::Visible;

/// How far before a value its key is looked for.
const KEY_REACH: usize = 200;

/// How many masks each rule made.
pub type Counts = BTreeMap<&'static str, u64>;

/// The middle of a long secret, which the stream has dropped from its text. A name needs it.
#[derive(Clone)]
pub struct Dropped {
    /// Where in the text it was.
    pub position: usize,
    /// `None` once it is too long to be put back.
    pub bytes: Option<Vec<u8>>,
}

impl Dropped {
    /// For when `middle` is about to be dropped from `text`. It takes in what was dropped `earlier`.
    pub fn of(text: &[u8], middle: Range<usize>, earlier: Option<Self>) -> Self {
        let bytes = match earlier {
            Some(earlier) => earlier.put_into(text, middle.clone()),
            None => Some(text[middle.clone()].to_vec()),
        };
        Self {
            position: middle.start,
            bytes: bytes.filter(|bytes| bytes.len() <= LONGEST_RESTORED),
        }
    }

    /// `part` of the text as it was. `None` if that can no longer be had.
    fn put_into(&self, text: &[u8], part: Range<usize>) -> Option<Vec<u8>> {
        let (before, after) = (
            text.get(part.start..self.position)?,
            text.get(self.position..part.end)?,
        );
        Some([before, self.bytes.as_ref()?, after].concat())
    }
}

pub struct MaskWriter<'a> {
    pub text: &'a [u8],
    /// `None` for plain masks.
    pub names: Option<&'a Names>,
    pub dropped: Option<&'a Dropped>,
}

impl MaskWriter<'_> {
    /// Writes `part` of the text with one mask for each group of findings that touch.
    pub fn write(
        &self,
        part: Range<usize>,
        mut findings: Vec<Finding>,
        counts: &mut Counts,
        out: &mut Vec<u8>,
    ) {
        let text = self.text;
        spare_prefixes(&mut findings);
        for Finding { secret, .. } in &mut findings {
            // The name of an earlier mask can look like a password, as in `https://[REDACTED:k7f2qa]@host`.
            let start = mask_around(text, secret.start).map_or(secret.start, |mask| mask.end);
            let end = mask_around(text, secret.end).map_or(secret.end, |mask| mask.start);
            *secret = start.max(part.start)..end.min(part.end);
        }
        findings.retain(|finding| !finding.secret.is_empty());
        findings.sort_by_key(|finding| (finding.secret.start, finding.kind != Kind::Token));

        let (mut copied, mut rest) = (part.start, &findings[..]);
        while let [first, ..] = rest {
            let mut secret = first.secret.clone();
            let touching = rest.iter().take_while(|next| {
                let touches = next.secret.start <= secret.end;
                secret.end = secret.end.max(if touches { next.secret.end } else { 0 });
                touches
            });
            let (group, others) = rest.split_at(touching.count());
            let quote = match first.kind {
                // A named mask is written back, and its value must still be a number then.
                Kind::Number { quote } if self.names.is_none() => quote.as_bytes(),
                _ => b"",
            };
            out.extend_from_slice(&text[copied..secret.start]);
            out.extend_from_slice(quote);
            self.write_mask(secret.clone(), group, out);
            out.extend_from_slice(quote);
            *counts.entry(first.rule.as_str()).or_default() += 1;
            (copied, rest) = (secret.end, others);
        }
        out.extend_from_slice(&text[copied..part.end]);
    }

    fn write_mask(&self, secret: Range<usize>, group: &[Finding], out: &mut Vec<u8>) {
        let Some(names) = self.names else {
            return out.extend_from_slice(MASK.as_bytes());
        };
        let at_hand = Cow::Borrowed(&self.text[secret.clone()]);
        let whole = match self
            .dropped
            .filter(|dropped| secret.contains(&dropped.position))
        {
            Some(dropped) => dropped.put_into(self.text, secret.clone()).map(Cow::Owned),
            None => Some(at_hand.clone()),
        };
        // `grep --color` may have coloured a part of it.
        let value = Visible::of(whole.as_ref().unwrap_or(&at_hand)).text;
        let provenance = self.provenance(&value, secret.start, group);
        write_named(names.name(&value, whole.is_some(), provenance), out);
    }

    fn provenance(&self, value: &[u8], start: usize, group: &[Finding]) -> Provenance {
        let known = group.iter().filter_map(|finding| finding.known.as_ref());
        // A token's public prefix is not in its mask.
        let is_whole = |known: &str| {
            let before = known
                .trim_end_matches(['\r', '\n'])
                .as_bytes()
                .strip_suffix(value);
            before.is_some_and(|prefix| self.text[..start].ends_with(prefix))
        };
        let known =
            known.min_by_key(|known| (known.origin == Origin::Output, !is_whole(&known.value)));
        let is_beside_key = match known.map(|known| &known.origin) {
            Some(Origin::Variable(key) | Origin::File { key, .. }) if !key.is_empty() => {
                contains(line_before(self.text, start, KEY_REACH), key)
            }
            _ => false,
        };
        Provenance {
            is_whole: known.is_some_and(|known| is_whole(&known.value)),
            known: known.cloned(),
            is_beside_key,
        }
    }
}

/// The mask for a text that is known to be a secret and nothing else.
pub fn write_mask_for(value: &[u8], names: Option<&Names>, out: &mut Vec<u8>) {
    let writer = MaskWriter {
        text: value,
        names,
        dropped: None,
    };
    writer.write_mask(0..value.len(), &[], out);
}

fn write_named(name: impl AsRef<[u8]>, out: &mut Vec<u8>) {
    for piece in [MASK_START.as_bytes(), b":", name.as_ref(), b"]"] {
        out.extend_from_slice(piece);
    }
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
