//! The stand-in for bash: it runs the real shell as a job of the engine.
//!
//! `call` reads the arguments, `front` explains the two processes, `request` describes the job, `worker`
//! follows it, and `printer` decides what is printed.

mod call;
mod front;
mod printer;
mod request;
mod worker;

use std::fs::File;
use std::io::Read;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

pub use self::call::{Call, INSIDE, REAL_SHELL, WrappedLine, users_shell};
pub use self::front::{NOT_RUN, take_line_to_node};

use self::front::{Role, ShellStatus, Then};
use crate::error::Result;
use crate::files::cannot;

/// `line_to_node` is for `aioson-sandbox shell`, where a client that kills the stand-in kills Node.
pub fn run(call: Call, line_to_node: Option<File>) -> Result<ExitCode> {
    if !call.is_filtered {
        let error = Command::new(&call.shell).args(&call.arguments).exec();
        return Err(cannot("run", call.shell.as_ref())(error));
    }
    let failed = |error| format!("cannot run the command: {error}");
    match front::split().map_err(failed)? {
        Role::Front(socket, worker) => {
            if let Some(mut line) = line_to_node {
                std::thread::spawn(move || {
                    let _ = line.read(&mut [0]);
                    std::process::exit(NOT_RUN.into())
                });
            }
            Ok(front::await_status(&socket, worker).map_err(failed)?.into())
        }
        Role::Worker(socket) => {
            drop(line_to_node);
            if let Err(error) = worker::run(call, &socket) {
                eprintln!("aioson-sandbox: {error}");
                ShellStatus::Code(NOT_RUN).send(Then::Exits, &socket);
            }
            Ok(ExitCode::SUCCESS)
        }
    }
}
