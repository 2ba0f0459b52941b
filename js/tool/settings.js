'use strict';

// The host's options for a shell, with the defaults that all the tools share.

const fs = require('node:fs');
const path = require('node:path');
const check = require('../core/checks.js');
const { agents } = require('../core/defaults.js');
const { OPTIONS } = require('../core/options.js');

/** @typedef {import('../core/engine-session.js').CallOptions} CallOptions */
/** @typedef {Pick<import('../../tool.js').AgentShellOptions, 'approve' | 'approveAccess' | 'onResult' | 'maxTimeout'>} OwnOptions */
/** @typedef {ReturnType<typeof toSettings>} Settings */

const ON_WINDOWS = process.platform === 'win32';

/** The variables that turn off pagers and editors. */
const UNATTENDED = { ...agents.unattended, ...(ON_WINDOWS && agents.unattendedOnWindows) };

/** What every tool takes beside a session's options. */
const TOOL_OPTIONS = {
  maxTimeout: check.number('a number of milliseconds above 0 (Infinity for any)', (ms) => ms > 0),
  runOutput: OPTIONS.maxOutput,
};

/** @param {string} file */
function isProgram(file) {
  try {
    const stats = fs.statSync(file);
    return stats.isFile() && (stats.mode & 0o111) !== 0;
  } catch {
    return false;
  }
}

/**
 * Models write bash. Not on Windows, where the `bash.exe` on the path may be WSL's, in another system.
 * @param {string} searchPath
 * @returns {string | undefined} Nothing stands for the system's own shell.
 */
function findBash(searchPath) {
  if (ON_WINDOWS) return undefined;
  const folders = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  if (folders.some((folder) => isProgram(path.join(folder, 'bash')))) return 'bash';
  return isProgram('/bin/bash') ? '/bin/bash' : undefined;
}

/**
 * @param {CallOptions & OwnOptions} given The caller's options, which have been checked.
 * @param {CallOptions} defaults This tool's own.
 */
function toSettings({ approve, approveAccess, onResult, maxTimeout, ...given }, defaults) {
  const timeout = given.timeout ?? defaults.timeout ?? maxTimeout ?? agents.maxTimeout;
  maxTimeout ??= Math.max(timeout, agents.maxTimeout);
  /** @type {CallOptions} What every command starts from. */
  const options = {
    plain: true,
    // A caller who gives only `maxOutput` sets both budgets.
    runOutput: given.maxOutput ?? 'usual',
    ...defaults,
    ...given,
    redact: { ...given.redact, names: true },
    shell: given.shell ?? findBash(given.env?.PATH ?? process.env.PATH ?? ''),
    env: { ...UNATTENDED, ...agents.noPrompts, ...given.env },
  };
  const promptVariables = Object.keys(agents.noPrompts).filter(
    (name) => !(name in (given.env ?? {})),
  );
  return {
    approve,
    approveAccess,
    onResult,
    /** For a command that the model gives none. */
    timeout: Math.min(timeout, maxTimeout),
    maxTimeout,
    options,
    /** The changes that let a command ask at its terminal. The caller's own variables stay. */
    envWithPrompts: Object.fromEntries(promptVariables.map((name) => [name, null])),
  };
}

/**
 * The model may choose a command's timeout, within the host's limit.
 * @param {Settings} settings
 * @param {number | null | undefined} asked
 */
const timeoutFor = ({ timeout, maxTimeout }, asked) => Math.min(asked ?? timeout, maxTimeout);

module.exports = { ON_WINDOWS, TOOL_OPTIONS, timeoutFor, toSettings };
