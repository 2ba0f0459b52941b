'use strict';

// The two stages of the output pipeline, for text that the caller already has.

const { checkOptions, string } = require('./checks.js');
const { loadAddon } = require('./loader.js');
const { checkMaxOutput } = require('./options.js');

/** @param {unknown} text */
const isNothing = (text) => text === '' || text === null || text === undefined;

/**
 * @param {string | null | undefined} text
 * @param {unknown} [options] Refused, not ignored: a caller who lists secrets expects them masked.
 */
function redactCredentials(text, options) {
  checkOptions(options, {}, 'redactCredentials');
  return isNothing(text) ? text : loadAddon().redact(string(text, 'text'));
}

/**
 * @param {string | null | undefined} text
 * @param {string | null} [intent]
 * @param {number} [maxOutput]
 */
function summarizeOutput(text, intent, maxOutput) {
  const label = string(intent ?? '', 'intent');
  const budget = maxOutput === undefined ? undefined : checkMaxOutput(maxOutput, 'maxOutput');
  return isNothing(text) ? text : loadAddon().summarize(string(text, 'text'), label, budget);
}

module.exports = { redactCredentials, summarizeOutput };
