'use strict';

// A fault in the host's callback must neither cost the model its reply nor, when no call is there to
// reject, end the host. It becomes a warning.

const { redactCredentials } = require('./text.js');

/**
 * @param {string} name The option's.
 * @param {unknown} error
 */
function warnOf(name, error) {
  const message = error instanceof Error ? redactCredentials(error.message) : 'not an Error';
  process.emitWarning(`aioson-sandbox: ${name} threw: ${message}`);
}

/**
 * @template {unknown[]} Arguments
 * @param {string} name
 * @param {((...args: Arguments) => unknown) | undefined} callback
 * @param {Arguments} args
 * @returns {Promise<unknown>} What it gave, or nothing if it threw.
 */
async function callSafely(name, callback, ...args) {
  try {
    return await callback?.(...args);
  } catch (error) {
    warnOf(name, error);
    return undefined;
  }
}

module.exports = { callSafely, warnOf };
