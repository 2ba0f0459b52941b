//! Unix: each command gets a supervisor process, and this is the host's side of it.

mod pipe;
mod signal_names;
mod tree;

use std::io::ErrorKind;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Stdio};

use aioson_supervisor::messages::{Start, send_pipes};

pub use pipe::Pipe;
pub use tree::Tree;

use super::{Launch, ShellFamily, Started};
use crate::error::Error;
use crate::options::Command;

pub async fn start(launch: Launch<'_>) -> Result<Started, Error> {
    let no_pipes = Error::cannot("open the command's pipes");
    let (control, supervisor_end) = UnixStream::pair().map_err(&no_pipes)?;
    let (stdout, stdout_end) = Pipe::open().map_err(&no_pipes)?;
    let (stderr, stderr_end) = Pipe::open().map_err(&no_pipes)?;
    let (feeding, stdin_end) = launch
        .input
        .map(pipe::feed)
        .transpose()
        .map_err(&no_pipes)?
        .unzip();
    let ends: Vec<OwnedFd> = [stdout_end, stderr_end]
        .into_iter()
        .chain(stdin_end)
        .collect();
    send_pipes(&control, ends).map_err(&no_pipes)?;
    control.set_nonblocking(true).map_err(&no_pipes)?;
    let control = tokio::net::UnixStream::from_std(control).map_err(&no_pipes)?;

    let supervisor = spawn_supervisor(launch.supervisor, supervisor_end)?;
    let mut tree = Tree::new(supervisor, control, launch.grace, feeding);
    let mut args = match launch.command {
        Command::Line(line) => {
            let (shell, flags) = (
                launch.shell.unwrap_or("/bin/sh"),
                ShellFamily::of(launch.shell).flags(),
            );
            [&[shell], flags, &[line]]
                .concat()
                .into_iter()
                .map(String::from)
                .collect()
        }
        Command::Words(words) => words.clone(),
    };
    let program = args.drain(..args.len().min(1)).collect();
    // Messages are UTF-8. A directory whose name is not can only be the host's own, which is inherited.
    let cwd = launch.cwd.to_str().map(Into::into);
    let Launch {
        env,
        grace,
        confine,
        ..
    } = launch;
    tree.send(&Start {
        program,
        args,
        cwd,
        env,
        grace,
        confine,
        without_adoption: false,
    })
    .await;
    Ok(Started {
        tree,
        stdout,
        stderr,
    })
}

/// Asks for nothing that would make std fork in place of `posix_spawn`: a fork is slow on a large host.
fn spawn_supervisor(path: &Path, control: UnixStream) -> Result<Child, Error> {
    let mut command = std::process::Command::new(path);
    command
        .env_clear()
        .stdin(OwnedFd::from(control))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command.spawn().map_err(|error| {
        Error::NotStarted(match error.kind() {
            ErrorKind::WouldBlock => "cannot start the command: too many processes".into(),
            _ => format!("cannot start the supervisor {}: {error}", path.display()),
        })
    })
}

/// Refuses a command that `exec` would.
pub fn check_length(command: &Command, _shell: Option<&str>) -> Result<(), Error> {
    let words = match command {
        Command::Line(line) => std::slice::from_ref(line),
        Command::Words(words) => words,
    };
    let word_limit = if cfg!(target_os = "linux") {
        32 * rustix::param::page_size() - 1
    } else {
        usize::MAX
    };
    if let Some(index) = words.iter().position(|word| word.len() > word_limit) {
        let what = if matches!(command, Command::Line(_)) {
            "command".into()
        } else {
            format!("command[{index}]")
        };
        return Err(Error::too_long(
            &what,
            words[index].len(),
            word_limit,
            "bytes",
        ));
    }
    let total = words
        .iter()
        .map(|word| word.len() + 1 + size_of::<usize>())
        .sum();
    let limit = argument_space();
    if total > limit {
        Err(Error::too_long("command", total, limit, "bytes"))
    } else {
        Ok(())
    }
}

#[allow(unsafe_code)]
fn argument_space() -> usize {
    // SAFETY: `sysconf` takes a number and returns a number.
    usize::try_from(unsafe { libc::sysconf(libc::_SC_ARG_MAX) }).unwrap_or(usize::MAX)
}
