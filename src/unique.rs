//! Names for files, folders and pipes that nothing else has.

use std::hash::{BuildHasher, RandomState};
use std::time::{SystemTime, UNIX_EPOCH};

/// The time in seconds, so that names sort, and 64 bits that cannot be guessed.
pub fn unique_name() -> String {
    let seconds = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |time| time.as_secs());
    // The system seeds each hasher, which makes this a random number with no further dependency.
    format!("{seconds}-{:016x}", RandomState::new().hash_one(seconds))
}
