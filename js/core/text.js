'use strict';

// The two stages of the output pipeline, for text that the caller already has.

const { callAddon, toJson } = require('./binding.js');
const { checkOptions, string } = require('./checks.js');
const { loadAddon } = require('./loader.js');
const { OPTIONS } = require('./options.js');
const { REDACT_OPTIONS } = require('./redact-options.js');

/** @param {unknown} text */
const isNothing = (text) => text === '' || text === null || text === undefined;

/**
 * @param {string | null | undefined} text
 * @param {import('../../index.js').RedactOptions} [options]
 */
function redactCredentials(text, options) {
  const checked = checkOptions(options, REDACT_OPTIONS, 'redactCredentials');
  // A pattern that does not compile is a mistake whatever the text.
  if (isNothing(text) && !checked.patterns) return text;
  const json = options && toJson(checked);
  const redacted = callAddon(() => loadAddon().redact(string(text ?? '', 'text'), json));
  return isNothing(text) ? text : (redacted ?? text);
}

/**
 * @param {string | null | undefined} text
 * @param {string | null} [intent]
 * @param {number} [maxOutput]
 */
function summarizeOutput(text, intent, maxOutput) {
  const label = string(intent ?? '', 'intent');
  if (maxOutput !== undefined) OPTIONS.maxOutput(maxOutput, 'maxOutput');
  return isNothing(text) ? text : loadAddon().summarize(string(text, 'text'), label, maxOutput);
}

/**
 * Only the addon knows. It keeps what it has compiled, so the work is not done twice.
 * @param {Partial<import('./wire.js').RedactOptions> | undefined} options Checked already.
 */
function assertPatternsCompile(options) {
  if (!options?.patterns?.length) return;
  try {
    callAddon(() => loadAddon().redact('', toJson({ patterns: options.patterns })));
  } catch (error) {
    // A missing addon is no mistake of the caller's, and is reported in each result.
    if (error instanceof TypeError) throw error;
  }
}

module.exports = { assertPatternsCompile, redactCredentials, summarizeOutput };
