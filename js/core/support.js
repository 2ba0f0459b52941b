'use strict';

// What works on this system.

const { spawnSync } = require('node:child_process');
const { loadHost } = require('./host.js');
const { loadAddon, supervisorPath } = require('./loader.js');

/** In milliseconds. A supervisor that works answers in a few. */
const PATIENCE = 10_000;

/** @type {typeof import('../../index.js').isAvailable} */
function isAvailable() {
  try {
    loadHost();
    // Windows has no supervisor.
    if (process.platform === 'win32') return true;
    // Only a start shows that the file is whole, and that its disk allows programs to run.
    const { status, stdout } = spawnSync(supervisorPath(), ['--confinement-support'], {
      env: {},
      timeout: PATIENCE,
      killSignal: 'SIGKILL',
    });
    return status === 0 && stdout.length > 0;
  } catch {
    return false;
  }
}

/** @param {string} reason */
const unavailable = (reason) => ({ available: false, reason, loopback: false, notEnforced: [] });

/** @type {typeof import('../../index.js').confinementSupport} */
function confinementSupport() {
  try {
    /** @type {import('./wire.js').Support} */
    const support = JSON.parse(loadAddon().confinementSupport(supervisorPath()));
    const { reason, loopback, views, limits, notEnforced } = support;
    if (reason !== null) return unavailable(reason);
    return {
      available: true,
      loopback,
      allowedHosts: loopback,
      deniedPaths: views,
      limits,
      notEnforced,
    };
  } catch (error) {
    return unavailable(/** @type {Error} */ (error).message);
  }
}

module.exports = { confinementSupport, isAvailable };
