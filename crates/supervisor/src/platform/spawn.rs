//! Makes a process, and turns it into a program. glibc's `posix_spawn` would not do: it leaves two
//! signals ignored in the child, and has no room for the steps of confinement.

use std::ffi::{CStr, CString, OsString, c_char};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr::null;

use rustix::process::{Pid, getpid};

/// The status of a child that could not become its program.
const NOT_STARTED: i32 = 127;
/// Runs a script that has no `#!`. Every libc but musl does this itself.
const THROUGH_SH: [&CStr; 3] = [c"/bin/sh", c"-c", cr#"exec "$0" "$@""#];

pub struct Program {
    words: Vec<CString>,
    variables: Vec<CString>,
}

impl Program {
    /// `words` is not empty.
    pub fn new(words: &[OsString], variables: &[(OsString, OsString)]) -> io::Result<Self> {
        let assignment = |(name, value): &(OsString, OsString)| {
            CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())
        };
        Ok(Self {
            words: words
                .iter()
                .map(|word| CString::new(word.as_bytes()))
                .collect::<Result<_, _>>()?,
            variables: variables.iter().map(assignment).collect::<Result<_, _>>()?,
        })
    }

    /// For a script with no `#!`, libc copies the list of arguments to the stack.
    pub fn stack_size(&self) -> usize {
        256 * 1024 + self.words.len() * size_of::<usize>()
    }

    /// Looks for the program on its own `PATH`. Returns only if it could not be started. It is for a
    /// child of [`spawn`], which must read no variable afterwards.
    pub fn exec(&self) -> io::Error {
        let (words, variables) = (pointers(&self.words), pointers(&self.variables));
        // SAFETY: the lists end with null, and outlive the calls. The supervisor has one thread, and
        // `spawn` gives it its own variables back before it runs again.
        unsafe {
            environment().write(variables.as_ptr());
            libc::execvp(words[0], words.as_ptr());
            if io::Error::last_os_error().raw_os_error() == Some(libc::ENOEXEC) {
                let words = [&THROUGH_SH.map(CStr::as_ptr)[..], &words].concat();
                libc::execv(words[0], words.as_ptr());
            }
        }
        io::Error::last_os_error()
    }
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings
        .iter()
        .map(|string| string.as_ptr())
        .chain([null()])
        .collect()
}

#[cfg(target_os = "linux")]
fn environment() -> *mut *const *const c_char {
    unsafe extern "C" {
        static mut environ: *const *const c_char;
    }
    &raw mut environ
}

#[cfg(target_os = "macos")]
fn environment() -> *mut *const *const c_char {
    // SAFETY: it only returns an address.
    unsafe { libc::_NSGetEnviron().cast() }
}

/// Runs `child` in a new process, which exits if it returns. The process borrows our memory until
/// its `exec`, which saves the copying that `fork` does.
#[cfg(target_os = "linux")]
pub fn spawn(stack_size: usize, mut child: &mut dyn FnMut()) -> io::Result<Pid> {
    extern "C" fn run(child: *mut std::ffi::c_void) -> i32 {
        // SAFETY: it is the reference that `spawn` passed, and `spawn` has not returned.
        unsafe { (*child.cast::<&mut dyn FnMut()>())() };
        NOT_STARTED
    }

    // `u128` gives it a stack's alignment.
    let mut stack = Vec::<u128>::with_capacity(stack_size / size_of::<u128>());
    let top = stack.spare_capacity_mut().as_mut_ptr_range().end;
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: this process has one thread, which sleeps until the child has called `exec` or
    // exited. So the child finds no lock held, and nothing else touches `stack` or `child`.
    started(unsafe {
        // `Program::exec` points this at the command's variables, in the memory that we share.
        let own_variables = environment().read();
        let pid = libc::clone(run, top.cast(), flags, (&raw mut child).cast());
        environment().write(own_variables);
        pid
    })
}

/// Runs `child` in a new process, which exits if it returns.
#[cfg(target_os = "macos")]
pub fn spawn(_stack_size: usize, child: &mut dyn FnMut()) -> io::Result<Pid> {
    // SAFETY: this process has one thread, so the child finds no lock held and may run any code.
    let pid = unsafe { libc::fork() };
    if pid == 0 {
        child();
        // SAFETY: it takes a number, and does not return.
        unsafe { libc::_exit(NOT_STARTED) };
    }
    started(pid)
}

fn started(pid: i32) -> io::Result<Pid> {
    Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)
}

/// For a child before its `exec`.
pub fn inherit_as(descriptor: &OwnedFd, number: RawFd) -> io::Result<()> {
    // SAFETY: whatever had that number belongs to the supervisor, whose own copy is untouched.
    if unsafe { libc::dup2(descriptor.as_raw_fd(), number) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

/// For a child that leads its process group. Asking from the background would stop it with SIGTTOU.
pub fn take_foreground(terminal: &OwnedFd) -> io::Result<()> {
    // SAFETY: no handler is installed, only ignoring and the default.
    let on_ttou = |action| unsafe { libc::signal(libc::SIGTTOU, action) };
    on_ttou(libc::SIG_IGN);
    let taken = rustix::termios::tcsetpgrp(terminal, getpid());
    on_ttou(libc::SIG_DFL);
    Ok(taken?)
}

#[cfg(test)]
mod tests {
    use rustix::process::{WaitOptions, waitpid};

    use super::*;

    #[test]
    fn the_parent_keeps_its_own_variables() {
        let before: Vec<_> = std::env::vars_os().collect();
        let program = Program::new(&["true".into()], &[("THEIRS".into(), "1".into())]).unwrap();
        let child = spawn(program.stack_size(), &mut || drop(program.exec())).unwrap();
        let (_, status) = waitpid(Some(child), WaitOptions::empty()).unwrap().unwrap();
        assert_eq!(status.exit_status(), Some(0));
        // A failure must not print them.
        assert!(std::env::vars_os().eq(before));
    }
}
