'use strict';

// What `createShellTool` accepts, and the defaults that differ from `sandboxExec`'s.

const check = require('../core/checks.js');
const DEFAULTS = require('../core/defaults.js');
const { OPTIONS } = require('../core/options.js');
const { withSurroundings } = require('./surroundings.js');

const DEFAULT_MAX_TIMEOUT = 600_000;

const checkMaxTimeout = check.number(
  'a number of milliseconds above 0 (Infinity for any)',
  (ms) => ms > 0,
);

const TOOL_OPTIONS = {
  name: check.filledOsString,
  description: check.filledOsString,
  maxTimeout: checkMaxTimeout,
  ...OPTIONS,
};

/** @typedef {import('../core/engine-session.js').CallOptions} CallOptions */

/**
 * @typedef {object} Settings
 * @property {string} name
 * @property {string | undefined} description
 * @property {number} timeout
 * @property {number} maxTimeout
 * @property {CallOptions} call What every call starts from.
 */

/**
 * @param {unknown} options
 * @returns {Settings}
 */
function readSettings(options) {
  const { name, description, maxTimeout, ...call } =
    /** @type {CallOptions & Partial<Pick<Settings, 'name' | 'description' | 'maxTimeout'>>} */ (
      check.checkOptions(options, TOOL_OPTIONS, 'createShellTool')
    );
  return {
    name: name ?? 'shell',
    description,
    ...timeouts(call.timeout ?? DEFAULTS.timeout, maxTimeout),
    call: withSurroundings({ background: 'release', ...call }),
  };
}

/**
 * @param {number} timeout
 * @param {number} [maxTimeout]
 */
function timeouts(timeout, maxTimeout = Math.max(timeout, DEFAULT_MAX_TIMEOUT)) {
  return { timeout: Math.min(timeout, maxTimeout), maxTimeout };
}

module.exports = { checkMaxTimeout, DEFAULT_MAX_TIMEOUT, readSettings, timeouts };
