#!/bin/sh
# Publishes the tarballs in the current folder, as the version given. The main package goes last, so
# that nobody can install it before its binaries exist. A second run skips what the first one published.
set -eu

version=${1#v}
main="aioson-sandbox-$version.tgz"
if [ ! -f "$main" ]; then
  echo "$1 does not match the version in package.json." >&2
  exit 1
fi
case $version in *-*) channel=next ;; *) channel=latest ;; esac

# Only the very same bytes are skipped. A package of that name from anyone else fails the release.
publish() {
  name=$(tar -xzOf "$1" package/package.json | node -p 'JSON.parse(fs.readFileSync(0)).name')
  ours=sha512-$(openssl dgst -sha512 -binary "$1" | openssl base64 -A)
  if [ "$(npm view "$name@$version" dist.integrity 2>/dev/null)" != "$ours" ]; then
    npm publish "./$1" --tag "$channel" --access public
  fi
}

for tarball in *.tgz; do
  [ "$tarball" = "$main" ] || publish "$tarball"
done
publish "$main"
