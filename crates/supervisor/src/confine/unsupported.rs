//! Where there is no way to confine a command, asking for it fails.

use aioson_protocol::confinement::{Confine, Support};

const REASON: &str = "this system has no Landlock";

pub enum Restrictions {}

impl Restrictions {
    pub fn prepare(_: &Confine) -> Result<Self, String> {
        Err(REASON.into())
    }

    pub fn apply(&mut self) -> std::io::Result<()> {
        match *self {}
    }
}

pub fn not_enforced() -> Vec<String> {
    Vec::new()
}

pub fn try_support() -> Support {
    Support::unavailable(REASON.into())
}
