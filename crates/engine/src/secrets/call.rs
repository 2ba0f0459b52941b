//! A store of secrets as one call sees it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aioson_redact::{Known, Origin, Rules, write_mask_for};

use super::files::{self, FileKind};
use super::layer::Layer;
use super::places::{Extent, Places, Whereabouts};
use super::store::Secrets;
use crate::error::Error;
use crate::workers;

/// With more values, the index takes long enough that the job would be slow to hear an order to stop.
const MOST_BUILT_IN_PLACE: usize = 100;

/// Changes whenever a secret becomes known.
pub type Version = u64;

/// A copy is the same call's.
#[derive(Clone)]
pub struct CallSecrets(Arc<Inner>);

struct Inner {
    store: Arc<Secrets>,
    /// The passwords that were guessed from this call's output and files. A guess can be wrong, so it
    /// never spreads to another call.
    guessed: Layer,
    places: Places,
}

impl CallSecrets {
    /// For text that no command printed. Of files, it has only the listed ones.
    pub fn new(store: Arc<Secrets>) -> Self {
        let places = Places::listed(store.files.as_deref().unwrap_or_default(), Path::new("."));
        Self::with_places(store, places)
    }

    /// For a command, with the files that are around it. They are not read before [`Self::read_files`].
    pub fn around(store: Arc<Secrets>, whereabouts: &Whereabouts) -> Self {
        let places = Places::around(
            whereabouts,
            store.files.as_deref(),
            store.project_files.as_ref(),
        );
        Self::with_places(store, places)
    }

    /// With the secrets of these variables, and of the files around this process's directory, read already.
    pub fn here(store: Arc<Secrets>, variables: &BTreeMap<String, String>) -> Result<Self, Error> {
        let cwd = std::env::current_dir().unwrap_or_else(|_| ".".into());
        Self::for_line(store, variables, "", &cwd)
    }

    /// As [`Self::here`], for a line that something else runs in `cwd`.
    pub fn for_line(
        store: Arc<Secrets>,
        variables: &BTreeMap<String, String>,
        line: &str,
        cwd: &Path,
    ) -> Result<Self, Error> {
        store.add_variables(
            variables
                .iter()
                .map(|(name, value)| (name.as_str(), value.as_str())),
        );
        let whereabouts = Whereabouts {
            cwd,
            first_directory: cwd,
            line,
            variable: &|name| variables.get(name).cloned(),
        };
        let this = Self::around(store, &whereabouts);
        this.read_files()?;
        Ok(this)
    }

    fn with_places(store: Arc<Secrets>, places: Places) -> Self {
        Self(Arc::new(Inner {
            store,
            guessed: Layer::default(),
            places,
        }))
    }

    pub fn store(&self) -> &Secrets {
        &self.0.store
    }

    /// Reads the files that are new or have changed. It fails if the system is out of descriptors or
    /// memory, since their secrets would then pass.
    pub fn read_files(&self) -> Result<(), Error> {
        self.read(Extent::All)
    }

    /// The same for the files that the command is likely to write, where there is no time for all.
    pub fn read_nearby_files(&self) -> Result<(), Error> {
        self.read(Extent::Nearby)
    }

    fn read(&self, extent: Extent) -> Result<(), Error> {
        let cannot = Error::cannot("read the files that may hold secrets");
        for (path, kind) in self.0.places.files(extent).map_err(&cannot)? {
            let values = files::secrets_in(&path, kind).map_err(&cannot)?;
            match kind {
                FileKind::Dotenv | FileKind::Credentials => {
                    self.store()
                        .found
                        .add(values.iter(), &self.store().bare_rules);
                }
                FileKind::Other => drop(self.add_guesses(&values)),
            }
        }
        Ok(())
    }

    /// Those that [`Self::read_files`] tries. Some may not exist.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.0.places.files(Extent::All).unwrap_or_default();
        files.into_iter().map(|(path, _)| path)
    }

    /// Those that the command line names.
    pub fn named_files(&self) -> Vec<PathBuf> {
        self.0.places.named().unwrap_or_default().0
    }

    /// Adds what a stream has shown to be secrets, and returns by how much that moved the version.
    pub fn add_guesses(&self, values: &[Arc<Known>]) -> Version {
        let Inner { store, guessed, .. } = &*self.0;
        let (random, chosen): (Vec<_>, Vec<_>) = values.iter().partition(|known| known.is_random);
        let add = |layer: &Layer, values: Vec<_>| {
            Version::from(!values.is_empty() && layer.add(values, &store.bare_rules))
        };
        add(&store.found, random) + add(guessed, chosen)
    }

    pub fn version(&self) -> Version {
        self.store().found.changes() + self.0.guessed.changes()
    }

    pub fn rules(&self) -> Arc<Rules> {
        let Inner { store, guessed, .. } = &*self.0;
        let indexes = [store.found.indexes(), guessed.indexes()]
            .into_iter()
            .flatten();
        let indexes = indexes.chain([store.listed_index()]).flatten();
        Arc::new(store.bare_rules.clone().with_known(indexes))
    }

    /// Has the rules made on another thread, if that takes long.
    pub async fn prepare(&self) {
        let Inner { store, guessed, .. } = &*self.0;
        if store.listed.len() + store.found.count() + guessed.count() > MOST_BUILT_IN_PLACE {
            let this = self.clone();
            let _ = workers::elsewhere(move || this.rules()).await;
        }
    }

    /// Gives every known value its name, as if it had been masked. A process that did not show a mask can
    /// then put it back.
    pub fn name_known_values(&self) {
        let Inner { store, guessed, .. } = &*self.0;
        let found = [store.found.values(), guessed.values()].concat();
        for known in store
            .listed
            .iter()
            .chain(&found)
            .filter(|known| known.origin != Origin::Output)
        {
            write_mask_for(known.value.as_bytes(), store.names(), &mut Vec::new());
        }
    }
}
