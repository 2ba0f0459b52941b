//! The secrets that are known by where they came from.
//!
//! A session has one [`Secrets`] store, and so has a call outside a session. Each call sees it through a
//! [`CallSecrets`], which adds what counts for that call alone and reads the files. Every stream looks
//! there before each chunk, so a server masks what its session has learned since it started.
//!
//! `places` says which files are read, and `files` reads them. `assignments` finds the secrets that a
//! line sets. `layer` holds values with their index.

mod assignments;
mod call;
mod files;
mod layer;
mod line;
mod places;
mod store;

pub use assignments::{REPORTS, literals_in, may_name_a_secret, with_reports};
pub use call::{CallSecrets, Version};
pub use places::Whereabouts;
pub use store::Secrets;
