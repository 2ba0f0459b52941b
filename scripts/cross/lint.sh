#!/bin/sh
# Runs clippy on the code that only Windows and macOS compile.
set -eu
. "$(dirname "$0")/toolchain.sh"
cd "$root"

targets='x86_64-pc-windows-msvc aarch64-apple-darwin'
use_rust_for $targets
for target in $targets; do
  cargo clippy --workspace --all-targets --locked --target "$target" -- -D warnings
done
