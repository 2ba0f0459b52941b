//! Hands a session's command to its shell outside the arguments, and hears what the shell reports.
//!
//! So a command can be longer than an argument may be, and `pgrep -f word` does not find our own shell.
//! Only pipes are used. Codex's sandbox refuses most calls on a socket, and macOS can shut a socket
//! that is on its way to another process.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, PipeReader};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::time::Duration;

use rustix::buffer::spare_capacity;
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};
use tokio::io::{AsyncWriteExt, Interest};
use tokio::net::unix::pipe::{Receiver, Sender};

use super::line::Line;
use super::reports::Reports;
use super::script::Reporting;
use super::state::{Definitions, ShellState};
use super::{powershell, script};
use crate::error::Error;
use crate::process::{self, Invocation, Launch};
use crate::spec::{Command, ShellFamily};

const LONGEST_COMMAND: usize = 16 * 1024 * 1024;
/// A longer text comes through a pipe.
const LONGEST_IN_A_VARIABLE: usize = 64 * 1024;
/// A pipe holds this many pages, so one read of that size empties it.
const PIPE_PAGES: usize = 16;
/// bash writes each variable by itself, and would wake us for each. A quick command's report waits in
/// the pipe instead.
const LISTEN_AFTER: Duration = Duration::from_millis(8);
/// For the same reason, how long a report that has begun is left to grow before it is read.
const GATHER_FOR: Duration = Duration::from_millis(1);

/// Refuses a command that is too long even for a session.
pub fn check_length(command: &Command, shell: Option<&str>) -> Result<(), Error> {
    match command {
        Command::Line(line) if ShellFamily::of(shell).is_like_sh() => {
            if line.len() > LONGEST_COMMAND {
                return Err(Error::too_long(
                    "command",
                    line.len(),
                    LONGEST_COMMAND,
                    "bytes",
                ));
            }
            Ok(())
        }
        _ => process::check_length(command, shell),
    }
}

/// The host's ends of the pipes to a shell.
pub struct Wrapper {
    channel: PipeReader,
    /// The long texts that the shell is still to be sent, in the order in which it reads them.
    unsent: RefCell<Vec<(OwnedFd, Vec<u8>)>>,
    reports: RefCell<Reports>,
}

impl Wrapper {
    /// Rewrites `launch` to run `line` in the shell at `path`. `None` if that shell will report nothing.
    pub fn wrap(
        launch: &mut Launch,
        path: PathBuf,
        line: &Line,
        definitions: &Definitions,
        private_variables: &[(String, Vec<u8>)],
    ) -> io::Result<Option<Self>> {
        let Invocation::Line { shell, .. } = launch.invocation else {
            return Ok(None);
        };
        let family = ShellFamily::of(shell);
        let mut words = vec![path.clone().into_os_string()];
        words.extend(family.flags().iter().map(OsString::from));
        let mut unsent = Vec::new();
        let reporting = reporting(line, launch);
        if family.is_like_sh() {
            let old_directory = launch.env.iter().find(|(name, _)| name == "OLDPWD");
            let mut setup = old_directory.map_or_else(Vec::new, |(_, path)| {
                script::restore_old_directory(family, path.as_bytes())
            });
            setup.extend(script::setup(family, definitions));
            for (name, value) in private_variables {
                setup.extend(script::assignment(name, value));
                setup.push(b'\n');
            }
            let command = script::command(family, line).into_bytes();
            let take_inputs = give(launch, &script::SETUP, setup, &mut unsent)?
                + &give(launch, &script::COMMAND, command, &mut unsent)?;
            let script = script::compose(family, reporting, &take_inputs);
            (launch.env).push((script::SCRIPT_VARIABLE.into(), script.into()));
            words.push(script::ARGUMENT.into());
            // This becomes `$0`, by which the shell calls itself in its errors.
            words.push(shell.map_or(path.into(), OsString::from));
        } else if family == ShellFamily::PowerShell {
            let command = family.script_for(line.text);
            (launch.env).push((script::COMMAND.variable.into(), command.into()));
            words.push(powershell::compose().into());
        } else {
            words.push(line.text.into());
            launch.invocation = Invocation::Words(words);
            return Ok(None);
        }
        launch.invocation = Invocation::Words(words);

        let (channel, theirs) = io::pipe()?;
        ioctl_fionbio(&channel, true)?;
        if reporting != Reporting::Never {
            launch.side_channels.push((script::CHANNEL, theirs.into()));
        }
        Ok(Some(Self {
            channel,
            unsent: RefCell::new(unsent),
            reports: RefCell::new(Reports::new(family)),
        }))
    }

    /// Sends the long texts, and then calls `hear` whenever there is a report. It never resolves.
    pub async fn attend(&self, hear: impl Fn()) {
        let unsent = self.unsent.take();
        if unsent.is_empty() {
            tokio::time::sleep(LISTEN_AFTER).await;
        }
        for (pipe, text) in unsent {
            // A shell that has gone is noticed elsewhere.
            if let Ok(mut pipe) = Sender::from_owned_fd(pipe) {
                let _ = pipe.write_all(&text).await;
            }
        }
        while self.has_report().await {
            tokio::time::sleep(GATHER_FOR).await;
            hear();
        }
        std::future::pending().await
    }

    /// Waits until there is something to read. False once there never will be. The channel is watched
    /// only meanwhile, or each of the shell's writes would wake this thread.
    async fn has_report(&self) -> bool {
        let watched = self.channel.try_clone().map(OwnedFd::from);
        if let Ok(channel) = watched.and_then(Receiver::from_owned_fd_unchecked)
            && let Ok(readiness) = channel.ready(Interest::READABLE).await
        {
            let has_bytes = ioctl_fionread(&channel).is_ok_and(|count| count > 0);
            return has_bytes || !readiness.is_read_closed();
        }
        // Without a descriptor to spare, it is tried again and again.
        true
    }

    /// Reads what is in the channel, without waiting, and returns the variables that it listed.
    pub fn hear(&self) -> Vec<(OsString, OsString)> {
        let mut reports = self.reports.borrow_mut();
        let mut bytes = Vec::with_capacity(PIPE_PAGES * rustix::param::page_size());
        while rustix::io::read(&self.channel, spare_capacity(&mut bytes)) == Err(Errno::INTR) {}
        reports.push(&bytes);
        let values = reports.values.drain(..);
        (values.map(|(name, value)| (name.into(), OsString::from_vec(value)))).collect()
    }

    /// The last state that was heard in full. There is none after `exec`.
    pub fn take_last_state(&self) -> Option<ShellState> {
        self.reports.borrow_mut().last.take()
    }
}

/// A report takes about as long as the shell's start, so a line like `git status` is spared it.
fn reporting(line: &Line, launch: &Launch) -> Reporting {
    // With these, any word may be a function that the session has not heard of. Under ssh, bash reads
    // `.bashrc`.
    let brings_functions = |name: &OsString| {
        ["BASH_ENV", "SSH_CLIENT", "SSH2_CLIENT"]
            .iter()
            .any(|it| name == it)
            || name.as_bytes().starts_with(b"BASH_FUNC_")
    };
    if line.only_runs_programs() && !launch.env.iter().any(|(name, _)| brings_functions(name)) {
        Reporting::Never
    } else if line.secret_setters().next().is_some() {
        Reporting::EarlyToo
    } else {
        Reporting::AtExit
    }
}

/// Arranges for the shell to get `text`, and returns the part of the script that takes it.
fn give(
    launch: &mut Launch,
    input: &script::Input,
    text: Vec<u8>,
    unsent: &mut Vec<(OwnedFd, Vec<u8>)>,
) -> io::Result<String> {
    let is_long = text.len() > LONGEST_IN_A_VARIABLE;
    if is_long {
        let (theirs, ours) = io::pipe()?;
        launch.side_channels.push((input.descriptor, theirs.into()));
        unsent.push((ours.into(), text));
    } else {
        (launch.env).push((input.variable.into(), OsString::from_vec(text)));
    }
    Ok(input.take(is_long))
}
