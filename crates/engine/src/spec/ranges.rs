//! The bounds of the options. Each front end checks its caller's values against these.

/// The most that `input` and `maxOutput` may be.
pub const MOST_BYTES: usize = 256 * 1024 * 1024;
/// Of a terminal's columns, and of its rows.
pub const FEWEST_CELLS: u16 = 2;
pub const MOST_CELLS: u16 = 1000;
/// In characters, on one line. A shorter secret would be masked all over ordinary text.
pub const SHORTEST_SECRET: usize = 4;
pub const MOST_SECRETS: usize = 10_000;
pub const MOST_PATTERNS: usize = 256;
pub const MOST_FILES: usize = 64;
pub const MOST_HOSTS: usize = 10_000;
