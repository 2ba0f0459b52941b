//! The crate as its callers see it. One binary, so that it is linked once.

mod cleaning;
mod excerpts;
mod long_streams;
mod properties;
mod success;
mod support;
