//! Signals and descriptors, as every Unix has them.

use std::fs::File;
use std::io::{self, Read};
use std::mem::ManuallyDrop;
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd};
use std::sync::atomic::{AtomicI32, Ordering};

use rustix::process::Pid;

#[cfg(target_os = "linux")]
use super::linux as system;
#[cfg(target_os = "macos")]
use super::macos as system;

const STOP_REQUESTS: [libc::c_int; 4] = [libc::SIGTERM, libc::SIGINT, libc::SIGHUP, libc::SIGQUIT];

static SIGNAL_PIPE: AtomicI32 = AtomicI32::new(-1);

/// The signals that we receive, as a descriptor to poll. It is never closed: the handler's write would
/// then raise SIGPIPE, and so call the handler again without end.
pub struct Signals(ManuallyDrop<io::PipeReader>);

impl Signals {
    pub fn install() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        SIGNAL_PIPE.store(writer.into_raw_fd(), Ordering::Relaxed);
        for signal in STOP_REQUESTS
            .into_iter()
            .chain([libc::SIGCHLD, libc::SIGPIPE])
        {
            // SAFETY: the handler makes one async-signal-safe call.
            unsafe { libc::signal(signal, note_signal as *const () as libc::sighandler_t) };
        }
        Ok(Self(ManuallyDrop::new(reader)))
    }

    /// Forgets the signals so far, and says whether one of them asked us to end.
    pub fn take_stop_request(&mut self) -> bool {
        let mut signals = [0; 4096];
        let count = self.0.read(&mut signals).unwrap_or(0);
        signals[..count]
            .iter()
            .any(|&signal| STOP_REQUESTS.contains(&signal.into()))
    }
}

impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

extern "C" fn note_signal(signal: libc::c_int) {
    let byte = signal as u8;
    // SAFETY: one byte of our own stack goes to a descriptor that is never closed.
    unsafe {
        libc::write(
            SIGNAL_PIPE.load(Ordering::Relaxed),
            (&raw const byte).cast(),
            1,
        )
    };
}

/// Undoes the host's ignoring and blocking of signals, which would otherwise reach the command.
pub fn reset_signals() {
    system::reset_signal_dispositions();
    // SAFETY: an all-zero set is an empty one, and no old set is asked for.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut()) };
}

/// The foreground process group of this process's controlling terminal, if it has one.
pub fn foreground_group() -> Option<Pid> {
    let terminal = File::open("/dev/tty").ok()?;
    rustix::termios::tcgetpgrp(terminal).ok()
}

/// Closes all but stdio. It must be called before anything is opened.
pub fn close_inherited_descriptors() {
    if system::close_descriptors_from(3) {
        return;
    }
    let Ok(listing) = std::fs::read_dir("/dev/fd") else {
        return;
    };
    let open: Vec<i32> = listing
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: nothing in this process owns an inherited descriptor.
        unsafe { libc::close(descriptor) };
    }
}

/// For a child of `fork`, which must not use its other descriptors afterwards.
#[cfg(target_os = "linux")]
pub fn keep_only_as_stdin(socket: &std::os::fd::OwnedFd) -> io::Result<()> {
    rustix::stdio::dup2_stdin(socket)?;
    close_inherited_descriptors();
    Ok(())
}
