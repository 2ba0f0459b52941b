//! The host's side of `confine`: what to ask the supervisor for, and what to tell the caller.
//!
//! A [`Confinement`] is made for one command, or for all those of a session. Each job has a [`ConfinedRun`] in it.

mod complaints;
mod denials;
mod git;
mod inputs;
mod paths;
mod preset;
mod resolve;
mod setup;
mod support;
mod tmp;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use self::inputs::Inputs;
pub use self::support::support;

use self::setup::Setup;
use crate::error::Error;
use crate::lock::lock;
use crate::process::{CleanupProcess, Confined};
use crate::proxy::Caller;
use crate::spec::{Asker, Both, ConfineOptions, ConfinementReport, Denial};

pub struct Confinement {
    setup: Setup,
    /// A session's is started by its first call.
    cleanup: Mutex<Option<Arc<CleanupProcess>>>,
}

impl Confinement {
    /// Resolves every path. Fails unless commands can be confined as asked.
    pub fn new(options: &ConfineOptions, inputs: &Inputs) -> Result<Arc<Self>, Error> {
        Ok(Arc::new(Self {
            setup: Setup::new(options, inputs)?,
            cleanup: Mutex::default(),
        }))
    }

    pub fn new_run(self: Arc<Self>) -> ConfinedRun {
        ConfinedRun {
            caller: self.setup.proxy.as_ref().map(|proxy| proxy.new_caller()),
            confinement: self,
        }
    }

    /// Where the host finds what a command calls `path`.
    pub fn on_host(&self, path: &Path) -> PathBuf {
        tmp::on_host(&self.setup.paths, path).unwrap_or_else(|| path.to_owned())
    }

    /// Returns when a session's confinement has ended and its folders are gone.
    pub fn close(&self) {
        if let Some(cleanup) = lock(&self.cleanup).take() {
            cleanup.close();
        }
    }
}

pub struct ConfinedRun {
    confinement: Arc<Confinement>,
    caller: Option<Arc<Caller>>,
}

impl ConfinedRun {
    /// `inherited` gives a variable that the command would have had.
    pub fn variables(
        &self,
        inherited: impl Fn(&str) -> Option<String>,
    ) -> Vec<(&'static str, OsString)> {
        let scratch = Path::new(&self.confinement.setup.confine.scratch);
        // zsh writes its here-documents under the second, and ignores the first.
        let mut variables = vec![
            ("TMPDIR", scratch.into()),
            ("TMPPREFIX", scratch.join("zsh").into()),
        ];
        if let Some(caller) = &self.caller {
            let for_proxy = caller.variables(inherited).into_iter();
            variables.extend(for_proxy.map(|(name, value)| (name, value.into())));
        }
        variables
    }

    /// For a command that has the confinement to itself.
    pub fn alone(&self, asker: Arc<Asker>) -> Result<Confined, Error> {
        let Setup { confine, proxy, .. } = &self.confinement.setup;
        let proxy = proxy.as_ref().map(|proxy| proxy.start(asker)).transpose()?;
        Ok(Confined::Alone(Box::new(confine.clone()), proxy))
    }

    /// For a call of a session. If a command has destroyed the confinement, it is set up again.
    pub fn shared(&self, asker: Arc<Asker>, supervisor: &Path) -> Result<Confined, Error> {
        let Setup { confine, proxy, .. } = &self.confinement.setup;
        let mut current = lock(&self.confinement.cleanup);
        if let Some(broken) = current.take_if(|cleanup| !cleanup.takes_calls()) {
            broken.close();
        }
        if let Some(cleanup) = &*current {
            return Ok(Confined::Within(Arc::clone(cleanup)));
        }
        let proxy = proxy.as_ref().map(|proxy| proxy.start(asker)).transpose()?;
        let cleanup = Arc::new(CleanupProcess::start(supervisor, confine.clone(), proxy)?);
        *current = Some(Arc::clone(&cleanup));
        Ok(Confined::Within(cleanup))
    }

    pub fn describe(&self) -> ConfinementReport {
        self.confinement.setup.description.clone()
    }

    /// For a result with this output. Relative paths in it start from one of `directories`.
    pub fn denials(&self, output: &Both<String>, directories: &[PathBuf]) -> Vec<Denial> {
        let network = self.caller.iter().flat_map(|caller| caller.denials());
        self.with_files(network, output, directories)
    }

    /// For a reading.
    pub fn new_denials(&self, output: &Both<String>, directories: &[PathBuf]) -> Vec<Denial> {
        let network = self
            .caller
            .iter()
            .flat_map(|caller| caller.take_unread_denials());
        self.with_files(network, output, directories)
    }

    fn with_files(
        &self,
        network: impl Iterator<Item = Denial>,
        output: &Both<String>,
        directories: &[PathBuf],
    ) -> Vec<Denial> {
        let files = denials::infer(&self.confinement.setup.paths, output, directories);
        network.chain(files).collect()
    }
}
