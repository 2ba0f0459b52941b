//! Redaction and summaries of text that the caller already has.

use std::path::Path;
use std::sync::Arc;

use aioson_redact::{Filter, Patterns, RedactOptions, Rules, redact_utf16, secrets_in_dotenv};
use aioson_text::decode::Legacy;
use napi::bindgen_prelude::{Buffer, Result, Utf16String};
use napi_derive::napi;

use super::{guarded, parse};
use crate::env_files;
use crate::error::Error;
use crate::spec::Options;

/// `None` if there is nothing to mask. V8 copies UTF-16 several times faster than it converts to UTF-8.
#[napi]
pub fn redact(
    text: Utf16String,
    options: Option<String>,
) -> Result<Option<Utf16String>, &'static str> {
    guarded(|| Ok(redact_utf16(rules(options)?, &text).map(Utf16String::from)))
}

#[napi]
pub fn summarize(
    text: String,
    intent: Option<String>,
    max_output: Option<u32>,
) -> Result<String, &'static str> {
    let budget = max_output.map_or(Options::default().max_output, |budget| budget as usize);
    guarded(|| {
        Ok(aioson_summary::summarize(
            &text,
            &intent.unwrap_or_default(),
            budget,
        ))
    })
}

#[napi]
pub struct Redactor(Filter);

#[napi]
pub fn redactor(
    options: Option<String>,
    encoding: Option<String>,
    explains: Option<bool>,
) -> Result<Redactor, &'static str> {
    guarded(|| {
        let fallback = encoding.as_deref().and_then(Legacy::for_label);
        let filter = Filter::lossless(rules(options)?).with_fallback(fallback);
        Ok(Redactor(if explains == Some(true) {
            filter.explaining()
        } else {
            filter
        }))
    })
}

#[napi]
pub fn is_encoding(label: String) -> bool {
    Legacy::for_label(&label).is_some()
}

#[napi]
impl Redactor {
    #[napi]
    pub fn push(&mut self, bytes: &[u8]) -> Result<Buffer, &'static str> {
        collect(|out| self.0.push(bytes, out))
    }

    #[napi]
    pub fn finish(&mut self) -> Result<Buffer, &'static str> {
        collect(|out| self.0.finish(out))
    }

    /// A list of `Decision`s, as JSON.
    #[napi]
    pub fn take_decisions(&mut self) -> String {
        serde_json::json!(self.0.take_decisions()).to_string()
    }
}

fn collect(write: impl FnOnce(&mut Vec<u8>)) -> Result<Buffer, &'static str> {
    guarded(|| {
        let mut out = Vec::new();
        write(&mut out);
        Ok(out.into())
    })
}

fn rules(options: Option<String>) -> std::result::Result<Arc<Rules>, Error> {
    let Some(options) = options else {
        return Ok(Arc::default());
    };
    let options: RedactOptions = parse(&options)?;
    let files = options.files.as_deref().unwrap_or_default();
    let texts = env_files::read(Path::new("."), Some(files));
    let secrets: Vec<_> = texts
        .iter()
        .flat_map(|text| secrets_in_dotenv(text))
        .collect();
    let variables = secrets
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()));
    let patterns = Patterns::compile(&options.patterns)?;
    Ok(Arc::new(Rules::with_variables(
        &options, patterns, variables,
    )))
}
