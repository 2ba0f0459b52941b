//! The host's side of `confine`: what to ask the supervisor for, and what to tell the caller.
//!
//! An [`Enclosure`] is made for one command, or for all those of a session. Each job has a [`Stay`] in it.

mod complaints;
mod denials;
mod git;
mod paths;
mod plan;
mod preset;
mod resolve;
mod site;
mod support;
mod tmp;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use self::site::Site;
pub use self::support::support;

use self::plan::Plan;
use crate::error::Error;
use crate::lock::lock;
use crate::process::{Confined, Warden};
use crate::proxy::Caller;
use crate::spec::{Asker, Both, ConfineOptions, Confinement, Denial};

pub struct Enclosure {
    plan: Plan,
    /// A session's is started by its first call.
    warden: Mutex<Option<Arc<Warden>>>,
}

impl Enclosure {
    /// Resolves every path. Fails unless commands can be confined as asked.
    pub fn new(options: &ConfineOptions, site: &Site) -> Result<Arc<Self>, Error> {
        Ok(Arc::new(Self {
            plan: Plan::new(options, site)?,
            warden: Mutex::default(),
        }))
    }

    pub fn stay(self: Arc<Self>) -> Stay {
        Stay {
            caller: self.plan.proxy.as_ref().map(|proxy| proxy.new_caller()),
            enclosure: self,
        }
    }

    /// Where the host finds what a command calls `path`.
    pub fn on_host(&self, path: &Path) -> PathBuf {
        tmp::on_host(&self.plan.paths, path).unwrap_or_else(|| path.to_owned())
    }

    /// Returns when a session's confinement has ended and its folders are gone.
    pub fn close(&self) {
        if let Some(warden) = lock(&self.warden).take() {
            warden.close();
        }
    }
}

pub struct Stay {
    enclosure: Arc<Enclosure>,
    caller: Option<Arc<Caller>>,
}

impl Stay {
    /// `inherited` gives a variable that the command would have had.
    pub fn variables(
        &self,
        inherited: impl Fn(&str) -> Option<String>,
    ) -> Vec<(&'static str, OsString)> {
        let scratch = Path::new(&self.enclosure.plan.confine.scratch);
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

    /// For a command that has the enclosure to itself.
    pub fn alone(&self, asker: Arc<Asker>) -> Result<Confined, Error> {
        let Plan { confine, proxy, .. } = &self.enclosure.plan;
        let proxy = proxy.as_ref().map(|proxy| proxy.start(asker)).transpose()?;
        Ok(Confined::Alone(Box::new(confine.clone()), proxy))
    }

    /// For a call of a session. If a command has destroyed the confinement, it is set up again.
    pub fn shared(&self, asker: Arc<Asker>, supervisor: &Path) -> Result<Confined, Error> {
        let Plan { confine, proxy, .. } = &self.enclosure.plan;
        let mut current = lock(&self.enclosure.warden);
        if let Some(broken) = current.take_if(|warden| !warden.takes_calls()) {
            broken.close();
        }
        if let Some(warden) = &*current {
            return Ok(Confined::Within(Arc::clone(warden)));
        }
        let proxy = proxy.as_ref().map(|proxy| proxy.start(asker)).transpose()?;
        let warden = Arc::new(Warden::start(supervisor, confine.clone(), proxy)?);
        *current = Some(Arc::clone(&warden));
        Ok(Confined::Within(warden))
    }

    pub fn describe(&self) -> Confinement {
        self.enclosure.plan.description.clone()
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
        let files = denials::infer(&self.enclosure.plan.paths, output, directories);
        network.chain(files).collect()
    }
}
