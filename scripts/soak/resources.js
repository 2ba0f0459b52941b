'use strict';

// What this process holds, as Linux's /proc tells it.

const fs = require('node:fs');
const { setTimeout: delay } = require('node:timers/promises');
const { sandboxExec } = require('../../index.js');
const { loadAddon } = require('../../js/core/loader.js');

/** Outlasts any soak. The fraction tells our sleepers from others, wherever they were reparented. */
const SLEEP = `sleep 3600.${process.pid}`;

/**
 * How much each may grow. Resident memory is shown and not judged, since allocators and V8 keep what
 * was freed. The addon's live allocations are judged in its place: one for each run would be thousands.
 */
const ALLOWANCE = {
  descriptors: 0,
  threads: 0,
  children: 0,
  zombies: 0,
  sleepers: 0,
  'heap MB': 2,
  'native allocations': 200,
};

/** @typedef {Record<string, number>} Resources */

function processes() {
  return fs.readdirSync('/proc').flatMap((pid) => {
    if (!/^\d+$/.test(pid)) return [];
    try {
      const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
      const [state, parent] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      const command = fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
      return [{ pid: Number(pid), state, parent: Number(parent), command }];
    } catch {
      return []; // It ended while we looked.
    }
  });
}

const sleepers = () => processes().filter(({ command }) => command === SLEEP);

/** @returns {Resources} */
function count() {
  if (!global.gc) throw new Error('the soak needs node --expose-gc');
  global.gc();
  const children = processes().filter(({ parent }) => parent === process.pid);
  // One supervisor is meant to be waiting for the next call.
  const parked = children.findIndex(({ command }) => command === 'aioson-supervisor');
  if (parked >= 0) children.splice(parked, 1);
  const { heapUsed, rss } = process.memoryUsage();
  return {
    descriptors: fs.readdirSync('/proc/self/fd').length,
    threads: fs.readdirSync('/proc/self/task').length,
    children: children.length,
    zombies: children.filter(({ state }) => state === 'Z').length,
    sleepers: sleepers().length,
    'heap MB': Math.round(heapUsed / 1e5) / 10,
    'native allocations': loadAddon().liveAllocations(),
    'resident MB': Math.round(rss / 1e6),
  };
}

/**
 * @param {Resources} before
 * @param {Resources} after
 */
const leaks = (before, after) =>
  Object.entries(ALLOWANCE)
    .filter(([name, allowance]) => after[name] > before[name] + allowance)
    .map(([name]) => `${name} grew from ${before[name]} to ${after[name]}`);

/** Longer than an idle thread of the addon stays. */
const SETTLING_MS = 3000;

/**
 * Counts once things are at rest, or else after twenty seconds. It has to poll: no event tells when a
 * terminated worker's command has been cleared away.
 * @param {Resources} [before]
 */
async function countAtRest(before) {
  const deadline = performance.now() + 20_000;
  // The addon keeps the rules of its last few calls, and these calls make them the same each time.
  for (const letter of 'abcdefgh') {
    await sandboxExec('true', { redact: { secrets: [letter.repeat(12)] } });
  }
  for (;;) {
    count();
    await delay(SETTLING_MS);
    const now = count();
    const isIdle = now.children + now.sleepers === 0;
    const isOver = performance.now() > deadline;
    if ((isIdle && leaks(before ?? now, now).length === 0) || isOver) return now;
  }
}

function killSleepers() {
  for (const { pid } of sleepers()) process.kill(pid, 'SIGKILL');
}

module.exports = { SLEEP, countAtRest, killSleepers, leaks };
