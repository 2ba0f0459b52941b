'use strict';

const { FLAGS } = require('./flags.js');

const ROWS = Object.entries(FLAGS).map(([name, { short, value, help, shared = false }]) => ({
  spelling: `${short ? `-${short}, ` : ''}--${name}${value ? `=${value.placeholder}` : ''}`,
  help,
  shared,
}));

/** @param {{ shared: boolean }} group */
function flagLines({ shared }) {
  const width = Math.max(...ROWS.map(({ spelling }) => spelling.length));
  return ROWS.filter((row) => row.shared === shared)
    .map(({ spelling, help }) => `  ${spelling.padEnd(width)}  ${help}`)
    .join('\n');
}

const USAGE = `Usage: aioson-sandbox exec "<command>" [flags]
       aioson-sandbox exec [flags] -- <program> [arguments...]
       aioson-sandbox redact [flags] [file...]
`;

const HELP = `${USAGE}
exec runs a command with a timeout that stops everything it started, masks the
secrets in its output, and summarizes output that is long. A quoted command runs
in the shell; one after -- runs with no shell.

redact copies files, or stdin, to stdout with their secrets masked.

Flags of exec:
${flagLines({ shared: false })}

Flags of both:
${flagLines({ shared: true })}

Examples:
  aioson-sandbox exec "npm test" --timeout=2m
  aioson-sandbox exec "cargo test" --log-dir=logs
  aioson-sandbox exec "make" --stream
  aioson-sandbox exec "npm test" --confine --network=loopback
  aioson-sandbox exec "env | grep TOKEN"
  aioson-sandbox exec "npm run build" --cwd=./frontend --json
  aioson-sandbox exec -- git commit -m "Fix it; twice"
  git diff | aioson-sandbox exec "grep TODO" --stdin
  docker logs web | aioson-sandbox redact --redact-env=DB_PASS

exec exits with the command's status, or 1 where it has none (a timeout, a signal,
no start), or 130 after Ctrl-C. sandbox:exec and sandbox-exec also mean exec.
`;

module.exports = { HELP, USAGE };
