// What confinement and limits add to one short command.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { confinementSupport, createSession } = require('../index.js');
const { addedCost, echoTurn } = require('./latency.js');
const { interleave } = require('./measure.js');
const { sandboxed } = require('./runners.js');

/** @typedef {import('../index.js').Options} Options */

/** Each that exists costs a mount. */
const CREDENTIALS = ['.ssh/id', '.gnupg/key', '.aws/credentials', '.config/gh/hosts.yml', '.netrc'];

/** @type {Options['confine']} */
const PROJECT = { preset: 'project', network: { allow: ['example.com', '*.example.com'] } };

/** @type {{ measure: string, options: Options, inSession?: boolean }[]} */
const ROWS = [
  { measure: '`confine: true`', options: { confine: true } },
  { measure: "`'project'` and an allow-list", options: { confine: PROJECT } },
  { measure: 'the same in a session', options: { confine: PROJECT }, inSession: true },
  { measure: '`limits`', options: { limits: { memory: 2 ** 30, processes: 100 } } },
];

/**
 * A repository and a home, so that the preset has work to do and leaves the real home alone.
 * @param {string} scratch
 */
function makeSite(scratch) {
  const [cwd, HOME] = ['project', 'home'].map((name) => path.join(scratch, name));
  execFileSync('git', ['init', '--quiet', cwd]);
  for (const file of CREDENTIALS.map((name) => path.join(HOME, name))) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, '');
  }
  return { cwd, env: { HOME } };
}

/** @param {string} scratch */
async function confine(scratch) {
  const { reason = 'needs namespaces', loopback, deniedPaths } = confinementSupport();
  if (!loopback || !deniedPaths) {
    return [
      { table: 'Added cost, in ms', cells: { Measure: '`confine`', Added: `skipped: ${reason}` } },
    ];
  }
  const site = makeSite(scratch);
  /** @type {import('../index.js').Session[]} */
  const sessions = [];
  /**
   * @param {Options} options
   * @returns {import('./runners.js').Run}
   */
  function inNewSession(options) {
    const session = createSession(options);
    sessions.push(session);
    return async (command) => ({ ...(await session.exec(command)), bytes: () => 0 });
  }

  const rows = [];
  for (const { measure, options, inSession } of ROWS) {
    const [run, runFreely] = [{ ...site, ...options }, site].map(
      inSession ? inNewSession : sandboxed,
    );
    const { held, free } = await interleave(30, {
      held: () => echoTurn(run),
      free: () => echoTurn(runFreely),
    });
    const extra = { over: 'unconfined', by: held - free };
    rows.push(...addedCost(`\`echo hi\` with ${measure}`, { sandboxExec: held }, extra));
  }
  await Promise.all(sessions.map((session) => session.close()));
  return rows;
}

module.exports = { confine };
