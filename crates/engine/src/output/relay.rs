//! In a flood, lets a second thread redact while the job's own reads and summarizes. The two halves take
//! about as long.
//!
//! Nothing else can tell: whoever asks for the [`Stages`] first waits until all their text has been passed on.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};

use super::stages::Stages;
use crate::workers;

/// So many chunks may be on their way at once. More are no faster.
const MOST_AWAY: usize = 4;
const PANICKED: &str = "the thread that redacts has panicked";

pub struct Relay {
    stages: Arc<Mutex<Stages>>,
    second_thread: Option<SecondThread>,
}

struct SecondThread {
    chunks: Sender<Vec<u8>>,
    /// The text that each chunk has decided.
    texts: Receiver<Vec<u8>>,
    away: usize,
}

impl Relay {
    pub fn new(stages: Stages) -> Self {
        Self {
            stages: Arc::new(Mutex::new(stages)),
            second_thread: None,
        }
    }

    /// Sends `bytes` off, and gives `pass_on` the text of an earlier chunk. It is false, and does
    /// nothing, if the system grants no thread.
    pub fn push(&mut self, bytes: &[u8], pass_on: impl FnOnce(&[u8])) -> bool {
        if self.second_thread.is_none() {
            self.second_thread = SecondThread::start(Arc::clone(&self.stages));
        }
        let Some(SecondThread {
            chunks,
            texts,
            away,
        }) = &mut self.second_thread
        else {
            return false;
        };
        // The same few buffers go round between the two threads.
        let mut buffer = Vec::new();
        if *away == MOST_AWAY {
            buffer = texts.recv().expect(PANICKED);
            pass_on(&buffer);
        } else {
            *away += 1;
        }
        bytes.clone_into(&mut buffer);
        chunks.send(buffer).expect(PANICKED);
        true
    }

    /// First gives `pass_on` the text of each chunk that is away.
    pub fn stages(&mut self, mut pass_on: impl FnMut(&[u8])) -> MutexGuard<'_, Stages> {
        if let Some(SecondThread { chunks, texts, .. }) = self.second_thread.take() {
            drop(chunks);
            texts.into_iter().for_each(|text| pass_on(&text));
        }
        self.stages.lock().expect(PANICKED)
    }
}

impl SecondThread {
    fn start(stages: Arc<Mutex<Stages>>) -> Option<Self> {
        let (chunks, waiting) = channel::<Vec<u8>>();
        let (pass_back, texts) = channel();
        let started = workers::start(move |_| {
            let mut stages = stages.lock().expect(PANICKED);
            for chunk in waiting {
                stages.push(&chunk);
                let _ = pass_back.send(stages.exchange_decided(chunk));
            }
        });
        started.ok().map(|()| Self {
            chunks,
            texts,
            away: 0,
        })
    }
}
