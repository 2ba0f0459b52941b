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
use crate::process::Confined;
use crate::spec::{Asker, Both, ConfineOptions, ConfinementReport, Denial};

pub fn support(_: &Path) -> Support {
    Support::unavailable(ONLY_ON_LINUX.into())
}

pub enum Confinement {}

impl Confinement {
    pub fn new(_: &ConfineOptions, _: &Inputs) -> Result<Arc<Self>, Error> {
        Err(Error::NotStarted(ONLY_ON_LINUX.into()))
    }

    pub fn new_run(self: Arc<Self>) -> ConfinedRun {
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

    pub fn alone(&self, _: Arc<Asker>) -> Result<Confined, Error> {
        match self.0 {}
    }

    pub fn shared(&self, _: Arc<Asker>, _: &Path) -> Result<Confined, Error> {
        match self.0 {}
    }

    pub fn describe(&self) -> ConfinementReport {
        match self.0 {}
    }

    pub fn denials(&self, _: &Both<String>, _: &[PathBuf]) -> Vec<Denial> {
        match self.0 {}
    }

    pub fn new_denials(&self, _: &Both<String>, _: &[PathBuf]) -> Vec<Denial> {
        match self.0 {}
    }
}
