//! Which version of Landlock there is, and what older ones cannot prevent.

use crate::platform;

pub fn current() -> i32 {
    // Lets tests play an older kernel. A release build has no such switch.
    let played = cfg!(debug_assertions)
        .then(|| std::env::var("AIOSON_TEST_LANDLOCK_ABI").ok()?.parse().ok());
    platform::landlock_abi().min(played.flatten().unwrap_or(i32::MAX))
}

/// What this kernel lets a confined command do that a newer one would not.
pub fn not_enforced() -> Vec<String> {
    let abi = current();
    let gaps = [
        (
            3,
            "truncation: the command can empty any file that its user may write to (needs Landlock ABI 3)",
        ),
        (
            6,
            "signals: the command can signal other processes of its user, the host included (needs Landlock ABI 6)",
        ),
        (
            6,
            "abstract Unix sockets: the command can connect to those of other processes (needs Landlock ABI 6)",
        ),
        (
            9,
            "Unix sockets with a path: the command can connect to any, such as Docker's (needs Landlock ABI 9)",
        ),
    ];
    gaps.into_iter()
        .filter(|&(since, _)| abi < since)
        .map(|(_, gap)| gap.to_owned())
        .collect()
}
