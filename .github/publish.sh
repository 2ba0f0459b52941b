#!/bin/sh
# Publishes the tarballs in the current folder, as the version given. npm scans a package before it serves
# it, which takes from five minutes to over an hour. The main package goes last, once the others are
# served, so that nobody can install it without its binaries. A second run goes on where the first ended.
set -eu

version=${1#v}
main="aioson-sandbox-$version.tgz"
if [ ! -f "$main" ]; then
  echo "$1 does not match the version in package.json." >&2
  exit 1
fi
case $version in *-*) channel=next ;; *) channel=latest ;; esac

# All the waiting ends after three hours.
seconds_between_looks=30
looks_left=360

# Only the very same bytes count. A package of that name from anyone else fails the release.
is_served() {
  name=$(tar -xzOf "$1" package/package.json | node -p 'JSON.parse(fs.readFileSync(0)).name')
  ours=sha512-$(openssl dgst -sha512 -binary "$1" | openssl base64 -A)
  theirs=$(npm view --prefer-online "$name@$version" dist.integrity 2>/dev/null) || theirs=
  if [ -n "$theirs" ] && [ "$theirs" != "$ours" ]; then
    echo "$name@$version is on npm, with other contents than $1." >&2
    exit 1
  fi
  [ -n "$theirs" ]
}

# npm refuses a version that it is still scanning, though it does not show it yet.
send() {
  if is_served "$1"; then return; fi
  said=$(npm publish "./$1" --tag "$channel" --access public 2>&1) && status=0 || status=$?
  echo "$said"
  case $said in *'previously published'* | *'previously staged'*) ;; *) return "$status" ;; esac
}

await() {
  until is_served "$1"; do
    looks_left=$((looks_left - 1))
    if [ "$looks_left" -le 0 ]; then
      echo "npm does not serve $1 yet. Run this again once it does." >&2
      exit 1
    fi
    sleep "$seconds_between_looks"
  done
}

for step in send await; do
  for tarball in *.tgz; do
    [ "$tarball" = "$main" ] || "$step" "$tarball"
  done
done
send "$main"
await "$main"
