//! Hands a session's command to its shell outside the arguments, and hears the shell's last state.
//!
//! So a command can be longer than an argument may be, and `pgrep -f word` does not find our own shell.

use std::ffi::OsString;
use std::io;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::buffer::spare_capacity;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::state::ShellState;
use super::{exports, powershell, script};
use crate::error::Error;
use crate::process::{self, Invocation, Launch};
use crate::spec::{Command, ShellFamily};

const LONGEST_COMMAND: usize = 16 * 1024 * 1024;
/// A longer command comes through the channel, which costs the shell a `cat`.
const LONGEST_IN_A_VARIABLE: usize = 64 * 1024;
/// Far more than could be carried. Anyone with the descriptor can write to it.
const LONGEST_STATE: usize = 32 * 1024 * 1024;
/// bash writes each variable by itself, and would wake us for each. A quick command's state waits in
/// the socket instead, which has room for some hundreds.
const LISTEN_AFTER: Duration = Duration::from_millis(8);

/// Refuses a command that is too long even for a session.
pub fn check_length(command: &Command, shell: Option<&str>) -> Result<(), Error> {
    match command {
        Command::Line(line) if script::suits(ShellFamily::of(shell)) => {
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

/// The host's end of a socket to the shell.
pub struct Wrapper {
    channel: UnixStream,
    /// A copy of it, until it is handed to the runtime.
    unwatched: Option<UnixStream>,
    /// What the shell is still to be sent.
    long_command: Option<Vec<u8>>,
    heard: Vec<u8>,
}

impl Wrapper {
    /// Rewrites `launch` to run its line through our script, in the shell at `path`. `None` if there
    /// is nothing more to send or to hear.
    pub fn wrap(launch: &mut Launch, path: PathBuf) -> io::Result<Option<Self>> {
        let Invocation::Line { line, shell } = launch.invocation else {
            return Ok(None);
        };
        let family = ShellFamily::of(shell);
        let mut words = vec![path.clone().into_os_string()];
        words.extend(family.flags().iter().map(OsString::from));
        let is_long = script::suits(family) && line.len() > LONGEST_IN_A_VARIABLE;
        if family == ShellFamily::PowerShell {
            words.push(powershell::compose().into());
        } else if script::suits(family) {
            let script = script::compose(family, is_long);
            launch
                .env
                .push((script::SCRIPT_VARIABLE.into(), script.into()));
            words.push(script::ARGUMENT.into());
            // This becomes `$0`, by which the shell calls itself in its errors.
            words.push(shell.map_or(path.into(), OsString::from));
        } else {
            words.push(line.into());
            launch.invocation = Invocation::Words(words);
            return Ok(None);
        }
        launch.invocation = Invocation::Words(words);
        if !is_long {
            let command = family.script_for(line);
            launch
                .env
                .push((script::COMMAND_VARIABLE.into(), command.into()));
        }

        let (ours, theirs) = UnixStream::pair()?;
        ours.set_nonblocking(true)?;
        launch
            .side_channels
            .push((script::CHANNEL, OwnedFd::from(theirs)));
        Ok(Some(Self {
            unwatched: Some(ours.try_clone()?),
            channel: ours,
            long_command: is_long.then(|| line.into()),
            heard: Vec::new(),
        }))
    }

    /// Feeds the shell and listens to it, so that it never blocks. It never resolves.
    pub async fn attend(&mut self) {
        if self.long_command.is_none() {
            tokio::time::sleep(LISTEN_AFTER).await;
        }
        if let Some(channel) = self.unwatched.take() {
            let _ = self.converse(channel).await;
        }
        let _ = self.channel.shutdown(Shutdown::Read);
        std::future::pending().await
    }

    async fn converse(&mut self, channel: UnixStream) -> io::Result<()> {
        let mut channel = tokio::net::UnixStream::from_std(channel)?;
        if let Some(command) = self.long_command.take() {
            // A shell that has gone is noticed elsewhere.
            let _ = channel.write_all(&command).await;
            let _ = channel.shutdown().await;
        }
        while self.heard.len() < LONGEST_STATE {
            self.heard.reserve(16 * 1024);
            if channel.read_buf(&mut self.heard).await? == 0 {
                break;
            }
        }
        Ok(())
    }

    /// For a shell that has exited: the last state that it told in full. There is none after `exec`.
    pub fn into_state(mut self) -> Option<ShellState> {
        // Background children may hold the channel open, so its end is not waited for.
        while self.heard.len() < LONGEST_STATE {
            self.heard.reserve(16 * 1024);
            if !rustix::io::read(&self.channel, spare_capacity(&mut self.heard))
                .is_ok_and(|count| count > 0)
            {
                break;
            }
        }
        // Each telling is `\0 directory \0 variables \0`.
        let fields: Vec<&[u8]> = self.heard.split(|&byte| byte == 0).collect();
        let (_unfinished, whole) = fields.split_last()?;
        let [_, cwd, variables] = whole.as_chunks().0.last()?;
        let cwd = cwd.strip_suffix(b"\n").unwrap_or(cwd);
        Some(ShellState {
            cwd: OsString::from_vec(cwd.to_vec()).into(),
            variables: (!variables.is_empty()).then(|| exports::parse(variables)),
        })
    }
}
