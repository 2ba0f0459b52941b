//! The plain types that cross between JavaScript and Rust, with every default.
//!
//! JavaScript has checked a request's types and ranges before it arrives. `wire` writes these types
//! and defaults out for it.

mod confine;
mod options;
mod outcome;
mod reading;
mod request;
mod shell_family;
#[cfg(test)]
mod wire;

pub use confine::*;
pub use options::*;
pub use outcome::*;
pub use reading::*;
pub use request::*;
pub use shell_family::*;
