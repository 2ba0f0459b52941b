'use strict';

// Whether heavy calls, or many calls, delay a timeout.

const assert = require('node:assert/strict');
const { sandboxExec } = require('../../index.js');
const { SLEEP } = require('./resources.js');
const { distinctErrors } = require('./scenarios.js');

/** Long enough for all the calls to have started. */
const TIMEOUT = 1500;

/**
 * The most milliseconds by which a call outlasts its timeout.
 * @param {number} sleepers How many time out together.
 */
async function worstLateness(sleepers) {
  const calls = Array.from({ length: sleepers }, async () => {
    const started = performance.now();
    assert.ok((await sandboxExec(SLEEP, { timeout: TIMEOUT })).timedOut);
    return performance.now() - started - TIMEOUT;
  });
  return Math.round(Math.max(...(await Promise.all(calls))));
}

/** @param {(signal: AbortSignal) => Promise<import('../../index.js').Result>} heavyCall */
async function latenessBeside(heavyCall) {
  const controller = new AbortController();
  const load = (async () => {
    while (!controller.signal.aborted)
      assert.equal((await heavyCall(controller.signal)).error, undefined);
  })();
  try {
    return await worstLateness(30);
  } finally {
    controller.abort();
    await load;
  }
}

async function timeoutLateness() {
  const input = distinctErrors('heavy', 30_000);
  return {
    '30 together': await worstLateness(30),
    '300 together': await worstLateness(300),
    '30 beside a flood': await latenessBeside((signal) =>
      sandboxExec('yes error: flood', { signal }),
    ),
    '30 beside heavy summaries': await latenessBeside((signal) =>
      sandboxExec('cat; exit 1', { input, maxOutput: 500_000, signal }),
    ),
  };
}

module.exports = { timeoutLateness };
