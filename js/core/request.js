'use strict';

// Turns a checked call into the JSON that the addon reads. This is most of what a run costs the
// JavaScript thread.

const { toJson } = require('./json.js');

/** @typedef {import('./wire.js').Request} Request */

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

/**
 * @param {Request['command']} command
 * @param {import('./options.js').WireOptions} options
 * @param {Request['terms']} terms
 */
function encodeRequest(command, options, terms) {
  /** @type {Record<keyof Request, unknown>} */
  const request = { command, options, terms, hostEnv: hostEnvironment() };
  return toJson(request);
}

module.exports = { encodeRequest, hostEnvironment };
