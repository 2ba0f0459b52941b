'use strict';

// What this process holds, as Linux's /proc tells it.

const fs = require('node:fs');
const { setTimeout: delay } = require('node:timers/promises');

/** Outlasts any soak. The fraction tells our sleepers from others, wherever they were reparented. */
const SLEEP = `sleep 3600.${process.pid}`;

/** How much each may grow. Allocators keep some of what was freed. */
const ALLOWANCE = {
  descriptors: 0,
  threads: 0,
  children: 0,
  zombies: 0,
  sleepers: 0,
  'heap MB': 2,
  'resident MB': 32,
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
  const { heapUsed, rss } = process.memoryUsage();
  return {
    descriptors: fs.readdirSync('/proc/self/fd').length,
    threads: fs.readdirSync('/proc/self/task').length,
    children: children.length,
    zombies: children.filter(({ state }) => state === 'Z').length,
    sleepers: sleepers().length,
    'heap MB': Math.round(heapUsed / 1e5) / 10,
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

/**
 * Counts once things are at rest, or else after ten seconds. It has to poll: no event tells when a
 * terminated worker's command has been cleared away.
 * @param {Resources} [before]
 */
async function countAtRest(before) {
  const deadline = performance.now() + 10_000;
  for (;;) {
    const now = count();
    const idle = now.children + now.sleepers === 0;
    if ((idle && leaks(before ?? now, now).length === 0) || performance.now() > deadline)
      return now;
    await delay(50);
  }
}

function killSleepers() {
  for (const { pid } of sleepers()) process.kill(pid, 'SIGKILL');
}

module.exports = { SLEEP, countAtRest, killSleepers, leaks };
