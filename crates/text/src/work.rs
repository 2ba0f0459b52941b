//! Counts the bytes that the helpers of this crate read, so that a test can bound the work done on a text
//! without a stopwatch. Only tests turn on the feature `count-work`. Without it this costs nothing.
//! Cargo turns it on for benchmarks too, so the count also needs a debug build.

#[cfg(all(feature = "count-work", debug_assertions))]
thread_local!(static BYTES_READ: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });

#[inline]
pub fn count(_bytes: usize) {
    #[cfg(all(feature = "count-work", debug_assertions))]
    BYTES_READ.set(BYTES_READ.get() + _bytes + 1);
}

/// How many bytes were read while `task` ran.
#[cfg(all(feature = "count-work", debug_assertions))]
pub fn of(task: impl FnOnce()) -> usize {
    let before = BYTES_READ.get();
    task();
    BYTES_READ.get() - before
}
