//! Values that are known to be secret, found wherever they appear and however they are written.
//!
//! `sources` takes them from variables and files, and `learned` from a stream itself. `value` says where
//! each may be masked, and `forms` in what ways programs print it. `index` finds those forms in a text.

mod forms;
mod index;
mod learned;
mod matching;
mod random_parts;
mod sources;
mod value;

pub use index::KnownValues;
pub use learned::Learned;
pub use sources::{holds_secret, known_in_dotenv, known_in_file, known_in_variables};
pub use value::{Known, Origin, is_well_known};
