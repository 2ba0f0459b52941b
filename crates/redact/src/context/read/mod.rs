//! The readers. Each knows a family of syntaxes, finds where a value lies, and offers it to the judge.

mod assignment;
mod cells;
mod commands;
mod http;
mod joint;
mod later_lines;
mod manifest;
mod markup;
mod name;
mod nearby;
mod netrc;
mod next_line;
mod prefix;
mod reach;
mod table;
mod url;
mod value;
mod wrapped;

pub use assignment::at_key;
pub use later_lines::LaterLines;
pub use prefix::Prefix;
pub use url::before_host;

use super::context_scan::Read;

/// The literals, besides a key's stem, that set a reader off. They count in any case.
pub fn triggers() -> impl Iterator<Item = (&'static str, Read)> {
    let lists = [
        http::TRIGGERS,
        url::TRIGGERS,
        manifest::TRIGGERS,
        nearby::TRIGGERS,
        netrc::TRIGGERS,
    ];
    lists
        .into_iter()
        .flatten()
        .copied()
        .chain(commands::triggers())
}
