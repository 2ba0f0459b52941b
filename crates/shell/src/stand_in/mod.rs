//! The stand-in for bash: it runs the real shell as a job of the engine.
//!
//! `call` reads the arguments, `front` explains the two processes, `request` describes the job, `worker`
//! follows it, and `display` decides what is printed.

mod call;
mod display;
mod front;
mod request;
mod worker;

use std::fs::File;
use std::io::Read;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

pub use self::call::{Call, INSIDE, REAL_SHELL, Script, users_shell};
pub use self::front::NOT_RUN;

use self::front::{Role, Status, Then};
use crate::error::Result;
use crate::files::cannot;

pub fn run(call: Call) -> Result<ExitCode> {
    run_while_open(call, None)
}

/// For `aioson-sandbox shell`, where a client that kills the stand-in kills Node.
pub fn run_for_node(call: Call) -> Result<ExitCode> {
    run_while_open(call, front::take_line_to_node())
}

fn run_while_open(call: Call, line_to_node: Option<File>) -> Result<ExitCode> {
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
                Status::Code(NOT_RUN).send(Then::Exits, &socket);
            }
            Ok(ExitCode::SUCCESS)
        }
    }
}
