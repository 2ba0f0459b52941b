//! A supervisor that is started ahead of its command.
//!
//! Starting a supervisor takes about as long as starting a shell. So when a call ends, one is parked for
//! the next, while the caller is busy with the result. It runs one command, like any other.

use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::{Arc, Mutex, Once, Weak};

use rustix::process::Signal;

use super::attributes::InheritedAttributes;
use super::calls;
use super::supervisor::Supervisor;
use crate::lock::lock;

/// Every place, so that all can be closed when the host exits.
static ALL: Mutex<Vec<Weak<Mutex<Place>>>> = Mutex::new(Vec::new());

/// A place for one parked supervisor. Dropping the last clone ends the supervisor.
#[derive(Clone)]
pub struct Standby(Arc<Mutex<Place>>);

enum Place {
    Empty,
    Holds(Parked),
    Closed,
}

struct Parked {
    /// It is dropped first, which ends a supervisor that the host may no longer signal.
    socket: UnixStream,
    supervisor: Supervisor,
    /// What it inherited from the host.
    attributes: InheritedAttributes,
}

impl Default for Standby {
    fn default() -> Self {
        static CLOSES_AT_EXIT: Once = Once::new();
        CLOSES_AT_EXIT.call_once(|| calls::at_exit(close_all));

        let place = Arc::new(Mutex::new(Place::Empty));
        let mut all = lock(&ALL);
        all.retain(|place| place.strong_count() > 0);
        all.push(Arc::downgrade(&place));
        Self(place)
    }
}

impl Standby {
    /// Parks a supervisor, unless one is there. A failure is left for the next call to meet and report.
    pub(super) fn fill(&self, executable: &Path) {
        let mut place = lock(&self.0);
        if matches!(*place, Place::Empty)
            && let Some(parked) = Parked::start(executable)
        {
            *place = Place::Holds(parked);
        }
    }

    /// The parked supervisor and its socket, provided that a new one would inherit just the same from
    /// the host: after `process.setuid`, no command may run as root.
    pub(super) fn take(&self) -> Option<(Supervisor, UnixStream)> {
        let parked = self.leave(Place::Empty)?;
        if InheritedAttributes::of_this_thread().as_ref() != Some(&parked.attributes) {
            parked.dismiss();
            return None;
        }
        // Somebody may have suspended it meanwhile.
        parked.supervisor.signal(Signal::CONT);
        Some((parked.supervisor, parked.socket))
    }

    /// Returns when the parked supervisor has gone. No other is parked afterwards.
    pub fn close(&self) {
        if let Some(parked) = self.leave(Place::Closed) {
            parked.dismiss();
        }
    }

    /// Leaves the place as `new`, unless it is closed, and returns what it held.
    fn leave(&self, new: Place) -> Option<Parked> {
        let mut place = lock(&self.0);
        if matches!(*place, Place::Closed) {
            return None;
        }
        match std::mem::replace(&mut *place, new) {
            Place::Holds(parked) => Some(parked),
            Place::Empty | Place::Closed => None,
        }
    }
}

impl Parked {
    fn start(executable: &Path) -> Option<Self> {
        // These are read first, so that a change while it starts counts as a change.
        let attributes = InheritedAttributes::of_this_thread()?;
        let (socket, theirs) = UnixStream::pair().ok()?;
        Some(Self {
            socket,
            supervisor: Supervisor::start(executable, theirs.into()).ok()?,
            attributes,
        })
    }

    fn dismiss(self) {
        drop(self.socket);
        self.supervisor.kill();
    }
}

/// A parked supervisor would end by itself, but in a container with no init nobody would reap it.
extern "C" fn close_all() {
    for place in lock(&ALL).iter().filter_map(Weak::upgrade) {
        Standby(place).close();
    }
}
