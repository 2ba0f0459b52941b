'use strict';

// JSON as the addon reads it.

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

module.exports = { toJson };
