// What one short command costs.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {
  everyRunner,
  inFreshHost,
  interleave,
  median,
  milliseconds,
  runFile,
} = require('./measure.js');
const { RUNNERS } = require('./runners.js');
const { figure, figures } = require('./table.js');

/** @typedef {import('./runners.js').Run} Run */

/** A fork leaves the host with page faults to pay, which must not be billed to the next runner. */
const CALLS_PER_TURN = 10;

/** @param {Run} run */
const echo = async (run) => assert.equal((await run('echo hi')).stdout, 'hi\n');

/** @param {Run} run */
async function echoTurn(run) {
  const samples = [];
  while (samples.length < CALLS_PER_TURN) samples.push(await milliseconds(() => echo(run)));
  return median(samples);
}

/** @param {string} scratch */
async function echoContenders(scratch) {
  const contenders = await everyRunner(echoTurn);
  const program = path.join(scratch, 'bare-spawn');
  if (fs.existsSync(program)) {
    contenders.posix_spawn = async () => {
      const { stdout } = await runFile(program, [String(CALLS_PER_TURN), 'echo hi']);
      return median(stdout.trim().split('\n').map(Number));
    };
  }
  return contenders;
}

/**
 * @param {string} measure
 * @param {Record<string, number>} medians
 */
function againstExec(measure, medians) {
  const ratio = medians.sandboxExec / medians.exec;
  const cells = {
    Measure: measure,
    ...figures(medians),
    '÷ exec': ratio.toFixed(2),
  };
  const bar = { label: `${measure}, against exec`, speedUp: 1 / ratio };
  return [{ table: 'Latency, in ms', cells, bar }];
}

/** @param {string} scratch */
async function latency(scratch) {
  return againstExec(
    '`echo hi`, back to back',
    await interleave(32, await echoContenders(scratch)),
  );
}

/** @param {string} scratch */
async function largeHost(scratch) {
  const ballast = Buffer.alloc(1e9, 1);
  const medians = await interleave(4, await echoContenders(scratch));
  assert.ok(process.memoryUsage.rss() > ballast.length);
  return againstExec('From a host holding 1 GB', medians);
}

/**
 * @template T
 * @param {() => Promise<T>} measure
 */
async function withEveryCoreBusy(measure) {
  // Each spins for as long as this process lives, however it ends.
  const spinners = Array.from({ length: os.availableParallelism() }, () =>
    spawn('/bin/sh', ['-c', 'while kill -0 $PPID; do :; done'], { stdio: 'ignore' }),
  );
  try {
    await Promise.all(spinners.map((spinner) => once(spinner, 'spawn')));
    return await measure();
  } finally {
    for (const spinner of spinners) spinner.kill();
  }
}

/** @param {Run} run */
async function longestStall(run) {
  let longest = 0;
  let lastTick = performance.now();
  const tick = () => {
    const now = performance.now();
    longest = Math.max(longest, now - lastTick);
    lastTick = now;
  };
  const ticker = setInterval(tick, 1);
  await Promise.all(Array.from({ length: 100 }, () => echo(run)));
  tick();
  clearInterval(ticker);
  return longest;
}

async function stall() {
  const medians = await interleave(9, await everyRunner(longestStall));
  return againstExec('Longest event-loop stall, 100 at once', medians);
}

/**
 * @param {string} measure
 * @param {Record<string, number>} medians
 * @param {{ over: string, by: number }} extra
 */
function addedCost(measure, medians, { over, by }) {
  const cells = {
    Measure: measure,
    ...figures(medians),
    Added: `${figure(by)} over ${over}`,
  };
  return [{ table: 'Added cost, in ms', cells }];
}

async function startup() {
  const hosts = Object.keys(RUNNERS).map((name) => [name, () => inFreshHost('first-call', name)]);
  const medians = await interleave(15, Object.fromEntries(hosts));
  const by = medians.sandboxExec - medians.exec;
  return addedCost('`require` and the first call', medians, { over: 'exec', by });
}

module.exports = {
  addedCost,
  againstExec,
  echoTurn,
  largeHost,
  latency,
  stall,
  startup,
  withEveryCoreBusy,
};
