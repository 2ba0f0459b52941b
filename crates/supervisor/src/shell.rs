//! Starts the command's first process.

use std::io::{self, ErrorKind};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::Pid;

use crate::confine::Restrictions;
use crate::control::Pipes;
use crate::messages::Start;
use crate::platform;

/// Only a number can come back from between fork and exec. No system call fails with this one.
const NOT_CONFINED: i32 = 9999;

/// The error is a sentence for the caller.
pub fn start(start: &Start, pipes: Pipes) -> Result<Pid, String> {
    if let Some(cwd) = &start.cwd {
        std::env::set_current_dir(cwd).map_err(|error| directory_fault(cwd, &error))?;
    }
    #[cfg(target_os = "linux")]
    if let Some(shell) = start_quickly(start, &pipes) {
        return Ok(shell);
    }
    let mut command = Command::new(&start.program);
    command
        .args(&start.args)
        .env_clear()
        .envs(start.env.iter().map(|(name, value)| (name, value)))
        .stdin(pipes.stdin.map_or_else(Stdio::null, Stdio::from))
        .stdout(pipes.stdout)
        .stderr(pipes.stderr)
        .process_group(0);
    let mut restrictions = start
        .confine
        .as_ref()
        .map(Restrictions::prepare)
        .transpose()
        .map_err(cannot_confine)?;
    platform::before_exec(&mut command, move || {
        restrictions
            .iter_mut()
            .try_for_each(Restrictions::apply)
            .map_err(|_| io::Error::from_raw_os_error(NOT_CONFINED))
    });
    let child = command
        .spawn()
        .map_err(|error| program_fault(&start.program, &error))?;
    Ok(Pid::from_child(&child))
}

/// For the usual case. Whatever fails here is tried again the general way, which can say why.
#[cfg(target_os = "linux")]
fn start_quickly(start: &Start, pipes: &Pipes) -> Option<Pid> {
    use std::os::fd::AsFd;

    if start.confine.is_some() || !start.program.starts_with('/') {
        return None;
    }
    let nothing = std::fs::File::open("/dev/null").ok()?;
    let stdin = pipes.stdin.as_ref().map_or(nothing.as_fd(), AsFd::as_fd);
    let words = std::iter::once(&start.program).chain(&start.args);
    platform::spawn_lean(
        words,
        &start.env,
        [stdin, pipes.stdout.as_fd(), pipes.stderr.as_fd()],
    )
}

fn cannot_confine(reason: String) -> String {
    format!("cannot confine the command: {reason}")
}

fn directory_fault(cwd: &Path, error: &io::Error) -> String {
    let cwd = cwd.display();
    match error.kind() {
        ErrorKind::NotFound => format!("working directory does not exist: {cwd}"),
        ErrorKind::NotADirectory => format!("working directory is not a directory: {cwd}"),
        _ => format!("cannot enter working directory {cwd}: {error}"),
    }
}

fn program_fault(program: &str, error: &io::Error) -> String {
    match error.kind() {
        _ if error.raw_os_error() == Some(NOT_CONFINED) => {
            cannot_confine("the kernel refused the restrictions".into())
        }
        ErrorKind::NotFound => format!("program not found: {program}"),
        ErrorKind::WouldBlock => format!("cannot start {program}: too many processes"),
        _ => format!("cannot start {program}: {error}"),
    }
}
