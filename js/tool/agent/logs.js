'use strict';

// A shell can live for days, so the logs of its ended commands are removed, the oldest first.

const fs = require('node:fs');

const MOST_LOGS = 100;
const MOST_BYTES = 2 ** 30;

class Logs {
  /** @type {{ file: string, size: number }[]} */
  #kept = [];

  /** @param {import('../../../index.js').Result} result */
  add({ truncated = {} }) {
    for (const { logFile: file } of Object.values(truncated)) {
      if (file) this.#kept.push({ file, size: sizeOf(file) });
    }
    while (this.#isOverLimit()) {
      const [oldest] = this.#kept.splice(0, 1);
      // Whatever stays is removed when the shell is closed.
      fs.unlink(oldest.file, () => {});
    }
  }

  #isOverLimit() {
    const bytes = this.#kept.reduce((sum, { size }) => sum + size, 0);
    return this.#kept.length > MOST_LOGS || bytes > MOST_BYTES;
  }
}

/** @param {string} file A command may have removed it. */
function sizeOf(file) {
  try {
    return fs.lstatSync(file).size;
  } catch {
    return 0;
  }
}

module.exports = { Logs };
