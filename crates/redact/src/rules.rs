//! All the detectors: the built-in ones, and what a caller adds.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use aioson_text::classes::{Class, ClassMap};
use aioson_text::mask::{LONGEST_MASK, mask_length};
use serde::Deserialize;

use crate::context::ContextScan;
use crate::encoded::{base64, dump};
use crate::known::{Known, KnownValues};
use crate::names::Names;
use crate::patterns::{BadPattern, Pattern, Patterns};
use crate::scan::{Finding, Scan};
use crate::{built_in, tokens};

#[derive(Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct RedactOptions {
    pub secrets: Vec<String>,
    pub patterns: Vec<Pattern>,
    pub allow: Vec<String>,
    /// Dotenv files. The engine reads them.
    pub files: Option<Vec<PathBuf>>,
    /// Whether masks have names. The engine has the key for them.
    pub names: bool,
}

/// The built-in rules, plus what one call adds to them. A copy is cheap.
#[derive(Clone, Default)]
pub struct Rules {
    known: Vec<Arc<KnownValues>>,
    patterns: Patterns,
    allowed: Arc<HashSet<Vec<u8>>>,
    names: Option<Arc<Names>>,
    is_known_only: bool,
}

impl Rules {
    /// With the options' `secrets`, `patterns` and `allow`.
    pub fn new(options: &RedactOptions) -> Result<Self, BadPattern> {
        let rules = Self::without_secrets(options)?;
        let listed = options.secrets.iter().cloned().map(Known::listed);
        let listed: Vec<_> = listed.filter(|known| !rules.allows(&known.value)).collect();
        Ok(rules.with_known(KnownValues::new(&listed).map(Arc::new)))
    }

    /// With their `patterns` and `allow`, for a caller that keeps the known values itself.
    pub fn without_secrets(options: &RedactOptions) -> Result<Self, BadPattern> {
        let allowed = options.allow.iter().map(|value| value.clone().into_bytes());
        Ok(Self {
            patterns: Patterns::compile(&options.patterns)?,
            allowed: Arc::new(allowed.collect()),
            ..Self::default()
        })
    }

    pub fn with_known(mut self, known: impl IntoIterator<Item = Arc<KnownValues>>) -> Self {
        self.known.extend(known);
        self
    }

    pub fn with_names(self, names: Option<Arc<Names>>) -> Self {
        Self { names, ..self }
    }

    /// For text that has been redacted, before some of these values were known.
    pub fn known_only(&self) -> Self {
        Self {
            is_known_only: true,
            patterns: Patterns::default(),
            ..self.clone()
        }
    }

    /// Whether `value` is an allowed one, or the body of an allowed token.
    pub fn allows(&self, value: &str) -> bool {
        const SHORTEST_BODY: usize = 16;
        let is_body =
            |allowed: &Vec<u8>| value.len() >= SHORTEST_BODY && allowed.ends_with(value.as_bytes());
        self.allowed.contains(value.as_bytes()) || self.allowed.iter().any(is_body)
    }

    pub fn names(&self) -> Option<&Names> {
        self.names.as_deref()
    }

    pub(super) fn known_values(&self) -> impl Iterator<Item = &[u8]> {
        self.known.iter().flat_map(|known| known.spellings())
    }

    /// Where one of the caller's values or patterns has begun, if the text's end may have cut it short.
    pub(super) fn unfinished_start(&self, scan: &Scan) -> Option<usize> {
        let values = self
            .known
            .iter()
            .filter_map(|known| known.unfinished_start(scan));
        values
            .chain(self.patterns.unfinished_start(scan.text))
            .min()
    }

    /// Notes every secret whose evidence is at `start` or later.
    pub(super) fn scan(&self, reading: &mut ContextScan, start: usize) {
        let classes = ClassMap::of(reading.text(), start);
        if !self.is_known_only {
            scan_built_in(reading, start, &classes);
        }
        let scan = &mut reading.scan;
        dump::scan(scan, &classes, |dumped| self.findings_in_dump(dumped));
        let built_in = scan.findings.len();
        for known in &self.known {
            known.scan(scan, start);
        }
        self.patterns.scan(scan, start);

        let mut callers = scan.findings.split_off(built_in);
        callers.retain(|finding| !is_a_mask(scan.text, finding));
        scan.findings.append(&mut callers);
        self.drop_allowed(scan);
    }

    fn findings_in_dump(&self, dumped: &[u8]) -> Vec<Finding> {
        let mut scan = Scan::new(dumped, &[], true);
        if !self.is_known_only {
            scan.findings = built_in::findings_in(dumped);
        }
        for known in &self.known {
            known.scan(&mut scan, 0);
        }
        scan.findings
    }

    /// A token is allowed with or without its prefix.
    pub(super) fn drop_allowed(&self, scan: &mut Scan) {
        if self.allowed.is_empty() {
            return;
        }
        let text = scan.text;
        scan.findings.retain(|it| {
            let spellings = [&text[it.secret.clone()], &text[it.from..it.secret.end]];
            !spellings.iter().any(|value| self.allowed.contains(*value))
        });
    }
}

fn scan_built_in(reading: &mut ContextScan, start: usize, classes: &ClassMap) {
    built_in::scan(reading, start, classes);
    let mut decoded_to = start;
    for run in classes.runs::<{ base64::SHORTEST }>(Class::Base64) {
        tokens::at_run(&mut reading.scan, run.clone());
        if run.start >= decoded_to {
            decoded_to = base64::read_run(&mut reading.scan, run);
        }
    }
}

/// Whether a caller's value or pattern matched an earlier mask, with or without its prefix.
fn is_a_mask(text: &[u8], finding: &Finding) -> bool {
    let secret = &text[finding.secret.clone()];
    let mut starts = secret.len().saturating_sub(LONGEST_MASK)..secret.len();
    let ends_with_a_mask =
        starts.any(|start| mask_length(&secret[start..]) == Some(secret.len() - start));
    ends_with_a_mask && !secret.contains(&b' ')
}
