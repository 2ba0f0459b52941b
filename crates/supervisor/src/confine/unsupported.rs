//! Where there is no way to confine a command, asking for it fails.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use aioson_protocol::confinement::{Confine, Support};

use crate::control::Control;
use crate::platform::Signals;

const REASON: &str = "this system has no Landlock";

pub enum Restrictions {}

impl Restrictions {
    pub fn prepare(_: &Confine, _: Option<&OwnedFd>) -> Result<Self, String> {
        Err(REASON.into())
    }

    pub fn follow(&self, _: rustix::process::Pid) {}

    pub fn apply(&mut self, _: &Path) -> Result<(), String> {
        match *self {}
    }
}

pub fn keep_for_session(
    _: &Confine,
    _: (OwnedFd, Option<OwnedFd>),
    _: &mut Control,
    _: &mut Signals,
    _: fn() -> io::Result<()>,
) -> Result<(), String> {
    Err(REASON.into())
}

pub fn not_enforced() -> Vec<String> {
    Vec::new()
}

pub fn try_support() -> Support {
    Support::unavailable(REASON.into())
}
