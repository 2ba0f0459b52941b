'use strict';

// Runs the node:test suites: the files named as arguments, or else every __test__/**/*.test.js.
// Neither Node 20 nor the Windows shell expands that pattern. Other flags are passed on to Node.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

/** What `--quick` leaves out: they build, pack, flood, or wait for many processes. */
const SLOW = [
  'package/',
  'confine/work',
  'confine/tmpdir',
  'policy/differential',
  'run/deadline',
  'run/host-death',
  'run/large-output',
  'run/supervision',
];

/** @param {string} suite */
const isQuick = (suite) =>
  !SLOW.some((slow) => suite.replaceAll(path.sep, '/').includes(`__test__/${slow}`));

function allSuites() {
  const folder = path.join(__dirname, '..', '__test__');
  const suites = fs
    .readdirSync(folder, { encoding: 'utf8', recursive: true })
    .filter((file) => file.endsWith('.test.js'))
    .map((file) => path.join(folder, file));
  if (suites.length === 0) throw new Error(`no test suites in ${folder}`);
  return suites.sort();
}

const args = process.argv.slice(2);
const flags = args.filter((arg) => arg.startsWith('-') && arg !== '--quick');
const named = args.filter((arg) => !arg.startsWith('-'));
const suites =
  named.length > 0
    ? named
    : allSuites().filter((suite) => !args.includes('--quick') || isQuick(suite));

const { status } = spawnSync(
  process.execPath,
  ['--test', '--test-reporter=spec', ...flags, ...suites],
  { stdio: 'inherit' },
);
process.exitCode = status ?? 1;
