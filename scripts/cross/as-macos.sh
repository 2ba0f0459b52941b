#!/bin/sh
# Runs the JavaScript suites on Linux as macOS would: with no subreaper, bash as `sh`, and its skips.
# Arguments go to scripts/test.js. Left out are confinement, which macOS lacks,
# and two slow suites that use neither the subreaper nor this `sh`.
set -eu
. "$(dirname "$0")/../tools.sh"
cd "$root"

node scripts/build.js
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cc scripts/cross/no-subreaper.c -o "$scratch/no-subreaper"
mkdir -m 755 "$scratch/bin"
ln -s bash "$scratch/bin/sh"

# The link is laid over /bin in a mount namespace, which nothing outside this run sees.
# shellcheck disable=SC2016
as_root unshare --mount sh -ec '
  mount -t overlay -o "lowerdir=$1/bin:$2" overlay "$2"
  shift 2
  exec "$@"' sh "$scratch" "$(realpath /bin)" \
  env PATH="$PATH" AS_MACOS=1 "$scratch/no-subreaper" node scripts/test.js \
  --except=confine --except=package --except=policy/differential "$@"
