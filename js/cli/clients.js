'use strict';

// `install`, `uninstall`, `doctor` and `shell`. The native stand-in does their work: see crates/shell.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');
const { confinementSupport } = require('../core/support.js');
const { standInPath } = require('../core/loader.js');
const { statusOfSignal } = require('../tool/outcome.js');
const { HELP } = require('./help.js');

/** @typedef {import('./print.js').Printout} Printout */

const PASSED_ON = /** @type {const} */ (['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM']);

/**
 * Returns its exit status. It gets a fourth stream, whose end tells it that this process has been killed.
 * @param {string[]} words
 * @param {NodeJS.ProcessEnv} [env]
 */
async function runNative(words, env) {
  const child = spawn(standInPath(), ['--aioson', ...words], {
    stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
    env,
  });
  for (const signal of PASSED_ON) process.on(signal, () => child.kill(signal));
  const [code, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, 'exit'));
  child.stdio[3]?.destroy();
  return code ?? statusOfSignal(signal);
}

function describeConfinement() {
  const { available, reason, notEnforced, loopback, allowedHosts, deniedPaths, limits } =
    confinementSupport();
  if (!available) return `Confinement: not available: ${reason}\n`;
  const parts = { loopback, 'allowed hosts': allowedHosts, 'denied paths': deniedPaths, limits };
  const lines = Object.entries(parts).map(([name, works]) => `${name}: ${works ? 'yes' : 'no'}`);
  return `${['Confinement: available', ...lines, ...notEnforced].join('\n  ')}\n`;
}

/** @returns {Promise<Printout>} */
async function doctor() {
  if (process.platform === 'win32') {
    return { status: 0, stdout: `Clients: none can be installed here\n${describeConfinement()}` };
  }
  // It tries a client's plugin under Node.
  const PATH = [process.env.PATH, path.dirname(process.execPath)].filter(Boolean).join(':');
  const status = await runNative(['doctor'], { ...process.env, PATH });
  return { status, stdout: describeConfinement() };
}

/**
 * @param {string[]} words The subcommand and its arguments. Those of `shell` are bash's.
 * @returns {Promise<Printout>}
 */
async function clients(words) {
  const line = words.join(' ');
  if (line === 'shell --path') return { status: 0, stdout: `${standInPath()}\n` };
  if (line === 'doctor') return doctor();
  const asksForHelp = words[0] !== 'shell' && (words.includes('--help') || words.includes('-h'));
  return asksForHelp ? { status: 0, stdout: HELP } : { status: await runNative(words) };
}

module.exports = { clients };
