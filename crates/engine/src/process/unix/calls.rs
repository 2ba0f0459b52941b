//! The calls to the system that have no safe wrapper.

#![allow(unsafe_code)]

/// `action` runs when the host exits. Node's own clean-up hooks would miss `process.exit()`.
pub fn at_exit(action: extern "C" fn()) {
    // SAFETY: the addon is never unloaded, so `action` is still there.
    unsafe { libc::atexit(action) };
}

/// The niceness, the scheduling policy and the priority of I/O, of this thread.
#[cfg(target_os = "linux")]
pub fn priorities() -> Option<[libc::c_long; 3]> {
    const NICENESS_OF_A_PROCESS: libc::c_long = 0;
    const IO_OF_A_PROCESS: libc::c_long = 1;
    const THIS_THREAD: libc::c_long = 0;
    // SAFETY: each takes only numbers, and changes nothing.
    let found = unsafe {
        [
            libc::syscall(libc::SYS_getpriority, NICENESS_OF_A_PROCESS, THIS_THREAD),
            libc::syscall(libc::SYS_sched_getscheduler, THIS_THREAD),
            libc::syscall(libc::SYS_ioprio_get, IO_OF_A_PROCESS, THIS_THREAD),
        ]
    };
    (!found.contains(&-1)).then_some(found)
}

#[cfg(not(target_os = "linux"))]
pub fn priorities() -> Option<[libc::c_long; 3]> {
    None
}
