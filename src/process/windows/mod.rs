//! Windows: the command starts suspended, joins a Job Object, and only then runs. The job holds every
//! descendant, and the system ends them all when the host's handle to it closes.

#![allow(unsafe_code)]

mod command;
mod job;
mod pipe;
mod tree;

use std::io::ErrorKind;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Stdio;

use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CREATE_SUSPENDED};

pub use command::check_length;
pub use pipe::Pipe;
pub use tree::Tree;

use self::job::Job;
use super::{Launch, Started};
use crate::error::Error;

pub async fn start(launch: Launch<'_>) -> Result<Started, Error> {
    check_directory(launch.cwd)?;
    let mut command = command::prepare(&launch)?;
    let no_pipes = Error::cannot("open the command's pipes");
    let (stdout, stdout_end) = Pipe::open().await.map_err(&no_pipes)?;
    let (stderr, stderr_end) = Pipe::open().await.map_err(&no_pipes)?;
    let (feeding, stdin_end) = match launch.input {
        Some(input) => Some(pipe::feed(input).await.map_err(&no_pipes)?).unzip(),
        None => (None, None),
    };
    let job = Job::new().map_err(Error::cannot("create a job for the command"))?;

    // Our handles are not inheritable. std makes inheritable copies under a lock, for one spawn only, so
    // concurrent runs never hold each other's pipes.
    command
        .stdin(stdin_end.map_or_else(Stdio::null, Stdio::from))
        .stdout(stdout_end)
        .stderr(stderr_end);
    let mut shell = command
        .creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW)
        .spawn()
        .map_err(|error| {
            Error::NotStarted(format!(
                "cannot start {}: {error}",
                command.get_program().display()
            ))
        })?;
    if let Err(error) = job.adopt(&shell) {
        let _ = shell.kill();
        return Err(Error::cannot("put the command in a job")(error));
    }
    let tree = Tree::new(job, shell, feeding).map_err(Error::cannot("start a thread"))?;
    Ok(Started {
        tree,
        stdout,
        stderr,
    })
}

fn check_directory(cwd: &Path) -> Result<(), Error> {
    let shown = cwd.display();
    Err(Error::NotStarted(match cwd.metadata() {
        Ok(metadata) if metadata.is_dir() => return Ok(()),
        Ok(_) => format!("working directory is not a directory: {shown}"),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            format!("working directory does not exist: {shown}")
        }
        Err(error) => format!("cannot enter working directory {shown}: {error}"),
    }))
}
