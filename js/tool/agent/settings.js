'use strict';

// What `createAgentShell` accepts, and its defaults.

const check = require('../../core/checks.js');
const { OPTIONS } = require('../../core/options.js');
const { checkMaxTimeout, DEFAULT_MAX_TIMEOUT, timeouts } = require('../settings.js');
const { allowPrompts, withSurroundings } = require('../surroundings.js');

/** Enough for most source files to come whole. */
const DEFAULT_MAX_OUTPUT = 30_000;

/** Whatever a command leaves in the background is a job. */
const { background: _, ...SESSION_OPTIONS } = OPTIONS;

const AGENT_OPTIONS = {
  approve: check.callback,
  onResult: check.callback,
  maxTimeout: checkMaxTimeout,
  ...SESSION_OPTIONS,
};

/** @typedef {import('../../core/engine-session.js').CallOptions} CallOptions */
/** @typedef {Pick<import('../../../tool.js').AgentShellOptions, 'approve' | 'onResult' | 'maxTimeout'>} OwnOptions */
/** @typedef {ReturnType<typeof readSettings>} Settings */

/** @param {unknown} options */
function readSettings(options) {
  const {
    approve,
    onResult,
    maxTimeout,
    tty = {},
    ...call
  } = /** @type {CallOptions & OwnOptions} */ (
    check.checkOptions(options, AGENT_OPTIONS, 'createAgentShell')
  );
  return {
    approve,
    onResult,
    ...timeouts(call.timeout ?? maxTimeout ?? DEFAULT_MAX_TIMEOUT, maxTimeout),
    /** What every command starts from. */
    call: withSurroundings({ maxOutput: DEFAULT_MAX_OUTPUT, lineNumbers: true, ...call }),
    /** What lies over that for a command with a terminal. */
    terminal: { tty, env: allowPrompts(call.env) },
  };
}

module.exports = { readSettings };
