'use strict';

// This JavaScript environment's hold on the addon, and on its own life.

const { loadAddon, supervisorPath } = require('./loader.js');

/** @type {import('./addon.js').Host | undefined} */
let host;

/** Throws if the binaries cannot be loaded. */
function loadHost() {
  host ??= loadAddon().attach(supervisorPath());
  return host;
}

let holders = 0;
/** @type {{ release(): void } | undefined} */
let hold;

function doNothing() {}

/**
 * Keeps the process alive until `promise` settles. Nothing else about a job does.
 * @template T
 * @param {Promise<T>} promise
 * @returns {Promise<T>}
 */
async function stayAliveFor(promise) {
  // With no host, nothing can have started.
  if (holders++ === 0) hold = host && loadAddon().hold(doNothing);
  try {
    return await promise;
  } finally {
    if (--holders === 0) hold?.release();
  }
}

module.exports = { loadHost, stayAliveFor };
