'use strict';

// The host's options for a shell, with the defaults that all the tools share.

const check = require('../core/checks.js');
const { agents } = require('../core/defaults.js');
const { allowPrompts, withSurroundings } = require('./surroundings.js');

const checkMaxTimeout = check.number(
  'a number of milliseconds above 0 (Infinity for any)',
  (ms) => ms > 0,
);

/** @typedef {import('../core/engine-session.js').CallOptions} CallOptions */
/** @typedef {Pick<import('../../tool.js').AgentShellOptions, 'approve' | 'approveAccess' | 'onResult' | 'maxTimeout'>} OwnOptions */
/** @typedef {ReturnType<typeof toSettings>} Settings */

/**
 * @param {CallOptions & OwnOptions} options They have been checked.
 * @param {CallOptions['tty']} [terminalSize] For a command that the model sends with `tty`.
 */
function toSettings({ approve, approveAccess, onResult, maxTimeout, ...call }, terminalSize = {}) {
  const timeout = call.timeout ?? maxTimeout ?? agents.maxTimeout;
  maxTimeout ??= Math.max(timeout, agents.maxTimeout);
  return {
    approve,
    approveAccess,
    onResult,
    /** For a command that the model gives none. */
    timeout: Math.min(timeout, maxTimeout),
    maxTimeout,
    /** What every command starts from. */
    call: withSurroundings(call),
    /** What lies over that for a command that the model sends with `tty`. */
    terminal: { tty: terminalSize, env: allowPrompts(call.env) },
  };
}

/**
 * The model may choose a command's timeout, within the host's limit.
 * @param {Settings} settings
 * @param {number | null | undefined} asked
 */
const timeoutFor = ({ timeout, maxTimeout }, asked) => Math.min(asked ?? timeout, maxTimeout);

/**
 * A caller who gives only `maxOutput` sets both budgets.
 * @param {CallOptions} given
 * @returns {CallOptions['runOutput']}
 */
const runOutputOf = ({ runOutput, maxOutput }) => runOutput ?? maxOutput ?? 'usual';

module.exports = { checkMaxTimeout, runOutputOf, timeoutFor, toSettings };
