const { execFile } = require('node:child_process');
const path = require('node:path');
const { promisify } = require('node:util');
const { RUNNERS } = require('./runners.js');

const runFile = promisify(execFile);

/** @typedef {Record<string, () => Promise<number>>} Contenders Each takes one sample. */

/** @param {number[]} samples */
function median(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @param {() => unknown} work */
async function milliseconds(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/**
 * Each contender's median. They take turns, and a different one opens each round, so that a slow
 * spell of the machine falls on all alike.
 * @param {number} rounds
 * @param {Contenders} contenders
 */
async function interleave(rounds, contenders) {
  const entries = Object.entries(contenders);
  /** @type {number[][]} */
  const samples = entries.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < entries.length; turn++) {
      const index = (round + turn) % entries.length;
      samples[index].push(await entries[index][1]());
    }
  }
  return Object.fromEntries(entries.map(([name], index) => [name, median(samples[index])]));
}

/**
 * A contender for each runner, loaded and warm.
 * @param {(run: import('./runners.js').Run) => Promise<number>} sample
 */
async function everyRunner(sample) {
  /** @type {Contenders} */
  const contenders = {};
  for (const [name, load] of Object.entries(RUNNERS)) {
    const run = await load();
    await run('echo hi');
    contenders[name] = () => sample(run);
  }
  return contenders;
}

/**
 * Runs a script of `hosts/` in a new Node, and parses the JSON that it prints.
 * @param {string} script
 * @param {string[]} args
 */
async function inFreshHost(script, ...args) {
  // Reading extra certificates slows Node's start.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const file = path.join(__dirname, 'hosts', `${script}.js`);
  return JSON.parse((await runFile(process.execPath, [file, ...args], { env })).stdout);
}

module.exports = { everyRunner, inFreshHost, interleave, median, milliseconds, runFile };
