# Sourced by the scripts beside it: a Rust that compiles for other systems, and a place to keep things.

root=$(cd "$(dirname "$0")/../.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/aioson-sandbox
mkdir -p "$cache"

fail() {
  echo "$0: $*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# Makes `cargo` a toolchain for the given targets, and sets `toolchain` to where it came from.
# conda-forge's has no standard library for x86_64-pc-windows-gnu, only the source to build one from.
use_rust_for() {
  export CARGO_TARGET_DIR="$cache/target"
  toolchain=rustup
  if has rustup && rustup target add "$@" >"$cache/rustup.log" 2>&1; then return; fi

  toolchain=conda-forge
  prefix=$cache/rust-cross
  if [ ! -e "$prefix/complete" ]; then
    has micromamba || fail "needs micromamba, or a rustup that can add $* (see $cache/rustup.log)"
    version=1.96.0
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      rust=$version rust-src=$version \
      rust-std-aarch64-apple-darwin=$version rust-std-x86_64-pc-windows-msvc=$version
    touch "$prefix/complete"
  fi
  export PATH="$prefix/bin:$PATH"
}
