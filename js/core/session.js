'use strict';

// `createSession`

const check = require('./checks.js');
const { checkAccess } = require('./confine-options.js');
const { EngineSession } = require('./engine-session.js');
const { stayAliveFor } = require('./host.js');
const { spawnJob } = require('./job.js');
const { checkCall, JOB_OPTIONS, SESSION_OPTIONS } = require('./options.js');
const { toResult } = require('./result.js');

const SESSION_ONLY = /** @type {const} */ (['policy', 'confine', 'redact']);

/** @param {import('./options.js').Call} call */
function withinSession(call) {
  const fixed = SESSION_ONLY.find((name) => name in call);
  if (fixed) throw new TypeError(`${fixed} is the session's: give it to createSession`);
  return call;
}

/** @type {typeof import('../../index.js').createSession} */
function createSession(options) {
  const defaults = /** @type {import('./engine-session.js').CallOptions} */ (
    check.checkOptions(options, SESSION_OPTIONS, 'createSession')
  );
  const session = new EngineSession(defaults);
  return {
    get cwd() {
      return session.cwd;
    },
    async exec(command, options) {
      const call = withinSession(checkCall(command, options, 'exec'));
      const job = session.start(call, { state: 'carried' });
      const { result, notices } = await stayAliveFor(job.report());
      return toResult({ result, notices: [...job.carryOver(), ...notices] });
    },
    spawn(command, options) {
      const call = withinSession(checkCall(command, options, 'spawn', JOB_OPTIONS));
      const { timeout, input, tty, onOutput } = defaults;
      return spawnJob({ timeout, input, tty, onOutput, ...call }, (call, mode) =>
        session.start(call, mode),
      );
    },
    allow: async (access) => session.allow(session.missingAccess(checkAccess(access, 'access'))),
    close: () => session.close(),
  };
}

module.exports = { createSession };
