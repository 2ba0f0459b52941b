//! Feeds the command's stdin, in the order of the writes.

use tokio::sync::mpsc;

use super::messages::{AskId, Event, Events, Feed};
use super::prompt::Prompts;
use super::typed_line::{LINE_TOO_LONG, line_length_after};
use crate::process::InputPipe;

const CLOSED: &str = "its input is closed";
/// Ctrl-D. It hands over an unfinished line, and at the start of a line it is the end of the input.
const END_OF_INPUT: &[u8] = b"\x04";

pub type Feeds = mpsc::UnboundedReceiver<Feed>;

pub async fn feed_pipe(mut pipe: Option<InputPipe>, mut feeds: Feeds, events: &Events) {
    while let Some(feed) = feeds.recv().await {
        match feed {
            Feed::Bytes(id, bytes) => {
                let is_written = match &mut pipe {
                    Some(pipe) => pipe.write(&bytes).await.is_ok(),
                    None => false,
                };
                answer(events, id, if is_written { Ok(()) } else { Err(CLOSED) });
            }
            Feed::End => pipe = None,
            Feed::Reply(_) => {}
        }
    }
}

/// A terminal cannot be closed in one direction, so its end is typed whenever the command asks for more.
pub async fn feed_terminal(
    terminal: InputPipe,
    mut feeds: Feeds,
    prompts: &Prompts<'_>,
    events: &Events,
) {
    let mut keyboard = Keyboard {
        terminal,
        prompts,
        line_length: 0,
    };
    let mut has_ended = false;
    let mut repeats_end = false;
    loop {
        let feed = tokio::select! {
            feed = feeds.recv() => feed,
            () = prompts.until_waiting(), if repeats_end => {
                // To a program that takes single keys it is just a key, so that one gets it once.
                repeats_end = keyboard.terminal.gathers_lines();
                let _ = keyboard.type_in(END_OF_INPUT).await;
                continue;
            }
        };
        match feed {
            Some(Feed::Bytes(id, _)) if has_ended => answer(events, id, Err(CLOSED)),
            Some(Feed::Bytes(id, bytes)) => answer(events, id, keyboard.type_in(&bytes).await),
            Some(Feed::Reply(reply)) => {
                let _ = keyboard.terminal.write(reply.as_bytes()).await;
            }
            Some(Feed::End) if has_ended => {}
            Some(Feed::End) => {
                (has_ended, repeats_end) = (true, true);
                keyboard.end().await;
            }
            None => return,
        }
    }
}

struct Keyboard<'a> {
    terminal: InputPipe,
    prompts: &'a Prompts<'a>,
    line_length: usize,
}

impl Keyboard<'_> {
    async fn type_in(&mut self, bytes: &[u8]) -> Result<(), &'static str> {
        self.line_length = match self.terminal.gathers_lines() {
            true => line_length_after(self.line_length, bytes).ok_or(LINE_TOO_LONG)?,
            false => 0,
        };
        let written = self.terminal.write(bytes).await;
        self.prompts.note_typing();
        written.map_err(|_| CLOSED)
    }

    async fn end(&mut self) {
        let presses = if self.line_length > 0 { 2 } else { 1 };
        let _ = self.type_in(&END_OF_INPUT.repeat(presses)).await;
    }
}

fn answer(events: &Events, id: Option<AskId>, outcome: Result<(), &'static str>) {
    if let Some(id) = id {
        events(Event::Written(id, outcome.err().map(String::from)));
    }
}
