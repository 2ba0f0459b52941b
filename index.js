'use strict';

const { executeInSandbox } = require('./js/core/aioson.js');
const { sandboxExec } = require('./js/core/exec.js');
const { createRedactor } = require('./js/core/redactor.js');
const { redactCredentials, summarizeOutput } = require('./js/core/text.js');

// These load their files when first called: each file adds about 0.4 ms to the start of every host.

/** @type {typeof import('./index.js').sandboxSpawn} */
const sandboxSpawn = (command, options) =>
  require('./js/core/job.js').sandboxSpawn(command, options);

/** @type {typeof import('./index.js').createSession} */
const createSession = (options) => require('./js/core/session.js').createSession(options);

/** @type {typeof import('./index.js').checkPolicy} */
const checkPolicy = async (command, policy, options) =>
  require('./js/core/policy.js').checkPolicy(command, policy, options);

/** @type {typeof import('./index.js').isAvailable} */
const isAvailable = () => require('./js/core/support.js').isAvailable();

/** @type {typeof import('./index.js').confinementSupport} */
const confinementSupport = () => require('./js/core/support.js').confinementSupport();

// Node finds the names for `import { … }` by reading this line, so it must stay a plain literal.
module.exports = {
  sandboxExec,
  sandboxSpawn,
  createSession,
  executeInSandbox,
  redactCredentials,
  summarizeOutput,
  createRedactor,
  checkPolicy,
  confinementSupport,
  isAvailable,
};
