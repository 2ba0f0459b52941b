//! Unix: each command gets a supervisor process, and this is the host's side of it.

mod attributes;
mod calls;
pub mod cleanup_process;
mod length;
mod link;
mod pipe;
pub mod standby;
mod supervisor;
mod terminal;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use aioson_protocol::{Purpose, Start, clock};

pub use length::check_length;
pub use link::Link;
pub use pipe::{InputPipe, OutputPipe};

use self::link::Source;
use super::launch::{Confined, Invocation, Launch, Pipes};
use crate::error::Error;
use crate::spec::{DEFAULT_SHELL, ShellFamily, Stdin, TerminalSize};

/// Programs write UTF-8 here, unless the caller knows better.
pub fn console_encoding() -> Option<aioson_text::decode::Legacy> {
    None
}

pub async fn start(mut launch: Launch<'_>) -> Result<(Link, Pipes<InputPipe, OutputPipe>), Error> {
    let opened = match launch.terminal {
        Some(size) => open_terminal(size),
        None => open_pipes(&launch),
    };
    let (pipes, their_stdio) = opened.map_err(Error::cannot("open the command's pipes"))?;
    let side_channels = std::mem::take(&mut launch.side_channels);
    let host = || Source::Host(launch.supervisor.into(), launch.standby.cloned());
    let (source, confine, proxy) = match launch.confined {
        Confined::No => (host(), None, None),
        Confined::Alone(confine, proxy) => (host(), Some(*confine), proxy),
        Confined::Within(cleanup) => (Source::Confinement(cleanup), None, None),
    };

    let mut sent: Vec<(Purpose, BorrowedFd)> = Vec::new();
    for (purposes, end) in &their_stdio {
        sent.extend(purposes.iter().map(|&purpose| (purpose, end.as_fd())));
    }
    for (number, end) in &side_channels {
        sent.push((Purpose::Inherited(*number), end.as_fd()));
    }
    for stream in [&pipes.stdout].into_iter().chain(&pipes.stderr) {
        sent.push((Purpose::Output, stream.as_fd()));
    }
    sent.extend(proxy.iter().map(|proxy| (Purpose::Proxy, proxy.as_fd())));
    let (descriptors, ends): (_, Vec<_>) = sent.into_iter().unzip();
    let start = Start {
        words: words(launch.invocation),
        cwd: launch.cwd.into(),
        env: launch.env,
        umask: launch.umask,
        descriptors,
        deadline: launch.deadline,
        sent_at: clock::now(),
        mark: new_mark().map_err(Error::cannot("draw a random number"))?,
        grace: launch.grace,
        confine,
        limits: launch.limits,
    };
    let link = Link::open(source, &start, &ends).await?;
    Ok((link, pipes))
}

/// Our ends, and the command's with all that each is for.
type Opened = (
    Pipes<InputPipe, OutputPipe>,
    Vec<(&'static [Purpose], OwnedFd)>,
);

const STDIN: Purpose = Purpose::Inherited(0);
const STDOUT: Purpose = Purpose::Inherited(1);
const STDERR: Purpose = Purpose::Inherited(2);

fn open_pipes(launch: &Launch) -> io::Result<Opened> {
    let (stdin, stdin_end) = match launch.stdin {
        Stdin::Open => InputPipe::open().map(|(ours, theirs)| (Some(ours), theirs))?,
        Stdin::Closed => (None, File::open("/dev/null")?.into()),
        Stdin::Inherited => (None, io::stdin().as_fd().try_clone_to_owned()?),
    };
    let (stdout, stdout_end) = OutputPipe::open()?;
    let (stderr, stderr_end) = (!launch.merged).then(OutputPipe::open).transpose()?.unzip();
    let theirs: Vec<(&[Purpose], _)> = match stderr_end {
        Some(stderr_end) => vec![
            (&[STDIN], stdin_end),
            (&[STDOUT], stdout_end),
            (&[STDERR], stderr_end),
        ],
        None => vec![(&[STDIN], stdin_end), (&[STDOUT, STDERR], stdout_end)],
    };
    Ok((
        Pipes {
            stdin,
            stdout,
            stderr,
        },
        theirs,
    ))
}

fn open_terminal(size: TerminalSize) -> io::Result<Opened> {
    let (ours, theirs) = terminal::open_pair(size)?;
    let stdin = Some(InputPipe::writing(ours.try_clone()?)?);
    let pipes = Pipes {
        stdin,
        stdout: OutputPipe::reading(ours)?,
        stderr: None,
    };
    Ok((
        pipes,
        vec![(&[STDIN, STDOUT, STDERR, Purpose::Terminal], theirs)],
    ))
}

/// Far above any real limit, and below the number that stands for none.
fn new_mark() -> io::Result<u64> {
    Ok(1 << 62 | getrandom::u64()? >> 2)
}

fn words(invocation: Invocation) -> Vec<OsString> {
    match invocation {
        Invocation::Line { line, shell } => {
            let program = [shell.unwrap_or(DEFAULT_SHELL)];
            let family = ShellFamily::of(shell);
            let script = family.script_for(line);
            let words = [&program[..], family.flags(), &[&script]].concat();
            words.into_iter().map(OsString::from).collect()
        }
        Invocation::Words(words) => words,
    }
}
