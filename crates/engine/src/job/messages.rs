//! What a job is asked, and what it tells.

use aioson_protocol::Exit;
use tokio::sync::{mpsc, watch};

use crate::error::Error;
use crate::spec::{Outcome, Peek, Question, Reading, Seen};

/// Chosen by the asker, and repeated in the answer.
pub type AskId = u32;

pub enum Ask {
    Read(AskId),
    /// Answered once there is something that the asker has not seen.
    Peek(AskId, Seen),
    /// Whether the unread output reports a failure.
    FindFailure(AskId),
    Write(AskId, Vec<u8>),
    CloseInput,
    /// Sends the signal of this number to the processes that Ctrl-C would reach.
    Signal(i32),
    /// The last [`Event::Output`] has been dealt with. Until then no other comes.
    MoreOutput,
    /// Whatever the mode says, what the shell leaves at its exit is to be stopped.
    StopLeftovers,
}

pub enum Event {
    Output(Stream, String),
    Reading(AskId, Reading),
    Peek(AskId, Peek),
    /// With the line that reports it, if there is one.
    Failure(AskId, Option<String>),
    /// With the reason, if it could not be.
    Written(AskId, Option<String>),
    /// For the caller's `ask`. In a session it may come after the job has ended, and be another's.
    MayConnect(Question),
    /// A readable job's shell has exited and its output has come, but other processes run on.
    ShellDone(Exit),
    /// What a readable job had left unread. Its result comes next.
    LastReading(Reading),
    Ended {
        outcome: Box<Outcome>,
        lingers: bool,
    },
    /// In place of a result, for a mistake in the request.
    Mistake(Error),
    /// After a result that `lingers`: what the job released has gone too.
    Gone,
}

impl Event {
    pub(super) fn ended(outcome: Outcome, lingers: bool) -> Self {
        Self::Ended {
            outcome: Box::new(outcome),
            lingers,
        }
    }
}

pub type Events = dyn Fn(Event) + Send + Sync;

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    pub const BOTH: [Self; 2] = [Self::Stdout, Self::Stderr];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stdout => "stdout",
            Self::Stderr => "stderr",
        }
    }
}

pub struct Inbox {
    pub stop_requested: watch::Receiver<bool>,
    pub asked: mpsc::UnboundedReceiver<Ask>,
}

/// Never resolves if the sender goes away first.
pub async fn turns_true(flag: &watch::Receiver<bool>) {
    if flag.clone().wait_for(|&value| value).await.is_err() {
        std::future::pending().await
    }
}

/// What is next for the command's stdin.
pub enum Feed {
    /// The id is `None` for the `input` option, which a command is free not to read.
    Bytes(Option<AskId>, Vec<u8>),
    /// The terminal's own answer to a program's question.
    Reply(String),
    End,
}
