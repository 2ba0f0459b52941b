'use strict';

const { onAbort } = require('./abort.js');
const { withProperClass } = require('./addon-errors.js');
const { loadAddon, supervisorPath } = require('./loader.js');
const { checkCall } = require('./options.js');
const { encodeRequest } = require('./request.js');

/** @typedef {import('../index.js').Result} Result */

/**
 * The result of a command that never reached the addon.
 * @param {string} error
 * @returns {Result}
 */
function notStarted(error) {
  return {
    ok: false,
    stdout: '',
    stderr: error,
    exitCode: null,
    timedOut: false,
    signal: null,
    error,
  };
}

/**
 * @param {import('./addon.js').Addon} addon
 * @param {string} supervisor
 * @param {import('./options.js').Call} call
 * @returns {Promise<string>} The result as JSON.
 */
function run(addon, supervisor, { input, signal, ...call }) {
  return new Promise((resolve) => {
    const request = encodeRequest({ ...call, supervisor, aborted: signal?.aborted || undefined });
    const running = addon.start(request, input, (kind, text) => {
      if (kind !== 'result') return;
      stopListening?.();
      resolve(text);
    });
    const stopListening = signal && onAbort(signal, () => running.abort());
  });
}

/** @type {typeof import('../index.js').sandboxExec} */
async function sandboxExec(command, options) {
  const call = checkCall(command, options);

  let addon;
  let supervisor;
  try {
    addon = loadAddon();
    supervisor = supervisorPath();
  } catch (error) {
    return notStarted(/** @type {Error} */ (error).message);
  }

  try {
    return JSON.parse(await run(addon, supervisor, call));
  } catch (error) {
    throw withProperClass(error);
  }
}

module.exports = { notStarted, sandboxExec };
