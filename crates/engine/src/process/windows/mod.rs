//! Windows: the command starts suspended, joins a Job Object, and only then runs. The job holds every
//! descendant, and the system ends them all when the host's handle to it closes.

#![allow(unsafe_code)]

mod code_page;
mod command;
mod job_object;
mod limits;
mod link;
mod pipe;
pub mod standby;
mod watcher;

use std::os::windows::process::CommandExt;
use std::process::Stdio;

use aioson_protocol::faults;
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CREATE_SUSPENDED};

pub use code_page::console_encoding;
pub use command::check_length;
pub use link::Link;
pub use pipe::{InputPipe, OutputPipe};

use self::job_object::JobObject;
use super::launch::{Launch, Pipes};
use crate::error::Error;
use crate::spec::Stdin;

pub async fn start(launch: Launch<'_>) -> Result<(Link, Pipes<InputPipe, OutputPipe>), Error> {
    if launch.terminal.is_some() {
        return Err(Error::NotStarted(
            "tty works only on Linux and macOS".into(),
        ));
    }
    let mut command = command::prepare(&launch)?;
    faults::check_directory(launch.cwd).map_err(Error::NotStarted)?;
    let (news, inbox) = std::sync::mpsc::channel();
    let no_pipes = Error::cannot("open the command's pipes");
    let (stdout, stdout_end) = OutputPipe::open(news.clone()).await.map_err(&no_pipes)?;
    let (stderr, stderr_end) = if launch.merged {
        (None, stdout_end.try_clone().map_err(&no_pipes)?)
    } else {
        let (ours, theirs) = OutputPipe::open(news.clone()).await.map_err(&no_pipes)?;
        (Some(ours), theirs)
    };
    let (stdin, stdin_end) = match launch.stdin {
        Stdin::Open => {
            let (ours, theirs) = InputPipe::open().await.map_err(&no_pipes)?;
            (Some(ours), Stdio::from(theirs))
        }
        Stdin::Closed => (None, Stdio::null()),
        Stdin::Inherited => (None, Stdio::inherit()),
    };
    let job = JobObject::new().map_err(Error::cannot("create a job for the command"))?;

    // Our handles are not inheritable. std makes inheritable copies under a lock, for one spawn only, so
    // concurrent runs never hold each other's pipes.
    command
        .stdin(stdin_end)
        .stdout(stdout_end)
        .stderr(stderr_end);
    let spawned = command
        .creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW)
        .spawn();
    let mut shell = spawned.map_err(|error| {
        let reason = faults::program(command.get_program().as_ref(), &error);
        Error::Program(faults::ProgramFault::of(&error), reason)
    })?;
    if let Err(error) = job.adopt(&shell) {
        let _ = shell.kill();
        return Err(Error::cannot("put the command in a job")(error));
    }
    let open_streams = 1 + usize::from(stderr.is_some());
    let link = Link::open(
        job,
        shell,
        (news, inbox),
        (launch.deadline, launch.limits),
        open_streams,
    )
    .map_err(Error::cannot("start a thread"))?;
    Ok((
        link,
        Pipes {
            stdin,
            stdout,
            stderr,
        },
    ))
}
