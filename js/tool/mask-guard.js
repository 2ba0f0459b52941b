'use strict';

// Agents copy what they have read, and so write masks over real values. This stops the first try.

const { createHash } = require('node:crypto');

const MASK = '[REDACTED]';
const MOST_REMEMBERED = 100;

class MaskGuard {
  #hasMasked = false;
  /** @type {string[]} Hashes of the texts that were refused, the latest last. */
  #refused = [];

  /** From here on, the model may have read a mask. */
  arm() {
    this.#hasMasked = true;
  }

  /**
   * Why `text` is refused this time, if it is.
   * @param {'command' | 'input'} field
   * @param {string} text
   */
  objection(field, text) {
    if (!this.#hasMasked || !text.includes(MASK)) return undefined;
    const hash = createHash('sha256').update(text).digest('base64');
    if (this.#refused.includes(hash)) return undefined;
    this.#refused = [...this.#refused, hash].slice(-MOST_REMEMBERED);
    return (
      `the ${field} holds ${MASK}, which only hides a secret from you. Written back, it would destroy the real value. ` +
      'Edit around the secret, or refer to its variable. If you do mean this text, send it again unchanged'
    );
  }
}

module.exports = { MaskGuard };
