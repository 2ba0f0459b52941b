'use strict';

// Many mixed runs at once. Exits with 1 on a wrong result, a hang, a leak or a late timeout.

const { parseArgs } = require('node:util');
const { timeoutLateness } = require('./lateness.js');
const { seeded } = require('./random.js');
const { countAtRest, killSleepers, leaks } = require('./resources.js');
const { MIX } = require('./scenarios.js');

const AT_ONCE = 64;
/** The warm-up has as many of each scenario, so that the bounded caches of the rare ones are full too. */
const WARM_UP_MIX = [...new Set(MIX)];
const WARM_UP_RUNS = 100 * WARM_UP_MIX.length;
const HANG_MS = 60_000;
const LATENESS_LIMIT_MS = 2000;

function readFlags() {
  const { values } = parseArgs({
    options: { runs: { type: 'string', default: '20000' }, seed: { type: 'string', default: '1' } },
  });
  if (!/^[1-9]\d*$/.test(values.runs)) throw new Error('--runs takes a whole number above 0');
  return { runs: Number(values.runs), seed: values.seed };
}

/** @param {string} message */
function fault(message) {
  console.error(`FAULT ${message}`);
  process.exitCode = 1;
}

/**
 * @param {string} name
 * @param {() => Promise<unknown>} check
 */
async function watched(name, check) {
  const watchdog = setTimeout(() => {
    fault(`${name}: still running after ${HANG_MS} ms`);
    process.exit();
  }, HANG_MS);
  await check().catch((error) => fault(`${name}: ${error.message}`));
  clearTimeout(watchdog);
}

/**
 * @param {string} phase
 * @param {typeof MIX} mix
 * @param {number} runs
 * @param {string} seed
 */
async function runMix(phase, mix, runs, seed) {
  /** @type {Record<string, number>} */
  const tally = {};
  let next = 0;
  async function lane() {
    while (next < runs) {
      const tag = `${phase}-${next++}`;
      const random = seeded(`${seed}/${tag}`);
      const scenario = mix[random(mix.length)];
      tally[scenario.name] = (tally[scenario.name] ?? 0) + 1;
      await watched(`${tag} (${scenario.name})`, () => scenario(tag, random));
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  return tally;
}

async function checkLateness() {
  const lateness = await timeoutLateness();
  console.log('The latest timeout, in milliseconds past its deadline:');
  console.table(lateness);
  const late = Object.entries(lateness).find(([, ms]) => ms > LATENESS_LIMIT_MS);
  if (late) throw new Error(`${late[0]}: over ${LATENESS_LIMIT_MS} ms`);
}

async function main() {
  const { runs, seed } = readFlags();
  if (process.platform !== 'linux') throw new Error('the soak reads /proc, so it needs Linux');
  process.on('exit', killSleepers);
  // Printing opens descriptors of its own, so both streams are used before the first count.
  console.log(`${runs} runs, ${AT_ONCE} at a time, seed ${seed}`);
  console.error('warming up');

  await runMix('warm-up', WARM_UP_MIX, WARM_UP_RUNS, seed);
  await watched('lateness', timeoutLateness);
  const before = await countAtRest();
  if (before.children + before.sleepers > 0) fault('the warm-up left processes behind');

  console.table(await runMix('run', MIX, runs, seed));
  await watched('lateness', checkLateness);

  const after = await countAtRest(before);
  console.table({ before, after });
  leaks(before, after).forEach(fault);
  console.log(process.exitCode ? 'The soak failed.' : 'The soak passed.');
}

main().catch((error) => fault(error.message));
