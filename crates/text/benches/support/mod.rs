//! What the crates' benchmarks share: the logs to read, and a stopwatch.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::path::PathBuf;
use std::time::Instant;

const TEXT_BYTES: usize = 16 << 20;
const ROUNDS: usize = 7;
/// As a pipe delivers it.
pub const CHUNK: usize = 64 * 1024;

/// The files in the folder `BENCH_LOGS`, or else the tests' logs, repeated to some megabytes.
pub fn logs() -> String {
    let own = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../__test__/cases/logs");
    let folder = std::env::var_os("BENCH_LOGS").map_or(own, PathBuf::from);
    let mut files: Vec<_> = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.retain(|file| {
        file.is_file() && file.extension().is_none_or(|extension| extension != "json")
    });
    files.sort();
    let bytes: Vec<u8> = files
        .iter()
        .flat_map(|file| std::fs::read(file).unwrap())
        .collect();
    String::from_utf8_lossy(&bytes).repeat(TEXT_BYTES.div_ceil(bytes.len()))
}

/// `text` in chunks that end between characters.
pub fn chunks(text: &str) -> impl Iterator<Item = &[u8]> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let end = (0..=CHUNK.min(rest.len())).rfind(|&end| rest.is_char_boundary(end))?;
        let chunk;
        (chunk, rest) = rest.split_at(end);
        (end > 0).then_some(chunk.as_bytes())
    })
}

/// Prints the speed of the best round, which other work on the machine has disturbed least.
pub fn measure<T>(name: &str, bytes: usize, mut work: impl FnMut() -> T) {
    let round = |_| {
        let began = Instant::now();
        std::hint::black_box(work());
        began.elapsed()
    };
    let best = (0..ROUNDS).map(round).min().unwrap_or_default();
    println!(
        "{name:<44} {:>6.0} MB/s",
        bytes as f64 / 1e6 / best.as_secs_f64()
    );
}
