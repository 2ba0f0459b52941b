'use strict';

// The two stages of the output pipeline, for text that the caller already has.

const { withProperClass } = require('./addon-errors.js');
const { string } = require('./checks.js');
const { toJson } = require('./json.js');
const { loadAddon } = require('./loader.js');
const { checkMaxOutput } = require('./options.js');
const { checkRedactOptions } = require('./redact-options.js');

/** @param {unknown} text */
const isNothing = (text) => text === '' || text === null || text === undefined;

/**
 * @param {string | null | undefined} text
 * @param {import('../../index.js').RedactOptions} [options]
 */
function redactCredentials(text, options) {
  const checked = checkRedactOptions(options, 'redactCredentials');
  // A pattern that does not compile is a mistake whatever the text.
  if (isNothing(text) && !checked.patterns) return text;
  const json = options && toJson(checked);
  try {
    const redacted = loadAddon().redact(string(text ?? '', 'text'), json) ?? text;
    return isNothing(text) ? text : redacted;
  } catch (error) {
    throw withProperClass(error);
  }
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

/**
 * Only the addon knows. It keeps what it has compiled, so the work is not done twice.
 * @param {Partial<import('./wire.js').RedactOptions> | undefined} options Checked already.
 */
function assertPatternsCompile(options) {
  if (!options?.patterns?.length) return;
  try {
    loadAddon().redact('', toJson({ patterns: options.patterns }));
  } catch (error) {
    const proper = withProperClass(error);
    // A missing addon is no mistake of the caller's, and is reported in each result.
    if (proper instanceof TypeError) throw proper;
  }
}

module.exports = { assertPatternsCompile, redactCredentials, summarizeOutput };
