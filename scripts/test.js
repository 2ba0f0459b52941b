'use strict';

// Runs the node:test suites: the files named as arguments, or else every __test__/**/*.test.js.
// Neither Node 20 nor the Windows shell expands that pattern. `--except=package` leaves out those whose
// path there starts so. Flags other than that and `--quick` are passed on to Node.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** What `--quick` leaves out: they build, pack, flood, or wait for many processes. */
const SLOW = [
  'package/',
  'cli/',
  'confine/',
  'redact/cases',
  'policy/differential',
  'run/deadline',
  'run/host-death',
  'run/large-output',
  'run/log-dir',
  'run/supervision',
  'tool/mcp',
];

const EXCEPT = '--except=';

/**
 * @param {string} suite
 * @param {string[]} starts
 */
const isAmong = (suite, starts) =>
  starts.some((start) => suite.replaceAll(path.sep, '/').includes(`__test__/${start}`));

function allSuites() {
  const folder = path.join(__dirname, '..', '__test__');
  const suites = fs
    .readdirSync(folder, { encoding: 'utf8', recursive: true })
    .filter((file) => file.endsWith('.test.js'))
    .map((file) => path.join(folder, file));
  if (suites.length === 0) throw new Error(`no test suites in ${folder}`);
  return suites.sort();
}

const flags = [];
const named = [];
/** @type {string[]} */
const leftOut = [];
for (const arg of process.argv.slice(2)) {
  if (arg === '--quick') leftOut.push(...SLOW);
  else if (arg.startsWith(EXCEPT)) leftOut.push(arg.slice(EXCEPT.length));
  else if (arg.startsWith('-')) flags.push(arg);
  else named.push(arg);
}
const suites = named.length > 0 ? named : allSuites().filter((suite) => !isAmong(suite, leftOut));

// Node's default leaves one core idle, which on a small machine is half of them.
const concurrency = `--test-concurrency=${os.availableParallelism()}`;
const { status } = spawnSync(
  process.execPath,
  ['--test', '--test-reporter=spec', concurrency, ...flags, ...suites],
  { stdio: 'inherit' },
);
process.exitCode = status ?? 1;
