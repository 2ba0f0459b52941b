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
    to_redact: SyncSender<Chunk>,
    redacted: Receiver<Chunk>,
    /// How many chunks have been sent and not taken back.
    away: usize,
    returned: Receiver<Filter>,
}

/// Its buffers go round between the two threads.
#[derive(Default)]
struct Chunk {
    raw: Vec<u8>,
    redacted: Vec<u8>,
}

impl Relay {
    /// Takes `filter` only if there is a second core, and the system grants a thread.
    pub fn start(filter: &mut Option<Filter>) -> Option<Self> {
        if !*HAS_SECOND_CORE {
            return None;
        }
        let (lend, lent) = sync_channel::<Filter>(1);
        let (give_back, returned) = sync_channel(1);
        let (to_redact, chunks) = sync_channel::<Chunk>(MOST_AWAY);
        let (pass_back, redacted) = sync_channel(MOST_AWAY);
        let started = workers::start(move |_| {
            let Ok(mut filter) = lent.recv() else { return };
            for mut chunk in chunks {
                filter.push(&chunk.raw, &mut chunk.redacted);
                let _ = pass_back.send(chunk);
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

    /// Sends `bytes` off. If too many chunks are away, it waits for the oldest, whose text takes the
    /// place of `out`, which is empty.
    pub fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        let mut chunk = Chunk::default();
        if self.away == MOST_AWAY {
            chunk = self.redacted.recv().expect(PANICKED);
            std::mem::swap(out, &mut chunk.redacted);
        } else {
            self.away += 1;
        }
        bytes.clone_into(&mut chunk.raw);
        self.to_redact.send(chunk).expect(PANICKED);
    }

    /// Waits for the chunks that are away, and appends their text to `out`.
    pub fn end(self, out: &mut Vec<u8>) -> Filter {
        drop(self.to_redact);
        for chunk in self.redacted {
            out.extend_from_slice(&chunk.redacted);
        }
        self.returned.recv().expect(PANICKED)
    }
}
