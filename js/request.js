'use strict';

// Turns a checked call into the JSON that the addon reads. This is most of what a run costs the
// JavaScript thread.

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

/** Escaped backslashes are matched as well, so that the text after one is not taken for an escape. */
const BACKSLASH_OR_SURROGATE = /\\(?:\\|ud[89a-f][0-9a-f]{2})/g;

/**
 * `JSON.stringify` writes a surrogate as an escape only when it has no partner. Rust's strings cannot
 * hold one, so it becomes U+FFFD, as it does when Node encodes a string.
 * @param {string} json
 */
function replaceLoneSurrogates(json) {
  if (!json.includes('\\ud')) return json;
  return json.replace(BACKSLASH_OR_SURROGATE, (found) => (found === '\\\\' ? found : '\ufffd'));
}

/** @param {Omit<import('./addon.js').Request, 'hostEnv'>} request */
function encodeRequest(request) {
  return replaceLoneSurrogates(JSON.stringify({ ...request, hostEnv: hostEnvironment() }));
}

module.exports = { encodeRequest };
