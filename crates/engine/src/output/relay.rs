//! Lends a stream's filter to a second thread while a flood lasts.
//!
//! Redaction takes about as long as writing, reading and summarizing the text together, so it is
//! the stage that gets a core to itself.

use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::available_parallelism;

use aioson_redact::Filter;

use crate::workers;

/// So many chunks may be on their way at once. More are no faster.
const MOST_AWAY: usize = 3;
const PANICKED: &str = "the thread that redacts has panicked";

static HAS_SECOND_CORE: LazyLock<bool> =
    LazyLock::new(|| available_parallelism().is_ok_and(|cores| cores.get() > 1));

pub struct Relay {
    to_redact: SyncSender<Vec<u8>>,
    redacted: Receiver<Vec<u8>>,
    /// How many chunks have been sent and not taken back.
    away: usize,
    returned: Receiver<Filter>,
}

impl Relay {
    /// Takes `filter` only if there is a second core, and the system grants a thread.
    pub fn start(filter: &mut Option<Filter>) -> Option<Self> {
        if !*HAS_SECOND_CORE {
            return None;
        }
        let (lend, lent) = sync_channel::<Filter>(1);
        let (give_back, returned) = sync_channel(1);
        let (to_redact, chunks) = sync_channel::<Vec<u8>>(MOST_AWAY);
        let (pass_back, redacted) = sync_channel(MOST_AWAY);
        let started = workers::start(move |_| {
            let Ok(mut filter) = lent.recv() else { return };
            let mut text = Vec::new();
            for chunk in chunks {
                text.clear();
                filter.push(&chunk, &mut text);
                // The same few buffers go round between the two threads.
                let _ = pass_back.send(std::mem::replace(&mut text, chunk));
            }
            let _ = give_back.send(filter);
        });
        started.ok()?;
        lend.send(filter.take()?).expect(PANICKED);
        Some(Self {
            to_redact,
            redacted,
            away: 0,
            returned,
        })
    }

    /// Sends `bytes` off in `buffer`. Returns the oldest chunk's text once too many are away.
    pub fn push(&mut self, bytes: &[u8], mut buffer: Vec<u8>) -> Option<Vec<u8>> {
        bytes.clone_into(&mut buffer);
        let oldest = (self.away == MOST_AWAY).then(|| self.take_back()).flatten();
        self.to_redact.send(buffer).expect(PANICKED);
        self.away += 1;
        oldest
    }

    /// Waits for the text of the oldest chunk, if any is away.
    pub fn take_back(&mut self) -> Option<Vec<u8>> {
        self.away = self.away.checked_sub(1)?;
        Some(self.redacted.recv().expect(PANICKED))
    }

    /// For when no chunk is away.
    pub fn end(self) -> Filter {
        drop(self.to_redact);
        self.returned.recv().expect(PANICKED)
    }
}
