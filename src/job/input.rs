//! Feeds the command's stdin, in the order of the writes.

use tokio::sync::mpsc;

use super::messages::{AskId, Event, Events};
use crate::process::InputPipe;

const CLOSED: &str = "its input is closed";

pub enum Feed {
    /// The id is `None` for the `input` option, which a command is free not to read.
    Bytes(Option<AskId>, Vec<u8>),
    End,
}

pub async fn feed(
    mut pipe: Option<InputPipe>,
    mut queue: mpsc::UnboundedReceiver<Feed>,
    events: &Events,
) {
    while let Some(next) = queue.recv().await {
        let Feed::Bytes(id, bytes) = next else {
            pipe = None;
            continue;
        };
        let failure = match &mut pipe {
            Some(pipe) => pipe.write(&bytes).await.err().map(|_| CLOSED),
            None => Some(CLOSED),
        };
        if let Some(id) = id {
            events(Event::Written(id, failure));
        }
    }
}
