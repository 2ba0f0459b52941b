'use strict';

// Whether floods delay the timeouts of other commands.

const assert = require('node:assert/strict');
const { sandboxExec } = require('../../index.js');
const { SLEEP } = require('./resources.js');

const TIMEOUT = 100;

/** More than the addon has threads, so that some share the flood's. */
const SLEEPERS = 16;

/** The most milliseconds by which a call outlasts its timeout. */
async function worstLateness() {
  const calls = Array.from({ length: SLEEPERS }, async () => {
    const started = performance.now();
    assert.ok((await sandboxExec(SLEEP, { timeout: TIMEOUT })).timedOut);
    return performance.now() - started - TIMEOUT;
  });
  return Math.round(Math.max(...(await Promise.all(calls))));
}

async function timeoutLateness() {
  const alone = await worstLateness();
  const controller = new AbortController();
  const flood = sandboxExec('yes error: flood', { signal: controller.signal });
  try {
    return { alone, flooded: await worstLateness() };
  } finally {
    controller.abort();
    const { aborted, truncated } = await flood;
    assert.ok(aborted && truncated?.stdout, 'the flood did not last through the timeouts');
  }
}

module.exports = { timeoutLateness };
