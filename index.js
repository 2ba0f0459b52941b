'use strict';

const { executeInSandbox } = require('./js/aioson.js');
const { confinementSupport } = require('./js/confinement.js');
const { sandboxExec } = require('./js/exec.js');
const { createRedactor } = require('./js/redactor.js');
const { redactCredentials, summarizeOutput } = require('./js/text.js');

// Node finds the names for `import { … }` by reading this line, so it must stay a plain literal.
module.exports = {
  sandboxExec,
  executeInSandbox,
  redactCredentials,
  summarizeOutput,
  createRedactor,
  confinementSupport,
};
