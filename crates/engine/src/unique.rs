//! Names for files, folders and pipes that nothing else has.

use std::io;
use std::time::{SystemTime, UNIX_EPOCH};

/// The time in seconds, so that names sort, and 64 bits that cannot be guessed.
pub fn unique_name() -> io::Result<String> {
    let seconds = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |time| time.as_secs());
    Ok(format!("{seconds}-{:016x}", getrandom::u64()?))
}
