//! The user's options and key. Both are stored formats, which every later release must open.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aioson_engine::secrets::Secrets;
use aioson_engine::spec::{self, RunOutput, agents, ranges};
use aioson_redact::{NameKey, Pattern, Patterns, RedactOptions};
use serde_json::Value;

use crate::error::Result;
use crate::files::{self, OPTIONS_LINK};
use crate::settings::json;

const OPTIONS_FILE: &str = "options.json";
const KEY_FILE: &str = "key";
const VERSION: u64 = 1;

struct OptionsFile {
    redact: RedactOptions,
    max_output: usize,
    run_output: RunOutput,
}

/// What the stand-in and the hooks go by.
pub struct Preferences {
    options: OptionsFile,
    /// Masks get their names from it. Its file has it in hexadecimal.
    key: NameKey,
}

/// Where `install` puts the two files.
pub fn folder() -> Result<PathBuf> {
    Ok(files::folder_from("XDG_CONFIG_HOME", ".config")?.join("aioson-sandbox"))
}

/// An installed program follows its link, since a client may clear the variables that name the folder.
fn folder_in_use() -> Result<PathBuf> {
    let link = files::this_program()?.with_file_name(OPTIONS_LINK);
    std::fs::read_link(link).or_else(|_| folder())
}

/// The path and the first text of the options, and of the key.
pub fn new_files() -> Result<[(PathBuf, String); 2]> {
    let options = format!("{{\n  \"version\": {VERSION},\n  \"redact\": {{}}\n}}\n");
    Ok([
        (folder()?.join(OPTIONS_FILE), options),
        (folder()?.join(KEY_FILE), new_key()?),
    ])
}

impl Preferences {
    /// With no file the options are the defaults. With no key, one is made.
    pub fn load() -> Result<Self> {
        let folder = folder_in_use()?;
        let (options, file) = (OptionsFile::read(&folder)?, folder.join(KEY_FILE));
        let text = match files::read(&file)? {
            Some(text) => text,
            None => {
                let text = new_key()?;
                // Where nothing can be written, secrets are masked all the same, under names for one call.
                let _ = files::create_private(&file, text.as_bytes());
                files::read(&file).ok().flatten().unwrap_or(text)
            }
        };
        let key = parse_key(&text, &file)?;
        Ok(Self { options, key })
    }

    /// Fails as [`Self::load`] would after an install, and writes nothing.
    pub fn check() -> Result<()> {
        let key_file = folder()?.join(KEY_FILE);
        if let Some(text) = files::read(&key_file)? {
            parse_key(&text, &key_file)?;
        }
        OptionsFile::read(&folder()?).map(drop)
    }

    /// A store that knows only what the options list, and the key: with that, a model could test
    /// guesses against a mask's name.
    pub fn new_store(&self) -> Result<Arc<Secrets>> {
        let mut redact = self.options.redact.clone();
        redact.names = true;
        redact.secrets.push(in_hexadecimal(self.key));
        Secrets::with_key(redact, &self.key).map_err(|error| error.to_string())
    }

    /// The budgets, within what a client would cut.
    pub fn for_engine(&self, limits: ClientLimits) -> spec::Options {
        spec::Options {
            max_output: self.options.max_output.min(limits.most_of_other),
            run_output: Some(self.options.run_output.at_most(limits.most_of_run)),
            line_numbers: true,
            ..spec::Options::default()
        }
    }
}

/// What a client does to output after us.
#[derive(Clone, Copy)]
pub struct ClientLimits {
    /// It cuts a failure's output above this many bytes.
    pub most_of_run: usize,
    pub most_of_other: usize,
    /// It gives the command a file, and reads only its start. A summary must then replace what came before.
    pub reads_start_of_file: bool,
}

impl ClientLimits {
    pub const NONE: Self = Self {
        most_of_run: usize::MAX,
        most_of_other: usize::MAX,
        reads_start_of_file: false,
    };
}

impl OptionsFile {
    fn read(folder: &Path) -> Result<Self> {
        let file = folder.join(OPTIONS_FILE);
        let value = match files::read(&file)? {
            Some(text) => json::value_of(&text),
            None => Ok(serde_json::json!({ "version": VERSION })),
        };
        (value.and_then(|value| Self::of(&value)))
            .map_err(|fault| format!("{}: {fault}", file.display()))
    }

    /// Not by serde, whose messages quote the value, and that may be a secret.
    fn of(value: &Value) -> Result<Self> {
        match value["version"].as_u64() {
            Some(VERSION) => {}
            Some(2..) => {
                return Err(
                    "it is from a newer release: upgrade, and run `aioson-sandbox install`".into(),
                );
            }
            _ => return Err(format!("it must have \"version\": {VERSION}")),
        }
        only_fields(value, "", &["version", "redact", "maxOutput", "runOutput"])?;
        let max_output = byte_count(value, "maxOutput")?;
        Ok(Self {
            redact: value
                .get("redact")
                .map_or(Ok(RedactOptions::default()), redact_options)?,
            max_output: max_output.unwrap_or(agents::MAX_OUTPUT),
            run_output: RunOutput::given(byte_count(value, "runOutput")?, max_output),
        })
    }
}

fn only_fields(value: &Value, prefix: &str, known: &[&str]) -> Result<()> {
    let mut names = value
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.keys());
    match names.find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(format!(
            "`{prefix}{name}` is not one of {}",
            known.join(", ")
        )),
        None => Ok(()),
    }
}

fn byte_count(options: &Value, name: &str) -> Result<Option<usize>> {
    let read = |value: &Value| {
        let count = value
            .as_u64()
            .filter(|count| (1..=ranges::MOST_BYTES as u64).contains(count));
        let fault = || {
            format!(
                "`{name}` must be a whole number from 1 to {}",
                ranges::MOST_BYTES
            )
        };
        count.map(|count| count as usize).ok_or_else(fault)
    };
    options.get(name).map(read).transpose()
}

fn redact_options(value: &Value) -> Result<RedactOptions> {
    if !value.is_object() {
        return Err("`redact` must be an object".into());
    }
    only_fields(value, "redact.", &["secrets", "patterns", "allow", "files"])?;
    let strings = |name: &str, most: usize| -> Result<Option<Vec<String>>> {
        let read = |list: &Value| {
            let list = serde_json::from_value::<Vec<String>>(list.clone()).ok();
            list.filter(|list| list.len() <= most && !list.contains(&String::new()))
                .ok_or_else(|| {
                    format!("`redact.{name}` must be a list of at most {most} strings, none empty")
                })
        };
        value.get(name).map(read).transpose()
    };
    let pattern = |source| Pattern {
        source,
        ignore_case: false,
    };
    let patterns = strings("patterns", ranges::MOST_PATTERNS)?.unwrap_or_default();
    let files = strings("files", ranges::MOST_FILES)?;
    let options = RedactOptions {
        secrets: strings("secrets", ranges::MOST_SECRETS)?.unwrap_or_default(),
        patterns: patterns.into_iter().map(pattern).collect(),
        allow: strings("allow", ranges::MOST_SECRETS)?.unwrap_or_default(),
        files: files.map(|files| files.into_iter().map(PathBuf::from).collect()),
        ..RedactOptions::default()
    };
    let shortest = ranges::SHORTEST_SECRET;
    let is_long_enough =
        |secret: &String| secret.lines().any(|line| line.chars().count() >= shortest);
    if !options.secrets.iter().all(is_long_enough) {
        return Err(format!(
            "each of `redact.secrets` must have at least {shortest} characters on one line"
        ));
    }
    Patterns::compile(&options.patterns).map_err(|error| error.to_string())?;
    Ok(options)
}

fn new_key() -> Result<String> {
    let mut key = NameKey::default();
    getrandom::fill(&mut key).map_err(|error| format!("cannot make a key: {error}"))?;
    Ok(in_hexadecimal(key) + "\n")
}

fn in_hexadecimal(key: NameKey) -> String {
    format!("{:032x}", u128::from_be_bytes(key))
}

fn parse_key(text: &str, file: &Path) -> Result<NameKey> {
    let digits = Some(text.trim()).filter(|digits| digits.len() == 2 * size_of::<NameKey>());
    let number = digits.and_then(|digits| u128::from_str_radix(digits, 16).ok());
    number.map(u128::to_be_bytes).ok_or_else(|| {
        format!(
            "{}: it is not a key. Remove it, and a new one is made",
            file.display()
        )
    })
}
