//! The program that ready-made agents run: a stand-in for bash, and their hooks. It also installs itself.
//!
//! - `stand_in` runs a shell as a job of the engine, and shows its output masked and summarized.
//! - `hook` answers a client's hook, with what `guard` can do to a result or a write.
//! - `install` has `install`, `uninstall` and `doctor`, which edit files through `settings`.
//! - `clients` has a file for each client, with all that is particular to it.
//! - `options` reads the user's options and key.
//!
//! ```sh
//! aioson-shell -c 'cat .env'                    # as bash would, but masked
//! aioson-shell --aioson hook gemini <event.json # one event of a client's
//! aioson-shell --aioson install gemini --dry-run
//! ```

#![cfg(unix)]

mod clients;
mod error;
mod files;
mod guard;
mod hook;
mod install;
mod logs;
mod options;
mod settings;
mod stand_in;
mod trial;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use self::clients::Scope;
use self::error::Result;
use self::stand_in::{Call, NOT_RUN};

/// Bash has no such option, so what follows it is for us.
const OWN_COMMAND: &str = "--aioson";

/// What the program does depends on the name that it was started by, which comes first.
pub fn run(mut arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let path = PathBuf::from(arguments.next().unwrap_or_default());
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let arguments: Vec<_> = arguments.collect();
    if name == "aioson-supervisor" {
        // It is its own supervisor, so that an install is one file.
        return u8::from(aioson_supervisor::supervise().is_err()).into();
    }
    // A panic's own message may quote the text that was being masked.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string);
        eprintln!(
            "aioson-sandbox: internal error at {}",
            place.unwrap_or_default()
        );
    }));
    let (done, status_of_error) = match &arguments[..] {
        [own, word, rest @ ..] if own == OWN_COMMAND && word == "shell" => {
            let call = Call::of_shell("bash", rest.into());
            (stand_in::run(call, stand_in::take_line_to_node()), NOT_RUN)
        }
        [own, rest @ ..] if own == OWN_COMMAND => (own_command(rest), 1),
        _ => (
            read_call(&name, arguments).and_then(|call| stand_in::run(call, None)),
            NOT_RUN,
        ),
    };
    done.unwrap_or_else(|error| {
        eprintln!("aioson-sandbox: {error}");
        status_of_error.into()
    })
}

fn read_call(name: &str, arguments: Vec<OsString>) -> Result<Call> {
    let client = clients::ALL.iter().find(|it| it.links.contains(&name));
    match client.and_then(|client| client.read_call) {
        Some(read_call) => read_call(arguments),
        None => Ok(Call::of_shell(name, arguments)),
    }
}

fn own_command(arguments: &[OsString]) -> Result<ExitCode> {
    let words = arguments.iter().map(|it| it.to_str().unwrap_or_default());
    let (flags, words): (Vec<_>, Vec<_>) = words.partition(|word| word.starts_with('-'));
    let has_known_flags = flags.iter().all(|it| matches!(*it, "--user" | "--dry-run"));
    let is_dry_run = flags.contains(&"--dry-run");
    let scope = || match flags.contains(&"--user") {
        true => Ok(Scope::User),
        false => Scope::this_project(),
    };
    match words[..] {
        ["hook", client] => hook::answer(clients::named(client)?)?,
        ["doctor"] if flags.is_empty() => return Ok(u8::from(!install::doctor()?).into()),
        ["doctor", ..] => return Err("doctor takes no arguments".into()),
        ["install", client] if has_known_flags => {
            install::install(clients::named(client)?, &scope()?, is_dry_run)?
        }
        ["uninstall", client] if has_known_flags => {
            install::uninstall(clients::named(client)?, &scope()?, is_dry_run)?
        }
        _ => return Err(clients::usage()),
    }
    Ok(ExitCode::SUCCESS)
}
