//! Supervisors that have seen a command through, and wait a moment for another.
//!
//! Starting a supervisor takes about as long as starting a shell. So calls that follow each other
//! closely share one, provided that a new one would inherit nothing else from the host: after
//! `process.setuid`, no command may run as root.

use std::os::unix::net::UnixStream;
use std::sync::{Mutex, Once};
use std::thread;
use std::time::Duration;

use aioson_protocol::Start;
use rustix::process::Signal;

use super::calls;
use super::heritage::Heritage;
use super::supervisor::Supervisor;
use crate::lock::lock;

/// An older supervisor takes no more commands. So an idle host has no child, and a change that
/// [`Heritage`] does not see, such as a move to another cgroup, holds for all commands after this long.
const OLDEST: Duration = Duration::from_secs(1);
const MOST_KEPT: usize = 8;
const SWEEP_INTERVAL: Duration = Duration::from_millis(100);

static SPARES: Mutex<Spares> = Mutex::new(Spares {
    waiting: Vec::new(),
    is_swept: false,
});

struct Spares {
    waiting: Vec<Spare>,
    /// Whether a thread is running [`sweep`].
    is_swept: bool,
}

/// A supervisor that leads a process group can no longer come to lead a session.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    LeadsGroup,
    LeadsSession,
}

impl Kind {
    pub fn needed_for(start: &Start) -> Self {
        if start.needs_session() {
            Self::LeadsSession
        } else {
            Self::LeadsGroup
        }
    }
}

struct Spare {
    supervisor: Supervisor,
    kind: Kind,
    /// The control socket for its next command.
    socket: UnixStream,
    heritage: Heritage,
}

impl Spare {
    fn is_too_old(&self) -> bool {
        self.supervisor.age() > OLDEST
    }
}

/// A supervisor that is as good as a new one, and its control socket.
pub fn take(kind: Kind) -> Option<(Supervisor, UnixStream)> {
    let mut spares = lock(&SPARES);
    let place = spares
        .waiting
        .iter()
        .rposition(|spare| spare.kind == kind)?;
    let spare = spares.waiting.remove(place);
    drop(spares);
    if !spare.is_too_old() && Heritage::of_this_thread().as_ref() == Some(&spare.heritage) {
        // Somebody may have suspended it meanwhile.
        spare.supervisor.signal(Signal::CONT);
        return Some((spare.supervisor, spare.socket));
    }
    dismiss(spare.supervisor, spare.socket);
    None
}

/// For a supervisor with no child, which waits for a command on the other end of `socket`.
pub fn keep(supervisor: Supervisor, kind: Kind, socket: UnixStream) {
    static CLEANS_UP: Once = Once::new();
    CLEANS_UP.call_once(|| calls::at_exit(dismiss_all));

    // Read now and not at its start, since its last command may have changed it, as with `prlimit`.
    let heritage = Heritage::of(supervisor.pid()).filter(|_| supervisor.age() < OLDEST);
    let mut spares = lock(&SPARES);
    match heritage {
        Some(heritage) if spares.waiting.len() < MOST_KEPT && spares.ensure_swept() => {
            spares.waiting.push(Spare {
                supervisor,
                kind,
                socket,
                heritage,
            });
        }
        _ => {
            drop(spares);
            dismiss(supervisor, socket);
        }
    }
}

/// For a host that is ending: nobody else might reap them.
extern "C" fn dismiss_all() {
    dismiss_where(|_| true);
}

impl Spares {
    /// False if the system refuses a thread.
    fn ensure_swept(&mut self) -> bool {
        let sweeper = thread::Builder::new().name("aioson-sandbox".into());
        self.is_swept = self.is_swept || sweeper.spawn(sweep).is_ok();
        self.is_swept
    }
}

/// Dismisses each spare as it grows too old, and returns when none is left.
fn sweep() {
    loop {
        thread::sleep(SWEEP_INTERVAL);
        dismiss_where(Spare::is_too_old);
        let mut spares = lock(&SPARES);
        if spares.waiting.is_empty() {
            spares.is_swept = false;
            return;
        }
    }
}

fn dismiss_where(condition: fn(&Spare) -> bool) {
    let leaving: Vec<_> = lock(&SPARES)
        .waiting
        .extract_if(.., |spare| condition(spare))
        .collect();
    for spare in leaving {
        dismiss(spare.supervisor, spare.socket);
    }
}

fn dismiss(supervisor: Supervisor, socket: UnixStream) {
    // This ends one that the host may no longer signal.
    drop(socket);
    supervisor.kill();
}
