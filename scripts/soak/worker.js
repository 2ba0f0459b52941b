'use strict';

// Starts a command that never ends, and reports its progress until the worker is terminated.

const { parentPort, workerData } = require('node:worker_threads');
const { sandboxExec } = require('../../index.js');

parentPort?.postMessage({ calling: true });
sandboxExec(workerData, {
  timeout: Infinity,
  onOutput: (output) => parentPort?.postMessage({ output }),
}).then(({ error }) => {
  throw new Error(`the call settled by itself: ${error}`);
});
