#!/bin/sh
# Runs clippy on the code that only Windows and macOS compile.
set -eu
. "$(dirname "$0")/../tools.sh"
cd "$root"

windows=x86_64-pc-windows-msvc
macos=aarch64-apple-darwin
use_rust_for $windows $macos
cargo clippy --workspace --all-targets --locked --target $windows --target $macos -- -D warnings
