//! Everything that can go wrong, in the words that the caller reads.

use std::io;

use aioson_protocol::faults::ProgramFault;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The caller's mistake: a value of the wrong kind. The call is rejected.
    #[error("{0}")]
    Type(String),
    /// The caller's mistake: a value out of bounds. The call is rejected.
    #[error("{0}")]
    Range(String),
    #[error("{0}")]
    NotStarted(String),
    /// The program that the command names could not be started.
    #[error("{1}")]
    Program(ProgramFault, String),
    #[error("cannot {action}: {cause}")]
    System { action: &'static str, cause: String },
    #[error("supervision failed: {0}")]
    Supervision(&'static str),
    #[error("internal error in aioson-sandbox; the command was stopped")]
    Panicked,
}

impl From<aioson_redact::BadPattern> for Error {
    fn from(error: aioson_redact::BadPattern) -> Self {
        Self::Type(error.to_string())
    }
}

impl Error {
    pub fn program_fault(&self) -> Option<ProgramFault> {
        match self {
            Self::Program(fault, _) => Some(*fault),
            _ => None,
        }
    }

    pub fn too_long(what: &str, length: usize, limit: usize, unit: &str) -> Self {
        Self::Range(format!(
            "{what} is too long: {length} {unit}, and this system takes {limit}. Pass long text as input or in a file"
        ))
    }

    /// For `map_err`: says what could not be done.
    pub fn cannot<E: Into<io::Error>>(action: &'static str) -> impl Fn(E) -> Self {
        move |cause| Self::System {
            action,
            cause: cause.into().to_string(),
        }
    }
}
