//! The plain types of a request and its answers, with every default, every range and the words of notices.
//!
//! A front end checks a request against the ranges before it arrives. `wire` writes all this out for
//! JavaScript.

pub mod agents;
mod confine;
mod mode;
mod notice;
mod options;
mod outcome;
pub mod ranges;
mod reading;
mod request;
mod shell_family;
#[cfg(test)]
mod wire;

pub use confine::*;
pub use mode::*;
pub use notice::*;
pub use options::*;
pub use outcome::*;
pub use reading::*;
pub use request::*;
pub use shell_family::*;
