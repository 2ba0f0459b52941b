'use strict';

// The shell and the variables in which a model's commands run.

const fs = require('node:fs');
const path = require('node:path');
const { agents } = require('../core/defaults.js');

const ON_WINDOWS = process.platform === 'win32';

const UNATTENDED = { ...agents.unattended, ...(ON_WINDOWS && agents.unattendedOnWindows) };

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
 * Lays the caller's options over what both tools start from.
 * @param {import('../core/engine-session.js').CallOptions} options
 * @returns {import('../core/engine-session.js').CallOptions}
 */
function withSurroundings(options) {
  return {
    plain: true,
    ...options,
    redact: { ...options.redact, names: true },
    shell: options.shell ?? findBash(options.env?.PATH ?? process.env.PATH ?? ''),
    env: { ...UNATTENDED, ...agents.noPrompts, ...options.env },
  };
}

/**
 * The changes that let a command ask at its terminal.
 * @param {import('../core/wire.js').Options['env']} [own] The caller's variables, which stay.
 */
function allowPrompts(own = {}) {
  const names = Object.keys(agents.noPrompts).filter((name) => !(name in own));
  return Object.fromEntries(names.map((name) => [name, null]));
}

module.exports = { allowPrompts, ON_WINDOWS, withSurroundings };
