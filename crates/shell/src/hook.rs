//! One run of a client's hook: an event on stdin, and a reply on stdout.

use std::io::{self, Read, Write};
use std::panic::catch_unwind;

use serde_json::Value;

use crate::clients::Client;
use crate::error::Result;
use crate::guard::Guard;

/// A client lets the raw result through if its hook crashes, so every failure becomes a refusal.
pub fn answer(client: &'static Client) -> Result<()> {
    let event = read_event();
    let answered = catch_unwind(|| {
        let event = event.as_ref().map_err(String::clone)?;
        (client.answer)(event, &Guard::new(event["cwd"].as_str())?)
    });
    let reply = answered
        .unwrap_or_else(|_| Err("an internal error kept it from masking this".into()))
        .unwrap_or_else(|reason| {
            let reason = format!("aioson-sandbox: {}.", reason.trim_end_matches('.'));
            Some((client.refuse)(&event.unwrap_or_default(), &reason))
        });
    let written = reply.map_or(Ok(()), |reply| writeln!(io::stdout(), "{reply}"));
    written.map_err(|error| format!("cannot reply: {error}"))
}

fn read_event() -> Result<Value> {
    let mut bytes = Vec::new();
    let read = io::stdin().read_to_end(&mut bytes);
    read.map_err(|error| format!("cannot read the hook's event: {error}"))?;
    serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(&bytes)))
        .map_err(|error| format!("the hook's event is not JSON: {error}"))
}

/// A client that cuts a text in the middle of an emoji sends half of it, as `\ud83d`, which serde refuses.
fn without_lone_surrogates(json: &str) -> String {
    let escapes = regex::Regex::new(
        r"(?i-u)\\(?:\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(ud[89a-f][0-9a-f]{2}))",
    );
    let mend = |escape: &regex::Captures| match escape.get(1) {
        Some(_) => "\u{fffd}".to_owned(),
        None => escape[0].to_owned(),
    };
    escapes
        .expect("the pattern is valid")
        .replace_all(json, mend)
        .into_owned()
}
