'use strict';

// A shell can live for days, so logs are removed, the oldest first. A job's log counts only from when
// the model has read the job's end, or no longer can.

const fs = require('node:fs');

const MOST_LOGS = 100;
const MOST_BYTES = 2 ** 30;

class Logs {
  /** @type {{ file: string, size: number }[]} */
  #kept = [];

  /** @param {import('../../index.js').Truncation[]} streams Those of one command. */
  add(streams) {
    let older = this.#kept.length;
    for (const { logFile: file } of streams) {
      if (file) this.#kept.push({ file, size: sizeOf(file) });
    }
    // The newest stay whatever their size, since a reply is about to name them.
    for (; older > 0 && this.#isOverLimit(); older--) {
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
