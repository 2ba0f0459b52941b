'use strict';

// The `encoding` option. Which labels there are is for the addon to say.

const check = require('./checks.js');
const { loadAddon } = require('./loader.js');

/** @param {string} label */
function isEncoding(label) {
  try {
    return loadAddon().isEncoding(label);
  } catch {
    // An addon that does not load is reported by the call that needs it.
    return true;
  }
}

/** @type {check.Check<string>} */
function checkEncoding(value, name) {
  const label = check.string(value, name);
  if (isEncoding(label)) return label;
  throw new RangeError(
    `${name} must be the label of an encoding that extends ASCII, such as 'windows-1252' or 'cp850'`,
  );
}

module.exports = { checkEncoding, isEncoding };
