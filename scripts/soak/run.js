'use strict';

// Many mixed runs at once. Exits with 1 on a wrong result, a hang, a leak or a late timeout.

const { parseArgs } = require('node:util');
const { timeoutLateness } = require('./lateness.js');
const { seeded } = require('./random.js');
const { countAtRest, killSleepers, leaks } = require('./resources.js');
const { MIX } = require('./scenarios.js');

const AT_ONCE = 64;
const WARM_UP_RUNS = 1000;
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
 * @param {() => Promise<void>} check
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
 * @param {number} runs
 * @param {string} seed
 */
async function runMix(phase, runs, seed) {
  /** @type {Record<string, number>} */
  const tally = {};
  let next = 0;
  async function lane() {
    while (next < runs) {
      const tag = `${phase}-${next++}`;
      const random = seeded(`${seed}/${tag}`);
      const scenario = MIX[random(MIX.length)];
      tally[scenario.name] = (tally[scenario.name] ?? 0) + 1;
      await watched(`${tag} (${scenario.name})`, () => scenario(tag, random));
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  return tally;
}

async function checkLateness() {
  const { alone, flooded } = await timeoutLateness();
  console.log(`Timeouts came at worst ${alone} ms late, and ${flooded} ms beside a flood.`);
  if (flooded > LATENESS_LIMIT_MS) throw new Error(`over ${LATENESS_LIMIT_MS} ms`);
}

async function main() {
  const { runs, seed } = readFlags();
  if (process.platform !== 'linux') throw new Error('the soak reads /proc, so it needs Linux');
  process.on('exit', killSleepers);
  // Printing opens descriptors of its own, so both streams are used before the first count.
  console.log(`${runs} runs, ${AT_ONCE} at a time, seed ${seed}`);
  console.error('warming up');

  await runMix('warm-up', WARM_UP_RUNS, seed);
  const before = await countAtRest();
  if (before.children + before.sleepers > 0) fault('the warm-up left processes behind');

  const firstHalf = await runMix('first', Math.ceil(runs / 2), seed);
  const halfway = await countAtRest();
  const secondHalf = await runMix('second', Math.floor(runs / 2), seed);
  console.table({ firstHalf, secondHalf });
  await watched('lateness', checkLateness);

  // Allocators take thousands of runs to reach their high-water mark. A leak would go on growing.
  const baseline = { ...before, 'resident MB': halfway['resident MB'] };
  const after = await countAtRest(baseline);
  console.table({ before, halfway, after });
  leaks(baseline, after).forEach(fault);
  console.log(process.exitCode ? 'The soak failed.' : 'The soak passed.');
}

main().catch((error) => fault(error.message));
