'use strict';

const { loadAddon, supervisorPath } = require('./loader.js');

/** @type {typeof import('../index.js').confinementSupport} */
function confinementSupport() {
  try {
    return JSON.parse(loadAddon().confinementSupport(supervisorPath()));
  } catch (error) {
    const reason = /** @type {Error} */ (error).message;
    return { available: false, reason, loopback: false, notEnforced: [] };
  }
}

module.exports = { confinementSupport };
