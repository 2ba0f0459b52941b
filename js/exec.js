'use strict';

const { onAbort } = require('./abort.js');
const { withProperClass } = require('./addon-errors.js');
const { loadAddon, supervisorPath } = require('./loader.js');
const { checkCall } = require('./options.js');
const { encodeRequest } = require('./request.js');

/** @typedef {import('../index.js').Result} Result */

/**
 * For a caller that cleans up after its runs.
 * @typedef {object} Observer
 * @property {(handle: import('./addon.js').RunHandle) => void} started
 * @property {(result: Result) => void} ended Also called when `onOutput` makes the call reject.
 */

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
 * @param {Parameters<import('./addon.js').Addon['start']>} parameters
 */
function start(addon, ...parameters) {
  try {
    return addon.start(...parameters);
  } catch (error) {
    throw withProperClass(error);
  }
}

/**
 * @param {import('./addon.js').Addon} addon
 * @param {string} supervisor
 * @param {import('./options.js').Call} call
 * @param {Observer} [observer]
 * @returns {Promise<Result>}
 */
function run(addon, supervisor, { input, signal, onOutput, ...call }, observer) {
  return new Promise((resolve, reject) => {
    /** @type {{ error: unknown } | undefined} Boxed, since even `undefined` can be thrown. */
    let thrown;

    /**
     * @param {string} text
     * @param {'stdout' | 'stderr'} stream
     */
    async function deliver(text, stream) {
      try {
        if (!thrown) await onOutput?.(text, stream);
      } catch (error) {
        thrown = { error };
        running.abort();
      }
      running.resume();
    }

    /** @param {string} json */
    function settle(json) {
      try {
        stopListening?.();
        const result = JSON.parse(json);
        observer?.ended(result);
        if (thrown) throw thrown.error;
        resolve(result);
      } catch (error) {
        reject(error);
      }
    }

    const request = encodeRequest({
      ...call,
      supervisor,
      aborted: signal?.aborted || undefined,
      live: onOutput && true,
    });
    const running = start(addon, request, input, (kind, text) => {
      if (kind === 'result') settle(text);
      else deliver(text, kind);
    });
    const stopListening = signal && onAbort(signal, () => running.abort());
    observer?.started(running);
  });
}

/**
 * @param {import('./options.js').Call} call
 * @param {Observer} [observer]
 * @returns {Result | Promise<Result>}
 */
function runChecked(call, observer) {
  let addon;
  let supervisor;
  try {
    addon = loadAddon();
    supervisor = supervisorPath();
  } catch (error) {
    return notStarted(/** @type {Error} */ (error).message);
  }

  return run(addon, supervisor, call, observer);
}

/** @type {typeof import('../index.js').sandboxExec} */
async function sandboxExec(command, options) {
  return runChecked(checkCall(command, options));
}

module.exports = { notStarted, runChecked, sandboxExec };
