'use strict';

// What `createShellTool` accepts, and the defaults that differ from `sandboxExec`'s.

const check = require('../checks.js');
const { checkCall } = require('../options.js');
const { redactCredentials } = require('../text.js');

const DEFAULT_TIMEOUT = 30_000;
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

const OWN_OPTIONS = {
  name: check.filledOsString,
  description: check.filledOsString,
  maxTimeout: check.number('a number of milliseconds above 0 (Infinity for any)', (ms) => ms > 0),
};

/**
 * @typedef {object} Settings
 * @property {string} name
 * @property {string | undefined} description
 * @property {number} timeout
 * @property {number} maxTimeout
 * @property {import('../options.js').Call} call What every call starts from.
 */

/**
 * Checks all options but the tool's own as `sandboxExec` would.
 * @param {Record<string, unknown>} options
 */
function checkSharedOptions(options) {
  const ownNames = Object.keys(OWN_OPTIONS);
  // Hidden rather than copied out, since a copy would lose inherited options, a policy among them.
  const shared = Object.create(options, Object.fromEntries(ownNames.map((name) => [name, {}])));
  try {
    const call = checkCall('exit', shared);
    // Only the addon knows whether a pattern compiles.
    if (call.redact?.patterns?.length) redactCredentials('', shared.redact);
    return call;
  } catch (error) {
    const mistake = /** @type {Error} */ (error);
    const takes = `createShellTool takes ${ownNames.join(', ')},`;
    if (!mistake.message.includes('sandboxExec takes')) throw error;
    throw new TypeError(mistake.message.replace('sandboxExec takes', takes));
  }
}

/**
 * @param {unknown} options
 * @returns {Settings}
 */
function readSettings(options = {}) {
  const given = check.record(options, 'options');
  const call = checkSharedOptions(given);
  const { name, description, maxTimeout } = given;
  const own = /** @type {Partial<Settings>} */ (
    check.checkOptions({ name, description, maxTimeout }, OWN_OPTIONS, 'createShellTool')
  );
  const timeout = call.timeout ?? DEFAULT_TIMEOUT;
  const longest = own.maxTimeout ?? Math.max(timeout, DEFAULT_MAX_TIMEOUT);
  return {
    name: own.name ?? 'shell',
    description: own.description,
    timeout: Math.min(timeout, longest),
    maxTimeout: longest,
    call: { background: 'release', plain: true, ...call, env: { ...UNATTENDED, ...call.env } },
  };
}

module.exports = { readSettings };
