'use strict';

// Turns a checked call into the JSON that the addon reads. This is most of what a run costs the
// JavaScript thread.

const { toJson } = require('./binding.js');

/** @typedef {import('./wire.js').Request} Request */
/** @typedef {import('./wire.js').Mode} Mode */

/** `process.env` as JavaScript sees it: a worker has its own, and test runners replace the object. */
function hostEnvironment() {
  const { env } = process;
  /** @type {Record<string, string>} */
  const copy = Object.create(null);
  // `Object.keys` would look each variable up a second time.
  for (const name of Object.getOwnPropertyNames(env)) {
    const value = env[name];
    if (value !== undefined) copy[name] = String(value);
  }
  return copy;
}

/** @type {Record<NonNullable<import('../../index.js').Options['background']>, Mode['until']>} */
const UNTIL = { wait: 'outputClosed', release: 'shellExited', kill: 'leftoversStopped' };

/**
 * @param {Omit<import('./options.js').Call, 'input'>} call
 * @param {Partial<Mode>} [mode] Without an `until`, the call's `background` decides.
 */
function encodeRequest({ command, signal, onOutput, background, ...options }, mode) {
  /** @type {Record<keyof Request, unknown>} */
  const request = {
    command,
    options,
    mode: { until: background && UNTIL[background], ...mode },
    hostEnv: hostEnvironment(),
    hasListener: onOutput !== undefined,
    isAborted: signal?.aborted ?? false,
  };
  return toJson(request);
}

module.exports = { encodeRequest, hostEnvironment };
