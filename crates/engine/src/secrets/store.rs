//! What a session knows to be secret, for all its calls.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use aioson_redact::{
    Known, NameKey, Names, Origin, RedactOptions, Rules, Unusable, known_in_variables,
};

use super::layer::{Index, Layer, index_of};
use crate::error::Error;
use crate::lock::lock;

/// Some variables, and the secrets among them.
type Judged = (Vec<(String, String)>, Arc<[Arc<Known>]>);

/// Most calls have the same variables as the call before.
static LAST_JUDGED: Mutex<Option<Judged>> = Mutex::new(None);
static PROCESS_KEY: OnceLock<NameKey> = OnceLock::new();

pub struct Secrets {
    /// The built-in rules, with the caller's patterns and exceptions, and no known value.
    pub(super) bare_rules: Rules,
    pub(super) listed: Vec<Arc<Known>>,
    listed_index: OnceLock<Index>,
    /// From variables, files and output.
    pub(super) found: Layer,
    /// The caller's `files`.
    pub(super) files: Option<Vec<PathBuf>>,
    /// For a session: the dotenv files further down in its project. They are searched for once.
    pub(super) project_files: Option<OnceLock<Vec<PathBuf>>>,
}

impl Secrets {
    /// For one call. Its masks have the names that all this process's calls give them.
    pub fn new(options: RedactOptions) -> Result<Arc<Self>, Error> {
        let key = match PROCESS_KEY.get() {
            Some(key) => *key,
            None if options.names => random_key().map(|key| *PROCESS_KEY.get_or_init(|| key))?,
            None => NameKey::default(),
        };
        Self::with_key(options, &key)
    }

    /// For a session, whose names are its own.
    pub fn for_session(options: RedactOptions) -> Result<Arc<Self>, Error> {
        Ok(Arc::new(Self {
            project_files: Some(OnceLock::new()),
            ..Self::of(options, &random_key()?)?
        }))
    }

    /// For calls in several processes, whose masks are to have the same names.
    pub fn with_key(options: RedactOptions, key: &NameKey) -> Result<Arc<Self>, Error> {
        Self::of(options, key).map(Arc::new)
    }

    /// Fails for a pattern that does not compile.
    fn of(options: RedactOptions, key: &NameKey) -> Result<Self, Error> {
        let names = options.names.then(|| Arc::new(Names::new(key)));
        let bare_rules = Rules::without_secrets(&options)?.with_names(names);
        let listed = options
            .secrets
            .into_iter()
            .filter(|secret| !bare_rules.allows(secret));
        Ok(Self {
            listed: listed.map(Known::listed).collect(),
            listed_index: OnceLock::new(),
            bare_rules,
            found: Layer::default(),
            files: options.files,
            project_files: None,
        })
    }

    /// A value becomes known if its name, or the value itself, says that it holds a secret. A password that
    /// is the same text as a user's name among these is masked only beside its key.
    pub fn add_changed_variables(&self, variables: &[(&str, &str)]) {
        self.add(&known_in_variables(variables));
    }

    /// The same for a whole environment, which is mostly that of the call before.
    pub fn add_variables<'a>(&self, variables: impl IntoIterator<Item = (&'a str, &'a str)>) {
        let variables: Vec<_> = variables.into_iter().collect();
        let are_the_same = |(judged, _): &&Judged| {
            let judged = judged
                .iter()
                .map(|(name, value)| (name.as_str(), value.as_str()));
            judged.eq(variables.iter().copied())
        };
        let remembered = lock(&LAST_JUDGED)
            .as_ref()
            .filter(are_the_same)
            .map(|(_, known)| Arc::clone(known));
        let known = remembered.unwrap_or_else(|| {
            let known: Arc<[_]> = known_in_variables(&variables).into();
            let owned = variables
                .iter()
                .map(|&(name, value)| (name.into(), value.into()));
            *lock(&LAST_JUDGED) = Some((owned.collect(), Arc::clone(&known)));
            known
        });
        self.add(&known);
    }

    /// `None` if masks are plain.
    pub fn names(&self) -> Option<&Names> {
        self.bare_rules.names()
    }

    /// The value of the mask with this name, for putting it back. It is a known value from here on, since
    /// the command may print it anywhere.
    pub fn value_of(&self, name: &str) -> Result<Vec<u8>, Unusable> {
        let value = self.names().ok_or(Unusable::Unknown)?.value_of(name)?;
        // What is not UTF-8 is found by its longest part that is.
        let parts = value.utf8_chunks().map(|chunk| chunk.valid());
        let text = parts.max_by_key(|part| part.len()).unwrap_or_default();
        let known = self
            .found
            .get(text)
            .unwrap_or_else(|| Known::new(text.to_owned(), Origin::Restored));
        self.add(&[known.widened()]);
        Ok(value)
    }

    fn add(&self, values: &[Arc<Known>]) {
        self.found.add(values, &self.bare_rules);
    }

    pub(super) fn listed_index(&self) -> Index {
        self.listed_index
            .get_or_init(|| index_of(&self.listed))
            .clone()
    }
}

fn random_key() -> Result<NameKey, Error> {
    let mut key = NameKey::default();
    getrandom::fill(&mut key).map_err(Error::cannot("draw a random number"))?;
    Ok(key)
}
