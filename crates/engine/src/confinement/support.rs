//! What this system can enforce. A supervisor tries it all, since the host must never be confined.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use aioson_protocol::confinement::Support;
use aioson_protocol::{MISMATCH, frame};

use super::inputs::ONLY_ON_LINUX;

/// A refusal is not remembered: it may pass, and must not weaken every later command.
static HAS_ALL_NAMESPACES: AtomicBool = AtomicBool::new(false);

pub fn support(supervisor: &Path) -> Support {
    if !cfg!(target_os = "linux") {
        return Support::unavailable(ONLY_ON_LINUX.into());
    }
    let answer = std::process::Command::new(supervisor)
        .arg(Support::FLAG)
        .env_clear()
        .output();
    let support = answer.and_then(|mut answer| {
        frame::take(&mut answer.stdout).unwrap_or_else(|| Err(std::io::Error::other(MISMATCH)))
    });
    support
        .unwrap_or_else(|error| Support::unavailable(format!("cannot ask the supervisor: {error}")))
}

/// What needs a namespace.
#[derive(Clone, Copy)]
pub struct Namespaces {
    pub loopback: bool,
    pub views: bool,
}

impl Namespaces {
    pub const ALL: Self = Self {
        loopback: true,
        views: true,
    };

    /// Fails, with the reason, where nothing can be confined.
    pub fn find(supervisor: &Path) -> Result<Self, String> {
        if HAS_ALL_NAMESPACES.load(Ordering::Relaxed) {
            return Ok(Self::ALL);
        }
        let Support {
            reason,
            loopback,
            views,
            ..
        } = support(supervisor);
        HAS_ALL_NAMESPACES.store(loopback && views, Ordering::Relaxed);
        reason.map_or(Ok(Self { loopback, views }), Err)
    }
}
