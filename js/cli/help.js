'use strict';

const { FLAGS } = require('./flags.js');

function flagLines() {
  const rows = Object.entries(FLAGS).map(([name, { short, value, help }]) => ({
    spelling: `${short ? `-${short}, ` : ''}--${name}${value ? `=${value.placeholder}` : ''}`,
    help,
  }));
  const width = Math.max(...rows.map(({ spelling }) => spelling.length));
  return rows.map(({ spelling, help }) => `  ${spelling.padEnd(width)}  ${help}`).join('\n');
}

const USAGE = `Usage: aioson-sandbox exec "<command>" [flags]
       aioson-sandbox exec [flags] -- <program> [arguments...]
`;

const HELP = `${USAGE}
Runs a command with a timeout that stops everything it started, masks the
secrets in its output, and summarizes output that is long. A quoted command runs
in the shell; one after -- runs with no shell.

Flags:
${flagLines()}

Examples:
  aioson-sandbox exec "npm test" --timeout=2m
  aioson-sandbox exec "env | grep TOKEN"
  aioson-sandbox exec "npm run build" --cwd=./frontend --json
  aioson-sandbox exec -- git commit -m "Fix it; twice"
  git diff | aioson-sandbox exec "grep TODO" --stdin

The exit status is the command's, or 1 where it has none (a timeout, a signal, no
start), or 130 after Ctrl-C. sandbox:exec and sandbox-exec also mean exec.
`;

module.exports = { HELP, USAGE };
