'use strict';

const { loadAddon, supervisorPath } = require('./loader.js');

/** @type {typeof import('../../index.js').confinementSupport} */
function confinementSupport() {
  try {
    /** @type {import('./wire.js').Support} */
    const { reason, ...support } = JSON.parse(loadAddon().confinementSupport(supervisorPath()));
    return reason === null ? support : { ...support, reason };
  } catch (error) {
    const reason = /** @type {Error} */ (error).message;
    return { available: false, reason, loopback: false, notEnforced: [] };
  }
}

module.exports = { confinementSupport };
