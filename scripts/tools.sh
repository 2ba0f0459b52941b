# shellcheck shell=sh
# Sourced by the shell scripts of the checks, to install what they need. The functions are for Linux.

root=$(cd "$(dirname "$0")" && pwd)
until [ -e "$root/Cargo.lock" ]; do root=$(dirname "$root"); done
cache=${XDG_CACHE_HOME:-$HOME/.cache}/aioson-sandbox
mkdir -p "$cache"
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$root/target}"

fail() {
  echo "$0: $*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs Debian's or Ubuntu's packages, if any of them is missing.
apt_install() {
  has apt-get || fail "needs apt, to install $*"
  installed=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed || :)
  if [ "$installed" = $# ]; then return; fi
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

# Installs conda-forge's packages once, into a folder of their own, and sets `prefix` to it.
conda_install() {
  prefix=$cache/conda-$(echo "$*" | cksum | cut -d ' ' -f 1)
  if [ -e "$prefix/complete" ]; then return; fi
  has micromamba || fail "needs micromamba, to install $*"
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
  touch "$prefix/complete"
}

# Makes `cargo` a toolchain for the given targets: rustup's, or else conda-forge's.
use_rust_for() {
  build_std=
  if has rustup && rustup target add "$@" >"$cache/rustup.log" 2>&1; then return; fi
  version=1.96.0
  conda_install rust=$version rust-src=$version \
    rust-std-aarch64-apple-darwin=$version rust-std-x86_64-pc-windows-msvc=$version
  export PATH="$prefix/bin:$PATH"
  # It has no standard library for the other targets, only the source to build one from.
  build_std=yes
}

# `cargo`, for a build with the toolchain that `use_rust_for` chose.
cross_cargo() {
  if [ -n "$build_std" ]; then RUSTC_BOOTSTRAP=1 cargo "$@" -Zbuild-std; else cargo "$@"; fi
}
