//! All the detectors: the built-in ones, and what a caller adds.

use std::collections::HashSet;
use std::path::PathBuf;

use aioson_text::classes::{Class, ClassMap};
use aioson_text::{MASK, contains};
use serde::Deserialize;

use crate::context::ContextScan;
use crate::encoded::{base64, dump};
use crate::known::KnownValues;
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
    /// Dotenv files. The engine reads them, and passes on what they hold as variables.
    pub files: Option<Vec<PathBuf>>,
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

    pub(super) fn known_values(&self) -> impl Iterator<Item = &[u8]> {
        self.known.iter().flat_map(KnownValues::spellings)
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
    pub(super) fn scan(&self, reading: &mut ContextScan, start: usize) {
        let classes = ClassMap::of(reading.text(), start);
        built_in::scan(reading, start, &classes);
        let scan = &mut reading.scan;
        let mut decoded_to = start;
        for run in classes.runs::<{ base64::SHORTEST }>(Class::Base64) {
            tokens::at_run(scan, run.clone());
            if run.start >= decoded_to {
                decoded_to = base64::read_run(scan, run);
            }
        }
        dump::scan(scan, &classes);
        let built_in = scan.findings.len();
        if let Some(known) = &self.known {
            known.scan(scan, start);
        }
        self.patterns.scan(scan, start);

        let mut callers = scan.findings.split_off(built_in);
        callers.retain(|finding| !is_a_mask(scan.text, finding));
        scan.findings.append(&mut callers);
        self.drop_allowed(scan);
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

/// Whether a caller's value or pattern matched an earlier mask, with or without its prefix.
fn is_a_mask(text: &[u8], finding: &Finding) -> bool {
    let secret = &text[finding.secret.clone()];
    let around = finding.secret.end.saturating_sub(MASK.len())
        ..text.len().min(finding.secret.start + MASK.len());
    text.get(around)
        .is_some_and(|around| contains(around, MASK))
        || (secret.ends_with(MASK.as_bytes()) && !secret.contains(&b' '))
}
