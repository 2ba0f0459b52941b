//! All the detectors, and the one pass over the text that tells which of them to try where.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::known::KnownValues;
use super::patterns::{BadPattern, Pattern, Patterns};
use super::scan::{Finding, Kind, Scan};
use super::tokens::{self, Verifier};
use super::{MASK, Redactor, context, private_key};
use aioson_text::literals::Literals;
use aioson_text::{byte_at, contains, into_string, starts_ignoring_case};

#[derive(Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct RedactOptions {
    pub secrets: Vec<String>,
    pub patterns: Vec<Pattern>,
    pub allow: Vec<String>,
}

/// The built-in rules, plus what one call adds to them.
#[derive(Default)]
pub struct Rules {
    known: Option<KnownValues>,
    patterns: Patterns,
    allowed: HashSet<Vec<u8>>,
}

impl Rules {
    pub fn new(options: &RedactOptions) -> Result<Self, BadPattern> {
        let patterns = Patterns::compile(&options.patterns)?;
        Ok(Self::with_variables(options, patterns, []))
    }

    /// Also masks the values of those `variables` that hold secrets.
    pub fn with_variables<'a>(
        options: &RedactOptions,
        patterns: Patterns,
        variables: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let allowed: HashSet<_> = options
            .allow
            .iter()
            .map(|value| value.clone().into_bytes())
            .collect();
        Self {
            known: KnownValues::new(&options.secrets, variables, &allowed),
            patterns,
            allowed,
        }
    }

    pub fn redact(self: &Arc<Self>, text: &str) -> String {
        let mut redactor = Redactor::new(Arc::clone(self));
        let mut redacted = Vec::with_capacity(text.len());
        redactor.push(text.as_bytes(), &mut redacted);
        redactor.finish(&mut redacted);
        into_string(redacted)
    }

    /// Where one of the caller's values or patterns has begun, if the text's end may have cut it short.
    pub(super) fn unfinished_start(&self, scan: &Scan) -> Option<usize> {
        let value = self
            .known
            .as_ref()
            .and_then(|known| known.unfinished_start(scan));
        value
            .into_iter()
            .chain(self.patterns.unfinished_start(scan.text))
            .min()
    }

    /// Notes every secret whose evidence is at `start` or later.
    pub(super) fn scan(&self, scan: &mut Scan, start: usize) {
        scan_built_in(scan, start);
        let built_in = scan.findings.len();
        if let Some(known) = &self.known {
            known.scan(scan, start);
        }
        self.patterns.scan(scan, start);

        let text = scan.text;
        let callers = scan.findings.split_off(built_in);
        scan.findings.extend(
            callers
                .into_iter()
                .filter(|finding| !is_a_mask(text, finding)),
        );
        if !self.allowed.is_empty() {
            let allowed = |start: usize, end: usize| self.allowed.contains(&text[start..end]);
            scan.findings.retain(|it| {
                !allowed(it.secret.start, it.secret.end) && !allowed(it.from, it.secret.end)
            });
        }
    }
}

/// Whether a caller's value or pattern matched an earlier mask, with or without its prefix.
fn is_a_mask(text: &[u8], finding: &Finding) -> bool {
    let secret = &text[finding.secret.clone()];
    let around = finding.secret.end.saturating_sub(MASK.len())
        ..text.len().min(finding.secret.start + MASK.len());
    text.get(around)
        .is_some_and(|around| contains(around, MASK))
        || (secret.ends_with(MASK.as_bytes()) && !secret.contains(&b' '))
}

/// A detector, called with the position of the literal that set it off.
pub type Detect = fn(&mut Scan, usize);

enum Trigger {
    Token(Verifier),
    /// The literal counts in any case.
    Context(&'static str, Detect),
    /// The literal counts in any case, where it ends a word.
    Key(&'static str),
    /// The literal counts only as spelt.
    PrivateKey(&'static str, Detect),
}

static TRIGGERS: LazyLock<(Literals, Vec<Trigger>)> = LazyLock::new(|| {
    // In the order in which they are tried at one position: of two prefixes, the longer first.
    let mut tokens: Vec<_> = tokens::verifiers().collect();
    tokens.sort_by_key(|verifier| std::cmp::Reverse(verifier.literal().len()));
    let triggers: Vec<_> = (tokens.into_iter().map(Trigger::Token))
        .chain(
            private_key::TRIGGERS
                .iter()
                .map(|&(literal, detect)| Trigger::PrivateKey(literal, detect)),
        )
        .chain(context::STEMS.iter().map(|stem| Trigger::Key(stem)))
        .chain(context::triggers().map(|(literal, detect)| Trigger::Context(literal, detect)))
        .collect();
    let literals = triggers.iter().map(|trigger| match trigger {
        Trigger::Token(verifier) => verifier.literal().as_bytes(),
        Trigger::Key(literal) | Trigger::Context(literal, _) | Trigger::PrivateKey(literal, _) => {
            literal.as_bytes()
        }
    });
    (Literals::new(&literals.collect::<Vec<_>>()), triggers)
});

/// Evidence this close to the end of a secret may announce another one after it.
const SPILL: usize = 48;

/// Not looking inside a secret again is what keeps the time linear.
fn is_settled_by(last: &Finding, position: usize, trigger: &Trigger) -> bool {
    if last.kind == Kind::Token {
        return last.from < position && position < last.secret.end;
    }
    // A value may turn out to be a token, whose prefix stays, or the start of a key block.
    let may_refine = position == last.secret.start
        && matches!(trigger, Trigger::Token(_) | Trigger::PrivateKey(..));
    last.secret.start <= position && position + SPILL < last.secret.end && !may_refine
}

pub(super) fn scan_built_in(scan: &mut Scan, start: usize) {
    let (literals, triggers) = &*TRIGGERS;
    let text = scan.text;
    for (position, index) in literals.candidates(&text[start..]) {
        let position = start + position;
        let last = scan.findings.last();
        if last.is_some_and(|last| is_settled_by(last, position, &triggers[index])) {
            continue;
        }
        let rest = &text[position..];
        match &triggers[index] {
            Trigger::Token(_)
                if last.is_some_and(|last| last.kind == Kind::Token && last.from == position) => {}
            Trigger::Token(verifier) => verifier.verify(scan, position),
            Trigger::Key(stem) if ends_word(rest, stem) => context::at_key(scan, position),
            Trigger::Context(literal, detect) if starts_ignoring_case(rest, literal) => {
                detect(scan, position)
            }
            Trigger::PrivateKey(literal, detect) if rest.starts_with(literal.as_bytes()) => {
                detect(scan, position)
            }
            _ => {}
        }
    }
    memchr::memchr_iter(b'@', &text[start..])
        .for_each(|at| context::credentials_before_host(scan, start + at));
}

/// Whether `text` starts with `stem`, and a word ends there: `passOld` and `PASS=`, but not `passed`.
fn ends_word(text: &[u8], stem: &str) -> bool {
    let (last, next) = (byte_at(text, stem.len() - 1), byte_at(text, stem.len()));
    let goes_on = last.is_ascii_alphabetic() && next.is_ascii_lowercase()
        || last.is_ascii_uppercase() && next.is_ascii_uppercase();
    !goes_on && starts_ignoring_case(text, stem)
}
