#!/bin/sh
# Checks the workflow with actionlint, and the shell scripts with shellcheck.
set -eu
. "$(dirname "$0")/tools.sh"
cd "$root"

# Without shellcheck, actionlint passes over the `run` steps in silence.
if ! has actionlint || ! has shellcheck; then
  conda_install actionlint shellcheck
  PATH=$prefix/bin:$PATH
fi

actionlint
shellcheck --external-sources --source-path=SCRIPTDIR --source-path=. \
  .ci/run .github/*.sh scripts/*.sh scripts/cross/*.sh
