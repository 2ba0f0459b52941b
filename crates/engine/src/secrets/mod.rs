//! The secrets that are known by where they came from.

mod files;

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use aioson_redact::{Patterns, RedactOptions, Rules, holds_secret, secrets_in_dotenv};

use crate::error::Error;
use crate::lock::lock;

/// Beyond this many from variables and files, or this many from output, the oldest is forgotten.
const MOST_SECRETS: usize = 1000;

/// Changes whenever a secret becomes known.
pub type Version = u64;

/// The one store of a session, or of a call outside one. Every stream looks at it before each chunk.
pub struct Secrets {
    options: RedactOptions,
    patterns: Patterns,
    version: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    variables: Vec<(String, String)>,
    learned: Vec<String>,
    rules: Option<Arc<Rules>>,
}

impl Secrets {
    /// Fails for a pattern that does not compile.
    pub fn new(options: RedactOptions) -> Result<Arc<Self>, Error> {
        Ok(Arc::new(Self {
            patterns: Patterns::compile(&options.patterns)?,
            options,
            version: AtomicU64::new(0),
            state: Mutex::default(),
        }))
    }

    /// The value becomes known if the name, or the value itself, says that it holds a secret.
    pub fn add_variable(&self, name: &str, value: &str) {
        if holds_secret(name, value) {
            let mut state = lock(&self.state);
            if remember(&mut state.variables, (name.into(), value.into())) {
                self.note_change(&mut state);
            }
        }
    }

    pub fn add_variables<'a>(&self, variables: impl IntoIterator<Item = (&'a str, &'a str)>) {
        for (name, value) in variables {
            self.add_variable(name, value);
        }
    }

    fn note_change(&self, state: &mut State) -> Version {
        state.rules = None;
        self.version.fetch_add(1, Ordering::AcqRel)
    }
}

/// A store as one call sees it.
#[derive(Clone)]
pub struct CallSecrets(Arc<Secrets>);

impl CallSecrets {
    pub fn new(store: Arc<Secrets>) -> Self {
        Self(store)
    }

    pub fn store(&self) -> &Secrets {
        &self.0
    }

    /// Reads the dotenv files of a command that runs in `cwd`, in a session that began in `first`.
    pub fn read_files(&self, first: &Path, cwd: &Path) {
        let listed = self.0.options.files.as_deref();
        let mut texts = files::read(first, listed);
        if listed.is_none() && cwd != first {
            texts.extend(files::read(cwd, None));
        }
        for (name, value) in texts.iter().flat_map(|text| secrets_in_dotenv(text)) {
            self.0.add_variable(&name, &value);
        }
    }

    pub fn version(&self) -> Version {
        self.0.version.load(Ordering::Acquire)
    }

    /// Makes the rules on another thread if that takes long, so that the job still hears an order to stop.
    pub async fn prepare(&self) {
        const MOST_BUILT_IN_PLACE: usize = 100;
        if self.0.options.secrets.len() > MOST_BUILT_IN_PLACE {
            let this = self.clone();
            let _ = crate::workers::elsewhere(move || this.rules()).await;
        }
    }

    pub fn rules(&self) -> Arc<Rules> {
        let mut state = lock(&self.0.state);
        let mut options = self.0.options.clone();
        options.secrets.extend_from_slice(&state.learned);
        let variables = state.variables.iter();
        let variables = variables.map(|(name, value)| (name.as_str(), value.as_str()));
        let built = || {
            Arc::new(Rules::with_variables(
                &options,
                self.0.patterns.clone(),
                variables,
            ))
        };
        let rules = state.rules.clone().unwrap_or_else(built);
        state.rules.insert(rules).clone()
    }

    /// Adds what a stream has shown to be secrets. `seen` stays current if it was.
    pub fn learn(&self, values: &[String], seen: &mut Version) {
        for value in values {
            let mut state = lock(&self.0.state);
            if remember(&mut state.learned, value.clone())
                && self.0.note_change(&mut state) == *seen
            {
                *seen += 1;
            }
        }
    }
}

/// Whether it is new.
fn remember<Secret: PartialEq>(secrets: &mut Vec<Secret>, secret: Secret) -> bool {
    if secrets.contains(&secret) {
        return false;
    }
    if secrets.len() == MOST_SECRETS {
        secrets.remove(0);
    }
    secrets.push(secret);
    true
}
