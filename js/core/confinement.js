'use strict';

const { loadAddon, supervisorPath } = require('./loader.js');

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

module.exports = { confinementSupport };
