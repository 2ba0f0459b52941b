'use strict';

// Runs a command, and ends it and its descendants if it takes too long. The exit status is then 124.
// It does not use this package, whose faults are what it is there to catch.
//
//   limit.js SECONDS PROGRAM [ARGUMENT...]

const { execFileSync, spawn, spawnSync } = require('node:child_process');
const os = require('node:os');

const isWindows = process.platform === 'win32';
const TIMED_OUT = 124;

/**
 * @param {number} pid Negative for a process group.
 * @param {NodeJS.Signals} signal
 */
function signalIfAlive(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended, or is another user's.
  }
}

/**
 * The process and its descendants, with the members of each group that one of them leads. That
 * finds a background job whose shell has exited. A daemon that has left both is not found.
 * @param {number} root
 */
function treeOf(root) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=']);
  const rows = `${table}`.split('\n').map((row) => row.trim().split(/\s+/).map(Number));
  const tree = new Set([root]);
  for (const member of tree) {
    for (const [pid, parent, group] of rows) {
      if (parent === member || group === member) tree.add(pid);
    }
  }
  return tree;
}

/**
 * Ends the child's tree unless its output has closed within `seconds`.
 * @param {import('node:child_process').ChildProcess} child
 * @param {number} seconds
 * @param {() => void} [onPassed]
 */
function limit(child, seconds, onPassed) {
  const timer = setTimeout(() => {
    console.error(`Stopped at its limit of ${seconds} s: ${child.spawnargs.join(' ')}`);
    onPassed?.();
    const { pid, exitCode, signalCode } = child;
    if (pid && exitCode === null && signalCode === null) {
      if (isWindows) spawnSync('taskkill', ['/T', '/F', '/PID', `${pid}`]);
      else for (const member of treeOf(pid)) signalIfAlive(member, 'SIGKILL');
    }
    // A process that got away could hold these open for ever.
    for (const stream of child.stdio) stream?.destroy();
  }, seconds * 1000);
  child.on('close', () => clearTimeout(timer));
}

/**
 * @param {number} seconds
 * @param {string[]} command
 */
function runWithin(seconds, [program, ...args]) {
  // In a group of its own, so that what it leaves behind can be found.
  const child = spawn(program, args, { stdio: 'inherit', detached: !isWindows });
  const signalGroup = (/** @type {NodeJS.Signals} */ signal) => {
    if (child.pid && !isWindows) signalIfAlive(-child.pid, signal);
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, signalGroup);
  limit(child, seconds, () => (process.exitCode = TIMED_OUT));
  child.on('exit', (code, signal) => {
    signalGroup('SIGKILL');
    process.exitCode ??= signal ? 128 + os.constants.signals[signal] : (code ?? 1);
  });
}

if (require.main === module) {
  const [seconds, ...command] = process.argv.slice(2);
  if (!(Number(seconds) > 0 && command.length > 0)) {
    throw new Error('usage: limit.js SECONDS PROGRAM [ARGUMENT...]');
  }
  runWithin(Number(seconds), command);
}

/** For one file of tests. The longest takes about a minute, so this leaves room for a busy machine. */
const TEST_SECONDS = Number(process.env.TEST_SECONDS ?? 600);

module.exports = { limit, TEST_SECONDS };
