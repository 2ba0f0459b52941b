//! Windows confines nothing, so no confinement can be made.

#![allow(dead_code, reason = "nothing gets as far as using it")]

mod inputs;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aioson_protocol::confinement::Support;

pub use self::inputs::Inputs;

use self::inputs::ONLY_ON_LINUX;
use crate::error::Error;
use crate::output::LogFolder;
use crate::process::Confined;
use crate::spec::{Access, Asker, Both, ConfineOptions, ConfinementReport, Denial};

pub fn support(_: &Path) -> Support {
    Support::unavailable(ONLY_ON_LINUX.into())
}

pub enum Confinement {}

impl Confinement {
    pub fn new(_: &ConfineOptions, _: Inputs, _: Option<&LogFolder>) -> Result<Arc<Self>, Error> {
        Err(Error::NotStarted(ONLY_ON_LINUX.into()))
    }

    pub fn start_run(&self, _: &str, _: Arc<Asker>) -> Result<(ConfinedRun, Confined), Error> {
        match *self {}
    }

    pub fn missing_access(&self, _: &Access, _: &Path) -> Result<Access, Error> {
        match *self {}
    }

    pub fn allow(&self, _: &Access) -> Result<(), Error> {
        match *self {}
    }

    pub fn on_host(&self, _: &Path) -> PathBuf {
        match *self {}
    }

    pub fn close(&self) {}
}

pub struct ConfinedRun(Confinement);

impl ConfinedRun {
    pub fn variables(&self, _: impl Fn(&str) -> Option<String>) -> Vec<(&'static str, OsString)> {
        match self.0 {}
    }

    pub fn finish(&self) -> ConfinementReport {
        match self.0 {}
    }

    pub fn denials(&self, _: &Both<String>, _: &[PathBuf]) -> Vec<Denial> {
        match self.0 {}
    }

    pub fn new_denials(&self, _: &Both<String>, _: &[PathBuf]) -> Vec<Denial> {
        match self.0 {}
    }
}
