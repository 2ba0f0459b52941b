//! A lock that outlasts a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// One job's panic must not spread to the others through what they share.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
