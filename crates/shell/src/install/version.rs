//! Whether the client on this computer is the one that was tested.

use std::sync::{Arc, mpsc};

use aioson_engine::job::{Event, Host, Job, Plan};
use aioson_engine::spec::{Command, Request};

use crate::clients::Client;
use crate::files;

pub fn warning(client: &Client) -> Option<String> {
    let (title, tested) = (client.title, client.tested_version);
    match version_of(client.name) {
        Some(version) if version == tested => None,
        Some(version) => Some(format!(
            "{title} {version} has not been tested, only {tested}. Have it print a made-up secret, to see the mask."
        )),
        None => Some(format!(
            "{title} was not found: `{} --version` gave no version. The one tested is {tested}.",
            client.name
        )),
    }
}

/// As a job, so that a client that hangs is stopped.
fn version_of(program: &str) -> Option<String> {
    let request = Request::new(Command::Words(vec![program.into(), "--version".into()]));
    let plan = Plan::new(request, None, Host::new(files::this_program().ok()?), None).ok()?;
    let (sender, events) = mpsc::channel();
    let _job = Job::start(plan, Arc::new(move |event| _ = sender.send(event)));
    let Event::Ended { outcome, .. } = events.recv().ok()? else {
        return None;
    };
    let mut words = outcome.text.stdout.split_whitespace();
    let is_version =
        |word: &&str| word.starts_with(|first: char| first.is_ascii_digit()) && word.contains('.');
    words.find(is_version).map(Into::into)
}
