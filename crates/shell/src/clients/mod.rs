//! All that is particular to one client is in its file here. `client` says what such a file holds.

mod claude;
mod client;
mod codex;
mod gemini;
mod json;
mod opencode;

pub use self::client::{Client, Note, Scope};
use crate::error::Result;

pub const ALL: &[Client] = &[
    claude::CLIENT,
    codex::CLIENT,
    gemini::CLIENT,
    opencode::CLIENT,
];

pub fn named(name: &str) -> Result<&'static Client> {
    ALL.iter().find(|it| it.name == name).ok_or_else(usage)
}

pub fn usage() -> String {
    let names: Vec<_> = ALL.iter().map(|client| client.name).collect();
    let names = names.join(", ");
    format!(
        "install and uninstall take one client ({names}), and no flags but --user and --dry-run"
    )
}
