'use strict';

// How values cross to the addon, and errors back.

/** Escaped backslashes are matched as well, so that the text after one is not taken for an escape. */
const BACKSLASH_OR_SURROGATE = /\\(?:\\|ud[89a-f][0-9a-f]{2})/g;

/**
 * `JSON.stringify` writes a surrogate as an escape only when it has no partner. Rust's strings cannot
 * hold one, so it becomes U+FFFD, as it does when Node encodes a string.
 * @param {object} value
 */
function toJson(value) {
  const json = JSON.stringify(value);
  if (!json.includes('\\ud')) return json;
  return json.replace(BACKSLASH_OR_SURROGATE, (found) => (found === '\\\\' ? found : '\ufffd'));
}

/**
 * The addon throws plain `Error`s, with the class that they should have as their `code`.
 * @param {unknown} error
 */
function withProperClass(error) {
  const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
  if (code === 'RangeError') return new RangeError(message);
  return code === 'TypeError' ? new TypeError(message) : error;
}

/**
 * For a call in which the addon may find a mistake of the caller's.
 * @template T
 * @param {() => T} call
 */
function callAddon(call) {
  try {
    return call();
  } catch (error) {
    throw withProperClass(error);
  }
}

module.exports = { callAddon, toJson, withProperClass };
