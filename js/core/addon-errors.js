'use strict';

/**
 * The addon throws plain `Error`s, with the class that they should have as their `code`.
 * @param {unknown} error
 */
function withProperClass(error) {
  const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
  if (code === 'RangeError') return new RangeError(message);
  return code === 'TypeError' ? new TypeError(message) : error;
}

module.exports = { withProperClass };
