//! What a front end, and not its caller, decides about a job.

use aioson_protocol::Goal;
use serde::Deserialize;

/// The default is `sandboxExec`'s.
#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct Mode {
    pub until: Until,
    pub stdin: Stdin,
    pub streams: StreamLayout,
    pub output: OutputUse,
    pub state: StateUse,
}

impl Mode {
    pub fn is_readable(self) -> bool {
        self.output == OutputUse::Readable
    }
}

/// When a job has its result. The first three are the choices of the `background` option.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Until {
    /// The shell has exited and the output has closed.
    #[default]
    OutputClosed,
    /// The shell has exited. What it left goes on, and nobody reads it.
    ShellExited,
    /// The shell has exited, and what it left has been stopped.
    LeftoversStopped,
    /// The last process has gone.
    TreeEmpty,
    /// The same, but the timeout is only the shell's: `server &` is not stopped by it.
    LeftoversEnded,
}

impl Until {
    /// What the command must have done by its deadline.
    pub fn goal(self) -> Goal {
        match self {
            Self::OutputClosed => Goal::OutputClosed,
            Self::ShellExited | Self::LeftoversEnded => Goal::ShellExited,
            // Leftovers that are to be stopped keep the deadline, in case the host is not there to do it.
            Self::LeftoversStopped | Self::TreeEmpty => Goal::TreeEmpty,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Stdin {
    /// It ends after the `input`, if there is one.
    #[default]
    Closed,
    /// It stays open for writes.
    Open,
    /// It is the host's own.
    Inherited,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum StreamLayout {
    #[default]
    Separate,
    /// Stderr goes into stdout, in the order written.
    Merged,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum OutputUse {
    /// It comes in the result.
    #[default]
    InResult,
    /// It can also be read while the job runs.
    Readable,
}

/// What becomes of the last directory and variables of a session's shell.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum StateUse {
    /// Only the secrets among them are remembered.
    #[default]
    Dropped,
    /// They become the session's, when the front end calls `Job::carry_over`.
    Carried,
    /// The job is the session's `init`: they become the session's at its end, and later jobs wait for that.
    Init,
}
