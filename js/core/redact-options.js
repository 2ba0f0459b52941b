'use strict';

// What a caller may add to redaction. Whether a pattern compiles is for the addon to say.

const check = require('./checks.js');
const { ranges } = require('./defaults.js');

/** A shorter value would be masked all over ordinary text, and values are looked for line by line. */
const LONG_ENOUGH = new RegExp(`[^\\r\\n]{${ranges.shortestSecret}}`, 'u');

/** @type {check.Check<string>} */
function checkSecret(value, name) {
  const secret = check.string(value, name);
  if (LONG_ENOUGH.test(secret)) return secret;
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
const REDACT_OPTIONS = {
  secrets: check.array('strings', checkSecret, ranges.mostSecrets),
  patterns: check.array('strings or RegExps', checkPattern, ranges.mostPatterns),
  allow: check.array('strings', check.string),
  files: check.array('paths', check.filledOsString, ranges.mostFiles),
  names: check.boolean,
};

module.exports = { checkSecret, REDACT_OPTIONS };
