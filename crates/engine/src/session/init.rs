//! Whether a session's `init` has run, for the calls that must wait for it.

use tokio::sync::watch;

use crate::error::Error;
use crate::spec::Outcome;

/// A session with no `init` is ready at once.
pub struct Init(watch::Sender<Progress>);

enum Progress {
    Running,
    Ready,
    /// With the reason, which is redacted.
    Failed(String),
}

impl Default for Init {
    fn default() -> Self {
        Self(watch::Sender::new(Progress::Ready))
    }
}

impl Init {
    pub fn begin(&self) {
        self.0.send_replace(Progress::Running);
    }

    /// `lost` says why its state did not carry over, if it did not.
    pub fn end(&self, outcome: &Outcome, lost: Option<String>) {
        let progress = if outcome.ok {
            lost.map_or(Progress::Ready, Progress::Failed)
        } else {
            Progress::Failed(describe(outcome))
        };
        self.0.send_replace(progress);
    }

    pub fn is_running(&self) -> bool {
        matches!(*self.0.borrow(), Progress::Running)
    }

    pub async fn ended(&self) {
        let is_over = |progress: &Progress| !matches!(progress, Progress::Running);
        let _ = self.0.subscribe().wait_for(is_over).await;
    }

    /// Fails unless a call may run. Without what `init` sets up, it might do the wrong thing.
    /// `gave_up` says that the call stopped waiting for it.
    pub fn check(&self, gave_up: bool) -> Result<(), Error> {
        let problem = match &*self.0.borrow() {
            Progress::Ready if !gave_up => return Ok(()),
            Progress::Failed(reason) => format!("failed, so no command runs. {reason}"),
            _ => "did not end within this call's timeout, so the command did not run".into(),
        };
        Err(Error::NotStarted(format!("the session's init {problem}")))
    }
}

fn describe(outcome: &Outcome) -> String {
    let cause = match (outcome.notices.last(), outcome.exit_code, &outcome.signal) {
        (Some(notice), ..) => notice.text.clone(),
        (None, Some(code), _) => format!("It exited with code {code}"),
        (None, None, Some(signal)) if !outcome.aborted => format!("It was killed by {signal}"),
        (None, None, _) => "It was stopped".into(),
    };
    match outcome.text.stdout.trim() {
        "" => cause,
        output => format!("{cause}:\n{output}"),
    }
}
