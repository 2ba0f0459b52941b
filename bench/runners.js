// The ways to run a shell command, behind one interface. Nothing is loaded until it is asked for,
// because loading is measured too.

/**
 * `bytes` counts what the command wrote to stdout. It is a function to keep counting out of timings.
 * @typedef {(command: string) => Promise<{ stdout: string, bytes: () => number }>} Run
 */

/** @param {string} stdout */
const whole = (stdout) => ({ stdout, bytes: () => Buffer.byteLength(stdout) });

/**
 * @param {import('../index.js').Options} options
 * @returns {Run}
 */
function sandboxed(options) {
  const { sandboxExec } = require('../index.js');
  return async (command) => {
    const { stdout, truncated } = await sandboxExec(command, options);
    return { stdout, bytes: () => truncated?.stdout?.totalBytes ?? Buffer.byteLength(stdout) };
  };
}

/**
 * By a name that the type checker does not follow, as the peers are installed on demand.
 * @param {string} name
 */
const importPeer = (name) => import(name);

/** @type {Record<string, () => Promise<Run>>} */
const RUNNERS = {
  // The default of 30 seconds could cut 10 GB short.
  sandboxExec: async () => sandboxed({ timeout: 600_000 }),

  exec: async () => {
    const { exec } = require('node:child_process');
    return (command) =>
      new Promise((resolve) => {
        exec(command, { maxBuffer: Infinity }, (_, stdout) => resolve(whole(stdout)));
      });
  },

  execa: async () => {
    const { execa } = await importPeer('execa');
    const options = { shell: true, reject: false, stripFinalNewline: false, maxBuffer: Infinity };
    return async (command) => whole((await execa(command, options)).stdout);
  },
};

module.exports = { RUNNERS, importPeer, sandboxed };
