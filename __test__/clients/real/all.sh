#!/bin/sh
# Installs the real clients from npm, once, and runs their tests: those named, or else one for each client.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../../../scripts/tools.sh"
cd "$root"

# Claude Code's own sandbox needs the last two.
apt_install iproute2 util-linux git zsh bubblewrap socat
export CLIENTS="${CLIENTS:-$cache/clients}"
mkdir -p "$CLIENTS"
cp "$here/package.json" "$CLIENTS"
npm install --prefix "$CLIENTS" --ignore-scripts --no-audit --no-fund --loglevel=error

[ $# -gt 0 ] || set -- "$here"/*.client.js
TEST_SECONDS=1200 node scripts/test.js "$@"
