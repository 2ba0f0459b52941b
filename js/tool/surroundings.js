'use strict';

// The shell and the variables in which a model's commands run.

const fs = require('node:fs');
const path = require('node:path');

const ON_WINDOWS = process.platform === 'win32';

/** Windows has no `cat`, but Git and gh read that word as "no pager". */
const PAGER = ON_WINDOWS ? null : 'cat';

/** Nobody is there to read or to edit, so whatever would wait for a person is skipped or fails. */
const UNATTENDED = {
  PAGER,
  MANPAGER: PAGER,
  GIT_PAGER: 'cat',
  GH_PAGER: 'cat',
  AWS_PAGER: '',
  EDITOR: 'false',
  VISUAL: 'false',
  // Accepts the message that a merge or a rebase proposes. A bare `git commit` has none, and fails.
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'false',
  // Empty rather than removed, or Git would fall back on `core.askPass` and `SSH_ASKPASS`.
  GIT_ASKPASS: '',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
  SUDO_ASKPASS: null,
  // gpg would ask for its passphrase on the host's terminal.
  GPG_TTY: null,
  // Python holds back what it prints to a pipe, and loses it when it is stopped.
  PYTHONUNBUFFERED: '1',
};

/** These make a program fail where it would ask. A command with a terminal goes without them. */
const NO_PROMPTS = { GIT_TERMINAL_PROMPT: '0', GH_PROMPT_DISABLED: '1', PIP_NO_INPUT: '1' };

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
    shell: options.shell ?? findBash(options.env?.PATH ?? process.env.PATH ?? ''),
    env: { ...UNATTENDED, ...NO_PROMPTS, ...options.env },
  };
}

/**
 * The changes that let a command ask at its terminal.
 * @param {import('../core/wire.js').Options['env']} [own] The caller's variables, which stay.
 */
function allowPrompts(own = {}) {
  const names = Object.keys(NO_PROMPTS).filter((name) => !(name in own));
  return Object.fromEntries(names.map((name) => [name, null]));
}

module.exports = { allowPrompts, ON_WINDOWS, withSurroundings };
