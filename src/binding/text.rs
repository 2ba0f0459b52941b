//! Redaction and summaries of text that the caller already has.

use std::sync::Arc;

use napi::bindgen_prelude::{Buffer, Result, Utf16String};
use napi_derive::napi;

use super::{guarded, parse};
use crate::error::Error;
use crate::spec::Options;
use aioson_redact::{Filter, Rules, redact_utf16};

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
pub fn redactor(options: Option<String>) -> Result<Redactor, &'static str> {
    guarded(|| Ok(Redactor(Filter::lossless(rules(options)?))))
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
}

fn collect(write: impl FnOnce(&mut Vec<u8>)) -> Result<Buffer, &'static str> {
    guarded(|| {
        let mut out = Vec::new();
        write(&mut out);
        Ok(out.into())
    })
}

fn rules(options: Option<String>) -> std::result::Result<Arc<Rules>, Error> {
    Ok(Arc::new(options.map_or_else(
        || Ok(Rules::default()),
        |options| Ok::<_, Error>(Rules::new(&parse(&options)?)?),
    )?))
}
