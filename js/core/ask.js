'use strict';

// Puts the proxy's questions to the caller's `ask`.

const { loadAddon } = require('./loader.js');

/** @typedef {import('../../index.js').AllowedHosts} AllowedHosts */

/**
 * @param {NonNullable<import('./options.js').WireOptions['confine']>} confine
 * @returns {(id: number, target: [host: string, port: number]) => Promise<void>}
 */
function answererFor({ network }) {
  const ask = typeof network === 'object' ? /** @type {AllowedHosts} */ (network).ask : undefined;
  return (id, target) => answerQuestion(ask, id, target);
}

/**
 * Only `true` allows. A fault denies and becomes a warning, since no call may be there to reject.
 * @param {AllowedHosts['ask']} ask
 * @param {number} id
 * @param {[host: string, port: number]} target
 */
async function answerQuestion(ask, id, [host, port]) {
  let isAllowed = false;
  try {
    isAllowed = (await ask?.(host, port)) === true;
  } catch (error) {
    const addon = loadAddon();
    const message = error instanceof Error ? error.message : 'not an Error';
    process.emitWarning(`aioson-sandbox: ask threw: ${addon.redact(message) ?? message}`);
  }
  loadAddon().answerQuestion(id, isAllowed);
}

module.exports = { answererFor };
