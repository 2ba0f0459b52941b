//! Starts the command's first process.

use std::convert::Infallible;
use std::io::{self, Read, Write};
use std::os::fd::{OwnedFd, RawFd};
use std::path::Path;

use aioson_protocol::faults::{self, ProgramFault};
use aioson_protocol::{Purpose, Report, Start};
use rustix::fs::{Mode, RawMode};
use rustix::process::{Pid, WaitOptions, ioctl_tiocsctty, setpgid, umask, waitpid};

use crate::confine::Restrictions;
use crate::platform::{self, FileIdentity, Program};

/// Above every number that the command inherits a descriptor under.
const OUT_OF_THE_WAY: RawFd = 10;

/// The command's ends of what the host opened for it.
#[derive(Default)]
pub struct Descriptors {
    /// Each with the number that it gets.
    inherited: Vec<(RawFd, OwnedFd)>,
    terminal: Option<OwnedFd>,
}

/// The descriptors that are not for the command.
#[derive(Default)]
pub struct OwnDescriptors {
    pub reading_ends: Vec<OwnedFd>,
    pub proxy: Option<OwnedFd>,
    pub calls: Option<OwnedFd>,
}

impl Descriptors {
    pub fn sort(purposes: &[Purpose], received: Vec<OwnedFd>) -> (Self, OwnDescriptors) {
        let mut sorted = Self::default();
        let mut own = OwnDescriptors::default();
        for (purpose, descriptor) in purposes.iter().zip(received) {
            match *purpose {
                Purpose::Inherited(number) => sorted.inherited.push((number, descriptor)),
                Purpose::Output => own.reading_ends.push(descriptor),
                Purpose::Proxy => own.proxy = Some(descriptor),
                Purpose::Calls => own.calls = Some(descriptor),
                Purpose::Terminal => sorted.terminal = Some(descriptor),
            }
        }
        sorted.inherited.sort_by_key(|(number, _)| *number);
        (sorted, own)
    }

    pub fn output_identities(&self) -> Vec<FileIdentity> {
        let streams = self
            .inherited
            .iter()
            .filter(|(number, _)| matches!(number, 1 | 2));
        streams
            .filter_map(|(_, stream)| FileIdentity::of(stream))
            .collect()
    }

    /// Makes sure that giving one its number overwrites none that is still to be given. Stdio is
    /// given first, so it can stay where it is.
    fn clear_the_way(&mut self) -> io::Result<()> {
        for (_, descriptor) in self.inherited.iter_mut().filter(|(number, _)| *number > 2) {
            *descriptor = rustix::io::fcntl_dupfd_cloexec(&descriptor, OUT_OF_THE_WAY)?;
        }
        Ok(())
    }
}

/// Why a command did not start.
pub struct StartError {
    /// A sentence for the caller.
    reason: String,
    program: Option<ProgramFault>,
}

impl From<String> for StartError {
    fn from(reason: String) -> Self {
        Self {
            reason,
            program: None,
        }
    }
}

impl From<StartError> for Report {
    fn from(error: StartError) -> Self {
        match error.program {
            Some(fault) => Self::ProgramFailed(fault, error.reason),
            None => Self::NotStarted(error.reason),
        }
    }
}

pub fn start(
    start: &Start,
    mut descriptors: Descriptors,
    proxy: Option<&OwnedFd>,
) -> Result<Pid, StartError> {
    let cwd = Path::new(&start.cwd);
    std::env::set_current_dir(cwd).map_err(|error| faults::directory(cwd, &error))?;
    let name = Path::new(
        start
            .words
            .first()
            .ok_or_else(|| "the command is empty".to_owned())?,
    );
    let cannot_start = |error: io::Error| faults::program(name, &error);
    let program = Program::new(&start.words, &start.env).map_err(cannot_start)?;
    descriptors.clear_the_way().map_err(cannot_start)?;
    if let Some(terminal) = &descriptors.terminal {
        // Ours and not the shell's, whose exit would then hang up on its background jobs.
        ioctl_tiocsctty(terminal).map_err(|error| cannot_start(error.into()))?;
    }
    let restrictions = start
        .confine
        .as_ref()
        .map(|confine| Restrictions::prepare(confine, proxy));
    let mut restrictions = restrictions.transpose()?;

    // Every step between spawn and exec. It returns only if one fails.
    let become_the_command = || -> Result<Infallible, StartError> {
        setpgid(None, None).map_err(|error| cannot_start(error.into()))?;
        if let Some(terminal) = &descriptors.terminal {
            platform::take_foreground(terminal).map_err(cannot_start)?;
        }
        platform::volunteer_for_oom_kill();
        if let Some(restrictions) = &mut restrictions {
            restrictions.apply(cwd)?;
        }
        if let Some(mask) = start.umask {
            umask(Mode::from_bits_truncate(mask as RawMode));
        }
        for (number, descriptor) in &descriptors.inherited {
            platform::inherit_as(descriptor, *number).map_err(cannot_start)?;
        }
        let error = program.exec();
        Err(StartError {
            program: Some(ProgramFault::of(&error)),
            reason: cannot_start(error),
        })
    };
    let shell = spawn(program.stack_size(), become_the_command).map_err(cannot_start)??;
    if let Some(restrictions) = &restrictions {
        restrictions.follow(shell);
    }
    Ok(shell)
}

/// The child's reason for failing comes back through a pipe that `exec` closes. Shared memory would
/// be simpler, but an emulator such as qemu-user does not share it.
fn spawn(
    stack_size: usize,
    mut steps: impl FnMut() -> Result<Infallible, StartError>,
) -> io::Result<Result<Pid, StartError>> {
    // The first byte is a place in this list, and the rest is the reason.
    const FAULTS: [Option<ProgramFault>; 3] = [
        None,
        Some(ProgramFault::NotFound),
        Some(ProgramFault::CannotRun),
    ];

    let (mut reader, low_writer) = io::pipe()?;
    let writer = std::fs::File::from(rustix::io::fcntl_dupfd_cloexec(low_writer, OUT_OF_THE_WAY)?);
    let child = platform::spawn(stack_size, &mut || {
        let Err(error) = steps();
        let fault = FAULTS.iter().position(|&fault| fault == error.program);
        let mut message = [&[fault.unwrap_or(0) as u8], error.reason.as_bytes()].concat();
        // Nobody reads until this process has gone, so it must fit the pipe.
        message.truncate(libc::PIPE_BUF);
        let _ = (&writer).write_all(&message);
    })?;
    drop(writer);
    let mut message = Vec::new();
    reader.read_to_end(&mut message)?;
    let Some((&fault, reason)) = message.split_first() else {
        return Ok(Ok(child));
    };
    let _ = waitpid(Some(child), WaitOptions::empty());
    Ok(Err(StartError {
        reason: String::from_utf8_lossy(reason).into_owned(),
        program: FAULTS[usize::from(fault)],
    }))
}
