'use strict';

// Runs the node:test suites: the files named as arguments, or else every __test__/**/*.test.js.
// Neither Node 20 nor the Windows shell expands that pattern. `--except=package` leaves out those whose
// path there starts so. Each suite has a time limit, which TEST_SECONDS changes.

const diagnostics = require('node:diagnostics_channel');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { run } = require('node:test');
const { spec } = require('node:test/reporters');
const { parseArgs } = require('node:util');
const { limit, TEST_SECONDS } = require('./limit.js');

/** What `--quick` leaves out: they pack, flood, or wait for many processes. */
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

const { values: flags, positionals: named } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: 'boolean' },
    except: { type: 'string', multiple: true },
    'test-concurrency': { type: 'string' },
    'test-name-pattern': { type: 'string', multiple: true },
  },
});
const leftOut = [...(flags.quick ? SLOW : []), ...(flags.except ?? [])];

// Node's own timeout would signal a suite's process alone, and leave its children.
diagnostics.subscribe('child_process', (message) => {
  const { process: child } = /** @type {{ process: import('node:child_process').ChildProcess }} */ (
    message
  );
  limit(child, TEST_SECONDS);
});

run({
  files: named.length > 0 ? named : allSuites().filter((suite) => !isAmong(suite, leftOut)),
  // Node's default leaves one core idle, which on a small machine is half of them.
  concurrency: Number(flags['test-concurrency'] ?? os.availableParallelism()),
  testNamePatterns: flags['test-name-pattern'],
})
  .on('test:fail', ({ todo }) => {
    if (!todo) process.exitCode = 1;
  })
  .compose(new spec())
  .pipe(process.stdout);
