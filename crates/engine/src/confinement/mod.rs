//! The host's side of `confine`: what to ask the supervisor for, and what to tell the caller.
//!
//! A [`Confinement`] is made for one command, or for all those of a session. Each job has a
//! [`ConfinedRun`] in it, which keeps the rules that held when it started.

mod access;
mod denials;
mod inputs;
mod paths;
mod preset;
mod resolve;
mod run;
mod setup;
mod support;
mod text;
mod tmp;
mod watched;

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use self::inputs::Inputs;
pub use self::run::ConfinedRun;
pub use self::support::support;

use self::setup::Setup;
use crate::error::Error;
use crate::lock::lock;
use crate::output::LogFolder;
use crate::process::{CleanupProcess, Confined};
use crate::proxy::Proxy;
use crate::spec::{Access, Asker, ConfineOptions, Reach};

pub struct Confinement {
    setup: Arc<Mutex<Arc<Setup>>>,
    proxy: Arc<Proxy>,
    /// A session's is started by its first call. Whoever changes the setup holds this lock.
    cleanup: Mutex<Option<Arc<CleanupProcess>>>,
}

impl Confinement {
    /// Resolves every path and takes the published ports. Fails unless commands can be confined as asked.
    pub fn new(
        options: &ConfineOptions,
        inputs: Inputs,
        logs: Option<&LogFolder>,
    ) -> Result<Arc<Self>, Error> {
        let asks = matches!(options.network, Some(Reach::Hosts { asks: true, .. }));
        let proxy = Proxy::new(asks, &inputs.host_env);
        let setup = Setup::new(options, inputs, logs).map_err(Error::NotStarted)?;
        if let Some(routes) = &setup.routes {
            proxy.use_routes(proxy.reserve(routes)?);
        }
        Ok(Arc::new(Self {
            setup: Arc::new(Mutex::new(Arc::new(setup))),
            proxy,
            cleanup: Mutex::default(),
        }))
    }

    /// Readies it for a command whose text is `command`.
    pub fn start_run(
        &self,
        command: &str,
        asker: Arc<Asker>,
    ) -> Result<(ConfinedRun, Confined), Error> {
        let setup = self.setup();
        let confined = if setup.basis.inputs.is_shared {
            Confined::Within(self.cleanup_process(asker)?)
        } else {
            Confined::Alone(
                Box::new(setup.confine.clone()),
                self.start_proxy(&setup, asker)?,
            )
        };
        let run = ConfinedRun::new(Arc::clone(&self.setup), Arc::clone(&self.proxy), command);
        Ok((run, confined))
    }

    /// The part of `asked` that is not allowed yet, with its paths resolved from `directory`.
    pub fn missing_access(&self, asked: &Access, directory: &Path) -> Result<Access, Error> {
        access::missing(&self.setup_for_next_call()?, asked, directory).map_err(Error::NotStarted)
    }

    /// Gives later calls what [`Self::missing_access`] returned: all of it, or nothing.
    pub fn allow(&self, granted: &Access) -> Result<(), Error> {
        let cleanup = lock(&self.cleanup);
        let more = access::prepare(&self.setup_for_next_call()?, granted);
        let more = more.map_err(Error::NotStarted)?;
        self.renew(
            &more,
            cleanup.as_deref().filter(|cleanup| cleanup.takes_calls()),
        )
    }

    /// Where the host finds what a command calls `path`.
    pub fn on_host(&self, path: &Path) -> PathBuf {
        let moved = self.setup().paths.on_host(path);
        moved.unwrap_or_else(|| path.to_owned())
    }

    /// Returns when a session's confinement has ended, and its folders and ports are free.
    pub fn close(&self) {
        if let Some(cleanup) = lock(&self.cleanup).take() {
            cleanup.close();
        }
        self.proxy.stop_publishing();
        self.setup().set_forbidden_aside();
    }

    fn setup(&self) -> Arc<Setup> {
        Arc::clone(&lock(&self.setup))
    }

    /// It also denies what has come to exist since, such as the hooks of a new repository.
    fn setup_for_next_call(&self) -> Result<Setup, Error> {
        let fresh = self.setup().widened(&Access::default());
        fresh.map_err(Error::NotStarted)
    }

    /// If a command has destroyed the session's confinement, it is set up again.
    fn cleanup_process(&self, asker: Arc<Asker>) -> Result<Arc<CleanupProcess>, Error> {
        let mut current = lock(&self.cleanup);
        if let Some(broken) = current.take_if(|cleanup| !cleanup.takes_calls()) {
            broken.close();
        }
        if self.setup().watched.have_changed() {
            self.renew(&Access::default(), current.as_deref())?;
        }
        if let Some(cleanup) = &*current {
            return Ok(Arc::clone(cleanup));
        }
        let setup = self.setup();
        let proxy = self.start_proxy(&setup, asker)?;
        let cleanup = CleanupProcess::start(&setup.basis.inputs.supervisor, &setup.confine, proxy)?;
        Ok(Arc::clone(current.insert(Arc::new(cleanup))))
    }

    fn renew(&self, more: &Access, running: Option<&CleanupProcess>) -> Result<(), Error> {
        let old = self.setup();
        old.set_forbidden_aside();
        let new = old.widened(more).map_err(Error::NotStarted)?;
        let reserved = new.routes.as_ref().map(|routes| self.proxy.reserve(routes));
        let reserved = reserved.transpose()?;
        if let Some(cleanup) = running {
            // A confinement that began with no proxy has no `ask`.
            let proxy = match old.routes {
                None => self.start_proxy(&new, Arc::new(drop))?,
                Some(_) => None,
            };
            if old.confine.has_same_rules(&new.confine) && !old.watched.is_denied_file_replaced() {
                cleanup.update_network(&new.confine)?;
            } else {
                cleanup.replace_fork_server(&new.confine, proxy)?;
            }
        }
        if let Some(reserved) = reserved {
            self.proxy.use_routes(reserved);
        }
        *lock(&self.setup) = Arc::new(new);
        Ok(())
    }

    fn start_proxy(&self, setup: &Setup, asker: Arc<Asker>) -> Result<Option<OwnedFd>, Error> {
        let routes = setup.routes.as_ref();
        routes.map(|_| self.proxy.start(asker)).transpose()
    }
}
