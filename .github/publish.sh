#!/bin/sh
# Publishes the tarballs in the current folder. The main package goes last, so that nobody can
# install it before its binaries exist. A second run skips what the first one published.
set -eu

version=${GITHUB_REF_NAME#v}
main="aioson-sandbox-$version.tgz"
if [ ! -f "$main" ]; then
  echo "The tag $GITHUB_REF_NAME does not match the version in package.json." >&2
  exit 1
fi
case $version in *-*) channel=next ;; *) channel=latest ;; esac

registry=$(npm config get registry)
npm config set "${registry#https:}:_authToken" "\${NPM_TOKEN}"

publish() {
  if [ -z "$(npm view "${1%"-$version.tgz"}@$version" version 2>/dev/null)" ]; then
    npm publish "./$1" --tag "$channel"
  fi
}

for tarball in *.tgz; do
  [ "$tarball" = "$main" ] || publish "$tarball"
done
publish "$main"
