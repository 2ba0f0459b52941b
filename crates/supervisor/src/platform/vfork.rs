//! Starts a program on Linux without copying this process first, which `fork` does. glibc's `posix_spawn`
//! would do too, but it leaves two signals ignored in the child.

use std::ffi::{CString, c_char, c_int, c_void};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::ptr::null;

use rustix::process::{Pid, WaitOptions, waitpid};

struct Plan {
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    stdio: [c_int; 3],
    failed: bool,
}

/// Starts `words[0]`, a path, in a process group of its own. `None` if it could not, for whatever reason.
/// Each of `stdio` is above 2.
pub fn spawn_lean<'a>(
    words: impl Iterator<Item = &'a String>,
    env: &[(String, String)],
    stdio: [BorrowedFd; 3],
) -> Option<Pid> {
    let words: Vec<_> = words
        .map(|word| CString::new(word.as_str()).ok())
        .collect::<Option<_>>()?;
    let env: Vec<_> = env
        .iter()
        .map(|(name, value)| CString::new([name, "=", value].concat()).ok())
        .collect::<Option<_>>()?;
    let pointers = |strings: &[CString]| {
        strings
            .iter()
            .map(|string| string.as_ptr())
            .chain([null()])
            .collect()
    };
    let mut plan = Plan {
        argv: pointers(&words),
        envp: pointers(&env),
        stdio: stdio.map(|fd| fd.as_raw_fd()),
        failed: false,
    };
    // With room for a signal handler's frame. `u128` gives it a stack's alignment.
    let mut stack = Vec::<u128>::with_capacity(4096);
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child runs on `stack` and touches only `plan`. This process, which has one thread, sleeps
    // until the child has called `exec` or exited, so both outlive their use and nothing else touches them.
    let pid = unsafe {
        libc::clone(
            child,
            stack.as_mut_ptr().add(stack.capacity()).cast(),
            flags,
            (&raw mut plan).cast(),
        )
    };
    let pid = Pid::from_raw(pid.max(0))?;
    if plan.failed {
        let _ = waitpid(Some(pid), WaitOptions::empty());
        return None;
    }
    Some(pid)
}

extern "C" fn child(plan: *mut c_void) -> c_int {
    // SAFETY: `plan` is the one above, with its lists ended by null, and these calls are async-signal-safe.
    unsafe {
        let plan = &mut *plan.cast::<Plan>();
        let is_ready = libc::setpgid(0, 0) == 0
            && (0..)
                .zip(plan.stdio)
                .all(|(target, fd)| libc::dup2(fd, target) == target);
        if is_ready {
            libc::execve(plan.argv[0], plan.argv.as_ptr(), plan.envp.as_ptr());
        }
        plan.failed = true;
    }
    127
}
