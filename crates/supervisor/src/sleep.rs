//! Waits for descriptors.

use std::time::Duration;

use rustix::event::{PollFd, Timespec, poll};

/// It may return early, so every caller looks again when it wakes.
pub fn sleep_on(sources: &mut [PollFd], patience: Option<Duration>) {
    // macOS counts in milliseconds that must fit 31 bits.
    const LONGEST_SLEEP: Duration = Duration::from_secs(24 * 60 * 60);
    let timeout =
        patience.and_then(|patience| Timespec::try_from(patience.min(LONGEST_SLEEP)).ok());
    let _ = poll(sources, timeout.as_ref());
}
