//! Unix: each command gets a supervisor process, and this is the host's side of it.

mod length;
mod link;
mod pipe;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use aioson_protocol::{Purpose, Start, descriptors};

pub use length::check_length;
pub use link::Link;
pub use pipe::{InputPipe, OutputPipe};

use super::launch::{Invocation, Launch, Pipes};
use crate::error::Error;
use crate::spec::{DEFAULT_SHELL, ShellFamily};

pub async fn start(mut launch: Launch<'_>) -> Result<(Link, Pipes<InputPipe, OutputPipe>), Error> {
    let no_pipes = Error::cannot("open the command's pipes");
    let (control, their_end) = UnixStream::pair().map_err(&no_pipes)?;
    let (pipes, descriptors) = send_descriptors(&control, &mut launch).map_err(&no_pipes)?;
    control.set_nonblocking(true).map_err(&no_pipes)?;
    let control = tokio::net::UnixStream::from_std(control).map_err(&no_pipes)?;
    let start = Start {
        words: words(launch.invocation),
        cwd: launch.cwd.into(),
        env: launch.env,
        descriptors,
        deadline: launch.deadline,
        grace: launch.grace,
        confine: launch.confine,
    };
    let link = Link::open(launch.supervisor, control, their_end.into(), &start).await?;
    Ok((link, pipes))
}

/// Opens the command's stdio and sends its ends. Returns ours, and what each one sent is for.
fn send_descriptors(
    control: &UnixStream,
    launch: &mut Launch,
) -> io::Result<(Pipes<InputPipe, OutputPipe>, Vec<Purpose>)> {
    let (stdin, stdin_end) = launch
        .pipes_stdin
        .then(InputPipe::open)
        .transpose()?
        .unzip();
    let stdin_end = stdin_end.map_or_else(|| File::open("/dev/null").map(OwnedFd::from), Ok)?;
    let (stdout, stdout_end) = OutputPipe::open()?;
    let (stderr, stderr_end) = (!launch.merged).then(OutputPipe::open).transpose()?.unzip();
    let side_channels = std::mem::take(&mut launch.side_channels);

    let mut sent = vec![
        (Purpose::Inherited(0), stdin_end.as_fd()),
        (Purpose::Inherited(1), stdout_end.as_fd()),
        (
            Purpose::Inherited(2),
            stderr_end.as_ref().unwrap_or(&stdout_end).as_fd(),
        ),
        (Purpose::Output, stdout.as_fd()),
    ];
    sent.extend(
        stderr
            .iter()
            .map(|stderr| (Purpose::Output, stderr.as_fd())),
    );
    sent.extend(
        side_channels
            .iter()
            .map(|(number, end)| (Purpose::Inherited(*number), end.as_fd())),
    );
    let (purposes, ends): (Vec<_>, Vec<_>) = sent.into_iter().unzip();
    descriptors::send(control, &ends)?;
    Ok((
        Pipes {
            stdin,
            stdout,
            stderr,
        },
        purposes,
    ))
}

fn words(invocation: Invocation) -> Vec<OsString> {
    match invocation {
        Invocation::Line { line, shell } => {
            let program = [shell.unwrap_or(DEFAULT_SHELL)];
            let words = [&program[..], ShellFamily::of(shell).flags(), &[line]].concat();
            words.into_iter().map(OsString::from).collect()
        }
        Invocation::Words(words) => words,
    }
}
