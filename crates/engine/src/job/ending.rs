//! Decides when a job has its result, and what becomes of the processes that are left.

use aioson_policy::Refusal;
use aioson_protocol::limits::Limit;
use aioson_protocol::{Exit, Process, Stop};

use super::streams::Streams;
use crate::error::Error;
use crate::process::{Status, Tree};
use crate::spec::{Mode, Until};

#[derive(Default)]
pub enum Cause {
    #[default]
    Exited,
    TimedOut,
    Aborted,
    Exceeded(Limit),
    Refused(Refusal),
    Failed(Error),
}

#[derive(Default)]
pub struct Ending {
    pub cause: Cause,
    pub exit: Exit,
    /// The processes that were alive after the shell had exited by itself.
    pub leftovers: Vec<Process>,
    /// Whether the tree was stopped.
    pub stopped: bool,
    /// Whether that may have missed a daemon.
    pub stop_was_partial: bool,
}

impl Ending {
    pub fn has_run(&self) -> bool {
        !matches!(
            self.cause,
            Cause::Failed(Error::NotStarted(_) | Error::Program(..))
        )
    }
}

fn is_ending(status: &Status) -> bool {
    status.stop.is_some() || status.is_empty
}

async fn goal_reached(tree: &Tree) {
    tree.until(|status| status.goal_reached || is_ending(status))
        .await;
}

/// Resolves when the shell has exited by itself and its output has come, or the tree is being stopped.
pub async fn shell_done(tree: &Tree, streams: &Streams<'_>, mode: Mode) {
    if mode.until == Until::OutputClosed && !mode.is_readable() {
        return goal_reached(tree).await;
    }
    tree.until(|status| status.exit.is_some() || is_ending(status))
        .await;
    tokio::select! {
        biased;
        () = tree.until(is_ending) => {}
        () = streams.drain() => {}
    }
}

/// Follows [`shell_done`]. Returns when the tree is empty, or when what is left of it is meant to go on.
/// `was_aborted` says whether the caller has asked for a stop by then.
pub async fn settle(tree: &Tree, until: Until, was_aborted: impl Fn() -> bool) -> Ending {
    if until == Until::OutputClosed {
        goal_reached(tree).await;
    }
    let kills = until == Until::LeftoversStopped && !was_aborted();
    let spares = matches!(until, Until::OutputClosed | Until::ShellExited);
    let could_go_on = || spares && !was_aborted() && tree.status().is_running_freely();
    if kills && tree.status().is_running_freely() {
        tree.stop();
    }
    let leftovers = if could_go_on() {
        tree.processes().await
    } else {
        Vec::new()
    };
    // A process that was seen ending is waited for, so that its temporary folder is gone too. Where
    // the list can be incomplete, an empty one proves nothing.
    let goes_on = could_go_on() && (!leftovers.is_empty() || !tree.empties_promptly().await);
    if !goes_on {
        tree.over().await;
    }

    let status = tree.status();
    let stop = status.stop.as_ref();
    let cause = match (&status.failure, stop) {
        (Some(error), _) => Cause::Failed(error.clone()),
        (None, None) => Cause::Exited,
        (
            None,
            Some(&Stop {
                limit_exceeded: Some(limit),
                ..
            }),
        ) => Cause::Exceeded(limit),
        // Only its leftovers were stopped, as they were meant to be.
        (None, Some(stop)) if kills && stop.leftovers.is_some() => Cause::Exited,
        (None, Some(stop)) if stop.timed_out => Cause::TimedOut,
        (None, Some(_)) => Cause::Aborted,
    };
    Ending {
        cause,
        exit: status.exit.clone().unwrap_or_default(),
        leftovers: stop
            .and_then(|stop| stop.leftovers.clone())
            .unwrap_or(leftovers),
        stopped: stop.is_some(),
        stop_was_partial: stop.is_some() && status.cannot_adopt,
    }
}
