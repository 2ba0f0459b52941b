//! Redaction and summaries of text that the caller already has.

use std::ops::Range;
use std::sync::Arc;

use aioson_redact::{Filter, Part, Rules, redact_utf16};
use aioson_text::decode::Legacy;
use napi::bindgen_prelude::{
    Array, Buffer, FnArgs, FromNapiValue, Function, JsObjectValue, Result, Utf16String,
};
use napi::{Env, JsString, JsValue};
use napi_derive::napi;

use crate::{guarded, parse};
use aioson_engine::error::Error;
use aioson_engine::secrets::{CallSecrets, Secrets};
use aioson_engine::spec::Options;

/// `None` if there is nothing to mask.
#[napi]
pub fn redact<'env>(
    env: &'env Env,
    text: JsString<'env>,
    options: Option<String>,
) -> Result<Option<JsString<'env>>, &'static str> {
    let redacted = guarded(|| Ok(redact_string(env, text, rules(options)?)))?;
    redacted.map_err(|error| napi::Error::new("GenericFailure", error.reason.clone()))
}

/// Only the parts with masks cross back. V8 joins them with slices of the string that it has.
fn redact_string<'env>(
    env: &'env Env,
    text: JsString<'env>,
    rules: Arc<Rules>,
) -> Result<Option<JsString<'env>>> {
    let length = text.utf16_len()?;
    let slice = |units: Range<usize>| -> Result<JsString> {
        if units.len() == length {
            return Ok(text);
        }
        let slice: Function<FnArgs<(u32, u32)>, JsString> =
            text.coerce_to_object()?.get_named_property("slice")?;
        slice.apply(text, (units.start as u32, units.end as u32).into())
    };

    // V8 copies UTF-16 several times faster than it converts to UTF-8.
    let read = |units| Utf16String::from_unknown(slice(units)?.to_unknown());
    let Some(parts) = redact_utf16(rules, length, read)? else {
        return Ok(None);
    };
    let strings = parts.into_iter().map(|part| match part {
        Part::Same(units) => slice(units),
        Part::Changed(text) => env.create_string(text),
    });
    let parts = Array::from_vec(env, strings.collect::<Result<_>>()?)?;
    let join: Function<&str, JsString> = parts.get_named_property("join")?;
    join.apply(parts, "").map(Some)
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
    variables: Option<String>,
) -> Result<Redactor, &'static str> {
    guarded(|| {
        let fallback = encoding.as_deref().and_then(Legacy::for_label);
        let rules = match variables {
            Some(variables) => {
                let store = Secrets::new(parse(options.as_deref().unwrap_or("{}"))?)?;
                CallSecrets::here(store, &parse(&variables)?)?.rules()
            }
            None => rules(options)?,
        };
        let filter = Filter::lossless(rules).with_fallback(fallback);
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
    let secrets = CallSecrets::new(Secrets::new(parse(&options)?)?);
    secrets.read_files()?;
    Ok(secrets.rules())
}
