'use strict';

const { executeInSandbox } = require('./js/core/aioson.js');
const { confinementSupport } = require('./js/core/confinement.js');
const { sandboxExec } = require('./js/core/exec.js');
const { sandboxSpawn } = require('./js/core/job.js');
const { checkPolicy } = require('./js/core/policy.js');
const { createRedactor } = require('./js/core/redactor.js');
const { createSession } = require('./js/core/session.js');
const { redactCredentials, summarizeOutput } = require('./js/core/text.js');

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
};
