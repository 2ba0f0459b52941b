//! Chooses a smaller budget for the output of a run, of which a reader needs little.
//!
//! A budget shrinks only on evidence. Output that shows none is data, and comes whole if it can.

use crate::failures::genre;
use crate::purpose::Purpose;
use crate::retained::Retained;

/// In bytes, for the output of a build, an installation, a test run or a server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunBudgets {
    /// It failed, or says that something did.
    pub failed: usize,
    /// It succeeded, or is still running.
    pub succeeded: usize,
    /// It succeeded, and ends with a count such as `253 passed`, which is most of what it has to say.
    pub passed: usize,
}

impl RunBudgets {
    pub const USUAL: Self = Self {
        failed: 10_000,
        succeeded: 5120,
        passed: 2048,
    };

    /// The same for every run.
    pub fn all(budget: usize) -> Self {
        Self {
            failed: budget,
            succeeded: budget,
            passed: budget,
        }
    }

    /// With none above `most`.
    pub fn at_most(self, most: usize) -> Self {
        Self {
            failed: self.failed.min(most),
            succeeded: self.succeeded.min(most),
            passed: self.passed.min(most),
        }
    }
}

/// Whether `text` is a run's. `has_failed` is what the command's exit status says.
pub fn is_run(text: &Retained, purpose: Purpose, has_failed: bool) -> bool {
    match purpose {
        Purpose::Reading | Purpose::Lookup => false,
        _ if has_failed => true,
        // As of `gcc -E`, or of a script in `package.json` that prints a report.
        _ if genre::is_document(text) && !genre::ends_with_passes(text) => false,
        Purpose::Run => true,
        Purpose::Unknown => genre::ends_with_passes(text) || genre::is_log(text),
    }
}
