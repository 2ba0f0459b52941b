//! One job's part in a confinement: the variables that it gets, and what it was denied.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use super::denials::{self, Evidence};
use super::preset::{Risk, may_plant};
use super::setup::Setup;
use crate::lock::lock;
use crate::proxy::{Caller, Proxy};
use crate::spec::{Both, ConfinementReport, Denial};

pub struct ConfinedRun {
    /// The rules that held when it started, and those that hold now.
    setup: Arc<Setup>,
    latest_setup: Arc<Mutex<Arc<Setup>>>,
    /// Those that were there before it.
    risks: Vec<Risk>,
    proxy: Arc<Proxy>,
    caller: Option<Arc<Caller>>,
    command: String,
    started: SystemTime,
}

impl ConfinedRun {
    pub(super) fn new(
        latest_setup: Arc<Mutex<Arc<Setup>>>,
        proxy: Arc<Proxy>,
        command: &str,
    ) -> Self {
        let setup = Arc::clone(&lock(&latest_setup));
        Self {
            risks: setup.risks(),
            latest_setup,
            caller: setup.routes.as_ref().map(|_| proxy.new_caller()),
            setup,
            proxy,
            command: command.to_owned(),
            started: SystemTime::now(),
        }
    }

    /// `inherited` gives a variable that the command would have had.
    pub fn variables(
        &self,
        inherited: impl Fn(&str) -> Option<String>,
    ) -> Vec<(&'static str, OsString)> {
        let scratch = &self.setup.paths.scratch;
        // zsh writes its here-documents under the second, and ignores the first.
        let mut variables = vec![
            ("TMPDIR", scratch.into()),
            ("TMPPREFIX", scratch.join("zsh").into()),
        ];
        if let Some(project) = &self.setup.basis.project {
            variables.extend(project.variables().map(|(name, path)| (name, path.into())));
        }
        if let Some(caller) = &self.caller {
            let for_proxy = caller.variables(inherited).into_iter();
            variables.extend(for_proxy.map(|(name, value)| (name, value.into())));
        }
        variables
    }

    /// For the job's result. A confinement that was the job's alone gives back its published ports.
    pub fn finish(&self) -> ConfinementReport {
        if !self.setup.basis.inputs.is_shared {
            self.proxy.stop_publishing();
        }
        self.setup.report.clone()
    }

    /// For a result with this output. Relative paths in it start from one of `directories`.
    pub fn denials(&self, output: &Both<String>, directories: &[PathBuf]) -> Vec<Denial> {
        let refused = self.caller.as_deref().map(Caller::denials);
        self.with_inferred(refused.unwrap_or_default(), output, directories)
    }

    /// For a reading.
    pub fn new_denials(&self, output: &Both<String>, directories: &[PathBuf]) -> Vec<Denial> {
        let refused = self.caller.as_deref().map(Caller::take_unread_denials);
        self.with_inferred(refused.unwrap_or_default(), output, directories)
    }

    fn with_inferred(
        &self,
        mut refused: Vec<Denial>,
        output: &Both<String>,
        directories: &[PathBuf],
    ) -> Vec<Denial> {
        refused.extend(self.take_back_planted().iter().map(|file| Denial::Write {
            path: file.to_string_lossy().into_owned(),
        }));
        let evidence = Evidence::new(&self.command, self.started, directories);
        denials::add_inferred(refused, &self.setup, output, &evidence)
    }

    /// Returns the files in which the command had left something for git to run.
    fn take_back_planted(&self) -> Vec<PathBuf> {
        let latest = Arc::clone(&lock(&self.latest_setup));
        let mut files = self.setup.set_forbidden_aside();
        let mut risks = self.setup.risks();
        risks.retain(|risk| {
            !may_plant(&latest.allowed.write, &risk.file) && risk.take_back(&self.risks)
        });
        files.extend(risks.into_iter().map(|risk| risk.file));
        files
    }
}
