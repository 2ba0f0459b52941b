//! From a call to the engine's request.

use std::ffi::OsString;
use std::sync::Arc;

use aioson_engine::masks::restore_line;
use aioson_engine::secrets::{Secrets, with_reports};
use aioson_engine::spec::{Command, Millis, Mode, OutputUse, Request, ShellFamily, Stdin, Until};
use aioson_text::mask::named_masks;

use super::call::{Call, INSIDE};
use crate::error::Result;
use crate::guard::{name_masks_of, secrets_around};
use crate::logs;
use crate::options::Preferences;

/// A larger file is not searched for the masks of a line.
const LARGEST_FILE: u64 = 4 << 20;

/// Also returns the store of secrets that the job is to use.
pub fn prepare(mut call: Call) -> Result<(Request, Arc<Secrets>)> {
    let preferences = Preferences::load()?;
    let (line, store) = (call.line(), preferences.new_store()?);
    let as_text = |word: &OsString| word.to_string_lossy().into();
    let mut request = Request::new(match line.clone() {
        Some(line) => Command::Line(line),
        None => Command::Words(call.words().iter().map(as_text).collect()),
    });
    let mut script = None;
    if let Some(line) = (line.as_ref()).filter(|line| named_masks(line).next().is_some()) {
        name_secrets_around(line, &store)?;
        let restored = restore_line(line, call.shell.to_str(), &store).map_err(|advice| {
            format!("{advice} Only a secret that is in a variable, a dotenv file or a file that the line names can be put back.")
        })?;
        if let Some((text, variables)) = restored.map(|it| it.for_own_shell()) {
            script = Some(text);
            request.host_env_bytes.extend(variables);
        }
    }
    // A line that is not UTF-8 would not be written back as it was.
    let whole = (script.as_ref().or(line.as_ref()))
        .filter(|text| !text.contains(char::REPLACEMENT_CHARACTER));
    let family = ShellFamily::of(call.shell.to_str());
    if let Some(script) = whole.and_then(|text| with_reports(text, family)).or(script) {
        call.set_line(&script);
    }

    request.run_by = Some(call.words());
    request.mode = Mode {
        until: Until::OutputClosed,
        stdin: Stdin::Inherited,
        output: OutputUse::Readable,
        ..Mode::default()
    };
    request.options = preferences.for_engine(call.limits);
    request.options.shell = call.shell.to_str().map(Into::into);
    request.options.timeout = Millis(f64::INFINITY);
    request.options.log_dir = logs::folder_in(&call.temporary_folder);
    request.options.env.insert(INSIDE.into(), Some("1".into()));
    Ok((request, store))
}

/// The process that showed a mask has gone, so its value is found again where it came from.
fn name_secrets_around(line: &str, store: &Arc<Secrets>) -> Result<()> {
    let cwd = std::env::current_dir().unwrap_or_else(|_| ".".into());
    let secrets = secrets_around(Arc::clone(store), line, &cwd)?;
    secrets.name_known_values();
    for file in secrets.files() {
        if file
            .metadata()
            .is_ok_and(|it| it.is_file() && it.len() <= LARGEST_FILE)
        {
            let bytes = std::fs::read(file).unwrap_or_default();
            name_masks_of(&String::from_utf8_lossy(&bytes), &secrets);
        }
    }
    Ok(())
}
