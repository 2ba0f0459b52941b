#!/bin/sh
# Builds and tries the Linux binaries inside a bare AlmaLinux 8 or Alpine container.
# AlmaLinux 8 has glibc 2.28, the oldest that Node 20 runs on.
set -eu

if [ -f /etc/alpine-release ]; then
  apk add --no-cache build-base curl
else
  dnf module enable -y nodejs:20
  dnf install -y --enablerepo=powertools binutils gcc glibc-static nodejs
fi
curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
export PATH="$HOME/.cargo/bin:$PATH"

node scripts/build.js

headers=$(readelf --program-headers native/*/aioson-supervisor)
case $headers in *INTERP*)
  echo 'The supervisor is not static.' >&2
  exit 1
  ;;
esac

node __test__/runtimes/smoke.mjs
