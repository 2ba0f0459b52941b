'use strict';

// A desktop client starts the MCP server with a bare `PATH` and little else. The user's login shell has
// the variables that a terminal would.

const { spawn } = require('node:child_process');
const os = require('node:os');
const path = require('node:path');
const { statusOfSignal } = require('../tool/outcome.js');
const { onInterrupt } = require('./interrupts.js');

const PATIENCE_SECONDS = 5;
/** How much is kept of what the shell prints. The variables come last, and no system allows so many. */
const MOST_CHARACTERS = 16 * 2 ** 20;

/** A profile may print too, so the variables come between two NULs, which JSON never holds. */
const PRINTED = /\0(\{[^\0]*\})\0/;
const PRINTER = String.raw`process.stdout.write('\0' + JSON.stringify(process.env) + '\0')`;
/** Its words are variables, so that it means the same to sh and to fish, with no quoting of ours. */
const LINE = '"$AIOSON_LOGIN_NODE" -e "$AIOSON_LOGIN_PRINTER"';

/** These tell of the login shell itself, or are ours. */
const NOT_TAKEN = /^(PWD|OLDPWD|SHLVL|_|AIOSON_LOGIN_\w+)$/;

/**
 * The shell is interactive too, since installers such as nvm's write to `.bashrc` and `.zshrc`. It runs
 * outside the sandbox, which would mask its answer.
 * @returns {Promise<Record<string, string>>}
 */
function askLoginShell() {
  const shell = process.env.SHELL || os.userInfo().shell || '/bin/sh';
  const child = spawn(shell, ['-i', '-c', LINE], {
    // This is how `login` asks for a login shell. Unlike `-l`, every shell takes it beside other flags.
    argv0: `-${path.basename(shell)}`,
    env: { ...process.env, AIOSON_LOGIN_NODE: process.execPath, AIOSON_LOGIN_PRINTER: PRINTER },
    stdio: ['ignore', 'pipe', 'ignore'],
    // In a session of its own it cannot take our terminal, and can be stopped with what it waits for.
    detached: true,
  });

  function stop() {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // It has just ended.
    }
  }
  const stopListening = onInterrupt((signal) => {
    stop();
    process.exit(statusOfSignal(signal));
  });

  /** @type {NodeJS.Timeout} */
  let timer;
  const answer = new Promise((resolve, reject) => {
    timer = setTimeout(() => {
      stop();
      reject(new Error(`${shell} took more than ${PATIENCE_SECONDS} s`));
    }, PATIENCE_SECONDS * 1000);
    let printed = '';
    // The end of the output is not awaited: an agent that the profile starts may hold it open.
    child.stdout.setEncoding('utf8').on('data', (text) => {
      printed = (printed + text).slice(-MOST_CHARACTERS);
      const json = text.includes('\0') && PRINTED.exec(printed)?.[1];
      if (json) resolve(json);
    });
    child.on('error', reject).on('close', () => reject(new Error(`${shell} did not print them`)));
  });
  return answer.then(JSON.parse).finally(() => {
    clearTimeout(timer);
    stopListening();
    child.stdout.destroy();
    child.unref();
  });
}

/**
 * The login shell's order, after what was put in front for this server. With `/venv/bin:/usr/bin:/sbin`
 * of our own and `/nvm/bin:/usr/bin` from there, it is `/venv/bin:/nvm/bin:/usr/bin:/sbin`.
 * @param {string} [ownPath]
 * @param {string} [loginPath]
 */
function mergePaths(ownPath = '', loginPath = '') {
  const [own, login] = [ownPath, loginPath].map((list) => list.split(':').filter(Boolean));
  const firstShared = own.findIndex((folder) => login.includes(folder));
  const inFront = own.slice(0, Math.max(firstShared, 0));
  return [...new Set([...inFront, ...login, ...own])].join(':');
}

/**
 * Adds the login shell's variables to this process's. Those that the client gave stay.
 * @returns {Promise<string | undefined>} A note, if they could not be had.
 */
async function takeLoginVariables() {
  // Windows gives a desktop program the user's variables itself.
  if (process.platform === 'win32') return undefined;
  try {
    const login = await askLoginShell();
    process.env.PATH = mergePaths(process.env.PATH, login.PATH);
    for (const [name, value] of Object.entries(login)) {
      if (!NOT_TAKEN.test(name)) process.env[name] ??= value;
    }
    return undefined;
  } catch (error) {
    // The parser's message would quote the variables.
    const reason =
      error instanceof SyntaxError
        ? 'its answer was garbled'
        : /** @type {Error} */ (error).message;
    return `The login shell's variables are missing, so commands may not find the user's programs: ${reason}.`;
  }
}

module.exports = { takeLoginVariables };
