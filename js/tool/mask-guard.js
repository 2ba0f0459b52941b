'use strict';

// A mask without its name stands for no value, and would be written over a real one. This stops the first try.

const { createHash } = require('node:crypto');

const MASK = '[REDACTED]';
const MOST_REMEMBERED = 100;

class MaskGuard {
  #hasMasked = false;
  /** @type {string[]} Hashes of the texts that were refused, the latest last. */
  #refused = [];

  /** Until the model has read a mask, a text that looks like one is its own. */
  noteMaskShown() {
    this.#hasMasked = true;
  }

  /**
   * Why `text` is refused this time, if it is.
   * @param {'command' | 'input'} field
   * @param {string} text
   */
  findProblem(field, text) {
    if (!this.#hasMasked || !text.includes(MASK)) return undefined;
    const hash = createHash('sha256').update(text).digest('base64');
    if (this.#refused.includes(hash)) return undefined;
    this.#refused = [...this.#refused, hash].slice(-MOST_REMEMBERED);
    return (
      `the ${field} holds ${MASK} with no name, which would be written in place of the secret. ` +
      'Copy the whole mask, as it was shown. If you do mean this text, send it again unchanged'
    );
  }
}

module.exports = { MaskGuard };
