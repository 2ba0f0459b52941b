//! What a line says of a failure.

/// From the weakest sign to the strongest. A line with several has the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Warning,
    /// Trouble spoken of in a sentence: `retrying, as the request timed out`.
    Mention,
    /// A remark on a place in the code: `cart_test.go:73: total is 144`.
    Diagnostic,
    /// Says what went wrong: `TypeError: total is null`.
    Error,
    /// Names a test or a step that failed: `FAIL adds up the cart`.
    FailedTest,
    /// Counts failures: `2 failed, 70 passed`.
    Tally,
    /// Says what stopped a program: `panic: index out of range`.
    Crash,
}
