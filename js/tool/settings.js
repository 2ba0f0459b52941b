'use strict';

// What `createShellTool` accepts, and the defaults that differ from `sandboxExec`'s.

const check = require('../core/checks.js');
const DEFAULTS = require('../core/defaults.js');
const { OPTIONS } = require('../core/options.js');

const DEFAULT_MAX_TIMEOUT = 600_000;

/** Windows has no `cat`, but Git and gh read that word as "no pager". */
const PAGER = process.platform === 'win32' ? null : 'cat';

/** Nobody is there to answer, so whatever would wait for a person is skipped or fails. */
const UNATTENDED = {
  PAGER,
  MANPAGER: PAGER,
  GIT_PAGER: 'cat',
  GH_PAGER: 'cat',
  AWS_PAGER: '',
  EDITOR: 'false',
  VISUAL: 'false',
  GIT_EDITOR: 'false',
  GIT_SEQUENCE_EDITOR: 'false',
  GIT_TERMINAL_PROMPT: '0',
  // Empty rather than removed, or Git would fall back on `core.askPass` and `SSH_ASKPASS`.
  GIT_ASKPASS: '',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
  SUDO_ASKPASS: null,
  GH_PROMPT_DISABLED: '1',
  PIP_NO_INPUT: '1',
};

const TOOL_OPTIONS = {
  name: check.filledOsString,
  description: check.filledOsString,
  maxTimeout: check.number('a number of milliseconds above 0 (Infinity for any)', (ms) => ms > 0),
  ...OPTIONS,
};

/** @typedef {Omit<import('../core/options.js').Call, 'command'>} CallOptions */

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
  const timeout = call.timeout ?? DEFAULTS.timeout;
  const longest = maxTimeout ?? Math.max(timeout, DEFAULT_MAX_TIMEOUT);
  return {
    name: name ?? 'shell',
    description,
    timeout: Math.min(timeout, longest),
    maxTimeout: longest,
    call: { background: 'release', plain: true, ...call, env: { ...UNATTENDED, ...call.env } },
  };
}

module.exports = { readSettings };
