'use strict';

const { FLAGS, subcommandsOf } = require('./flags.js');

const ROWS = Object.entries(FLAGS).map(([name, flag]) => ({
  spelling: `${flag.short ? `-${flag.short}, ` : ''}--${name}${flag.value ? `=${flag.value.placeholder}` : ''}`,
  help: flag.help,
  takers: subcommandsOf(flag).join(),
}));

/** @param {string[]} subcommands The flags that exactly these take. */
function flagLines(...subcommands) {
  const width = Math.max(...ROWS.map(({ spelling }) => spelling.length));
  return ROWS.filter(({ takers }) => takers === subcommands.join())
    .map(({ spelling, help }) => `  ${spelling.padEnd(width)}  ${help}`)
    .join('\n');
}

const USAGE = `Usage: aioson-sandbox exec "<command>" [flags]
       aioson-sandbox exec [flags] -- <program> [arguments...]
       aioson-sandbox mcp [flags]
       aioson-sandbox redact [flags] [file...]
       aioson-sandbox install|uninstall <client> [--user] [--dry-run]
       aioson-sandbox doctor
       aioson-sandbox shell [bash's arguments] | --path
`;

const HELP = `${USAGE}
exec runs a command with a timeout that stops everything it started, masks the
secrets in its output, and summarizes output that is long. A quoted command runs
in the shell; one after -- runs with no shell.

mcp serves a shell to an AI agent, as an MCP server on stdin and stdout.

redact copies files, or stdin, to stdout with their secrets masked.

install puts masking and summaries under claude, codex, gemini or opencode: for
this project, or with --user for all of yours. doctor checks that they work.
shell is a stand-in for bash, for other clients; --path says where it is.

Flags of exec:
${flagLines('exec')}

Flags of mcp:
${flagLines('mcp')}

Flags of redact:
${flagLines('redact')}

Flags of exec and mcp:
${flagLines('exec', 'mcp')}

Flags of all three:
${flagLines('exec', 'mcp', 'redact')}

Examples:
  aioson-sandbox exec "npm test" --timeout=2m
  aioson-sandbox exec "cargo test" --log-dir=logs
  aioson-sandbox exec "make" --stream
  aioson-sandbox exec "npm test" --confine --network=loopback
  aioson-sandbox exec "npm ci" --preset=project --allow-host='*.example.com'
  aioson-sandbox exec "env | grep TOKEN"
  aioson-sandbox exec "npm run build" --cwd=./frontend --json
  aioson-sandbox exec -- git commit -m "Fix it; twice"
  git diff | aioson-sandbox exec "grep TODO" --stdin
  aioson-sandbox mcp --cwd=./app --deny-command="git push*"
  docker logs web | aioson-sandbox redact --redact-env=DB_PASS

exec exits with the command's status, or as timeout(1) does: 124 after a timeout,
125 for its own errors, 126 or 127 for a program that cannot be run or found, and
128 plus a signal's number. sandbox:exec and sandbox-exec also mean exec.
`;

module.exports = { HELP, USAGE };
