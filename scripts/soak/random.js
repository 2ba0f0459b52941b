'use strict';

const { createHash } = require('node:crypto');

/**
 * Whole numbers below a limit, which depend on the label alone. With a label for each run, the order
 * in which runs finish does not change what they do.
 * @param {string} label
 * @returns {(limit: number) => number}
 */
function seeded(label) {
  let draws = 0;
  return (limit) =>
    createHash('sha256').update(`${label}/${draws++}`).digest().readUInt32BE() % limit;
}

module.exports = { seeded };
