'use strict';

// What a caller may add to redaction. Whether a pattern compiles is for the addon to say.

const check = require('./checks.js');
const { ranges } = require('./defaults.js');

const LONG_ENOUGH = new RegExp(`[^\\r\\n]{${ranges.shortestSecret}}`, 'u');

/**
 * A shorter value would be masked all over ordinary text, and values are looked for line by line.
 * @param {string} secret
 */
const isLongEnough = (secret) => LONG_ENOUGH.test(secret);

/** @type {check.Check<string>} */
function checkSecret(value, name) {
  const secret = check.string(value, name);
  if (isLongEnough(secret)) return secret;
  throw new RangeError(
    `${name} must have at least ${ranges.shortestSecret} characters on one line`,
  );
}

/** @type {check.Check<import('./wire.js').Pattern>} */
function checkPattern(value, name) {
  if (value === '') throw new TypeError(`${name} must not be empty`);
  if (typeof value === 'string') return { source: value };
  if (!check.isRegExp(value)) throw check.wrongType(name, 'a string or a RegExp', value);
  // Every match on every line is masked, by code point, so `g`, `m` and `u` change nothing.
  const refused = /[^gimu]/.exec(value.flags);
  if (refused) {
    throw new TypeError(`${name} must have no flags but g, i, m and u, and it has ${refused[0]}`);
  }
  return { source: value.source, ignoreCase: value.ignoreCase };
}

/** @type {Record<keyof import('../../index.js').RedactOptions, check.Check>} */
const OPTIONS = {
  secrets: check.array('strings', checkSecret, ranges.mostSecrets),
  patterns: check.array('strings or RegExps', checkPattern, ranges.mostPatterns),
  allow: check.array('strings', check.string),
  files: check.array('paths', check.filledOsString, ranges.mostFiles),
  names: check.oneOf(true, false),
};

/**
 * @param {unknown} options
 * @param {string} owner The function or the option that takes them.
 * @param {string} [prefix] What comes before their names in a message.
 * @returns {Partial<import('./wire.js').RedactOptions>}
 */
const checkRedactOptions = (options, owner, prefix) =>
  check.checkOptions(options, OPTIONS, owner, prefix);

module.exports = { checkRedactOptions, isLongEnough };
