//! Decides when a run is over, and what becomes of the processes that are left.

use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout};

use super::stream::Streams;
use crate::error::Error;
use crate::options::Background;
use crate::process::{Exit, Process, Tree};

/// How long output may trail the shell's exit, as it does through `exec > >(tee log)`.
const DRAIN: Duration = Duration::from_millis(60);

/// The first cause wins.
#[derive(Default)]
pub enum Cause {
    #[default]
    Exited,
    TimedOut,
    Aborted,
    /// By the policy, for this reason.
    Refused(String),
    Failed(Error),
}

#[derive(Default)]
pub struct Ending {
    pub cause: Cause,
    pub exit: Exit,
    /// The processes that were alive after the shell had exited by itself.
    pub leftovers: Vec<Process>,
    /// Whether those were stopped.
    pub stopped: bool,
    /// Whether they go on running, supervised.
    pub releases: bool,
}

pub struct Interruptions {
    pub deadline: Instant,
    pub abort: watch::Receiver<bool>,
}

impl Interruptions {
    pub async fn first(&mut self) -> Cause {
        tokio::select! {
            biased;
            () = turns_true(&mut self.abort) => Cause::Aborted,
            () = sleep_until(self.deadline) => Cause::TimedOut,
        }
    }
}

/// Returns when the tree is empty, or when what is left of it is meant to go on.
pub async fn see_through(
    tree: &mut Tree,
    streams: &mut Streams,
    background: Background,
    mut interruptions: Interruptions,
) -> Ending {
    let cause = tokio::select! {
        biased;
        ended = natural_end(tree, streams, background) => ended.map_or_else(Cause::Failed, |()| Cause::Exited),
        cause = interruptions.first() => cause,
    };
    // Only `'wait'` waits for what the shell left, so only there can the timeout come after the shell's exit.
    let finished_in_time = tree.exit().is_some() && background != Background::Wait;
    let cause = if finished_in_time && matches!(cause, Cause::TimedOut) {
        Cause::Exited
    } else {
        cause
    };
    let mut ending = Ending {
        cause,
        ..Ending::default()
    };
    if let Err(error) = settle_tree(tree, background, &mut ending).await {
        ending.cause = Cause::Failed(error);
    }
    ending.exit = tree.exit().cloned().unwrap_or_default();
    ending
}

async fn natural_end(
    tree: &mut Tree,
    streams: &mut Streams,
    background: Background,
) -> Result<(), Error> {
    tree.shell_exited().await?;
    // An empty tree has written all that it will, however much of that is still unread.
    let output_complete = async {
        tokio::select! {
            () = streams.closed() => Ok(()),
            emptied = tree.emptied() => emptied,
        }
    };
    match background {
        Background::Wait => output_complete.await,
        Background::Release | Background::Kill => {
            timeout(DRAIN, output_complete).await.unwrap_or(Ok(()))
        }
    }
}

async fn settle_tree(
    tree: &mut Tree,
    background: Background,
    ending: &mut Ending,
) -> Result<(), Error> {
    if tree.exit().is_some() {
        ending.leftovers = tree.processes().await?;
    }
    ending.stopped = !matches!(ending.cause, Cause::Exited) || background == Background::Kill;
    if ending.stopped {
        tree.stop().await?;
    } else if background == Background::Release {
        ending.releases = !tree.is_empty();
    } else {
        tree.detach().await;
    }
    Ok(())
}

/// Never resolves if the sender goes away first.
pub async fn turns_true(flag: &mut watch::Receiver<bool>) {
    if flag.wait_for(|&value| value).await.is_err() {
        std::future::pending().await
    }
}
