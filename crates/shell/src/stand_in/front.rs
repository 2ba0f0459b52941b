//! The stand-in is two processes. The client waits for the *front*, which exits when the shell does. The
//! *worker* runs the job, and stays for as long as something that `&` has left can still write.
//!
//! They share a socket. The front sends the number of each signal that it gets, and the worker sends the
//! shell's status. If the socket closes before that, the front was killed.

#![allow(unsafe_code, reason = "forking and signals have no safe interface")]

use std::ffi::c_int;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicI32, Ordering};

use rustix::process::{Pid, Resource, Rlimit, WaitOptions, setrlimit, waitpid};

/// The status after a refusal or a failure of our own, as `timeout` and `env` have it.
pub const NOT_RUN: u8 = 125;

/// After one of these, what the shell leaves behind is stopped too.
pub const ENDING_SIGNALS: [c_int; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM];
const OTHER_SIGNALS: [c_int; 3] = [libc::SIGUSR1, libc::SIGUSR2, libc::SIGALRM];

/// The front's end of the socket. In the worker it is -1, so a signal to the whole group is passed on once.
static TO_WORKER: AtomicI32 = AtomicI32::new(-1);

#[derive(Clone, Copy)]
pub enum ShellStatus {
    Code(u8),
    Signal(u8),
}

pub enum Role {
    /// With the worker's id.
    Front(File, Option<Pid>),
    Worker(File),
}

/// To be called while there is one thread.
pub fn split() -> io::Result<Role> {
    let (front, worker) = UnixStream::pair()?;
    // Codex's sandbox refuses `send`, which a `UnixStream` would use.
    let [front, worker] = [front, worker].map(|end| File::from(OwnedFd::from(end)));
    TO_WORKER.store(front.as_raw_fd(), Ordering::Relaxed);
    for signal in ENDING_SIGNALS.into_iter().chain(OTHER_SIGNALS) {
        let handler = pass_on as extern "C" fn(c_int) as libc::sighandler_t;
        // SAFETY: the handler only loads an atomic and calls `write`.
        unsafe { set_unless_ignored(signal, handler) };
    }
    // SAFETY: the process has one thread, so the child may do all that the parent could.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => {
            TO_WORKER.store(-1, Ordering::Relaxed);
            Ok(Role::Worker(worker))
        }
        worker => Ok(Role::Front(front, Pid::from_raw(worker))),
    }
}

extern "C" fn pass_on(signal: c_int) {
    let (socket, number) = (TO_WORKER.load(Ordering::Relaxed), [signal as u8]);
    if socket >= 0 {
        // SAFETY: the buffer has one byte, and the socket stays open until the front exits.
        unsafe { libc::write(socket, number.as_ptr().cast(), 1) };
    }
}

/// For a worker that outlives the front. A client that signals their group then ends it, and with it what
/// `&` has left, as under bash.
pub fn stop_catching_signals() {
    for signal in ENDING_SIGNALS {
        // SAFETY: it touches no memory.
        unsafe { set_unless_ignored(signal, libc::SIG_DFL) };
    }
}

/// One that is ignored, as under `nohup`, stays so.
///
/// # Safety
/// `handler` must be fit to run as a signal's handler.
unsafe fn set_unless_ignored(signal: c_int, handler: libc::sighandler_t) {
    // SAFETY: the caller answers for the handler.
    unsafe {
        if libc::signal(signal, handler) == libc::SIG_IGN {
            libc::signal(signal, libc::SIG_IGN);
        }
    }
}

/// What the worker does once it has sent the status.
#[derive(Clone, Copy, PartialEq)]
pub enum Then {
    Exits,
    Stays,
}

impl ShellStatus {
    pub fn send(self, then: Then, mut to_front: &File) {
        let (signal, code) = match self {
            Self::Code(code) => (0, code),
            Self::Signal(number) => (number, number.saturating_add(128)),
        };
        let _ = to_front.write_all(&[signal, code, then as u8]);
    }
}

/// Waits for the shell's status. It returns the code, or dies of the signal as the shell did.
pub fn await_status(mut from_worker: &File, worker: Option<Pid>) -> io::Result<u8> {
    let mut message = [0; 3];
    (from_worker.read_exact(&mut message))
        .map_err(|_| io::Error::other("the process that ran it has died"))?;
    let [signal, code, then] = message;
    if then == Then::Exits as u8 {
        // In a container there may be nobody else to reap it.
        let _ = waitpid(worker, WaitOptions::empty());
    }
    if signal != 0 {
        // The shell has left its own core, if one was wanted.
        let none = Rlimit {
            current: Some(0),
            maximum: Some(0),
        };
        let _ = setrlimit(Resource::Core, none);
        // SAFETY: neither call touches memory.
        unsafe {
            libc::signal(signal.into(), libc::SIG_DFL);
            libc::raise(signal.into());
        }
    }
    Ok(code)
}

/// `aioson-sandbox shell` holds the other end of descriptor 3, and cannot pass on its own SIGKILL. This
/// makes the descriptor ours, so that no command inherits it.
pub fn take_line_to_node() -> Option<File> {
    const DESCRIPTOR: c_int = 3;
    // SAFETY: `fcntl` touches no memory. If it succeeds the descriptor is open, and since nothing has been
    // opened yet it was inherited, and has no other owner.
    unsafe {
        (libc::fcntl(DESCRIPTOR, libc::F_SETFD, libc::FD_CLOEXEC) == 0)
            .then(|| File::from_raw_fd(DESCRIPTOR))
    }
}
