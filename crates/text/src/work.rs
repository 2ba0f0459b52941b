//! Counts the bytes that the helpers of this crate read, so that a test can bound the work done on a text
//! without a stopwatch. Only tests turn on the feature `count-work`. Without it this costs nothing.

#[cfg(feature = "count-work")]
thread_local!(static BYTES_READ: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });

#[inline]
pub fn count(_bytes: usize) {
    #[cfg(feature = "count-work")]
    BYTES_READ.set(BYTES_READ.get() + _bytes + 1);
}

/// How many bytes were read while `task` ran.
#[cfg(feature = "count-work")]
pub fn of(task: impl FnOnce()) -> usize {
    let before = BYTES_READ.get();
    task();
    BYTES_READ.get() - before
}
