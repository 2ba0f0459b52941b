'use strict';

const { EngineJob } = require('./engine.js');
const { stayAliveFor } = require('./host.js');
const { checkCall } = require('./options.js');
const { toResult } = require('./result.js');

/**
 * `sandboxExec`, for a front end that words the notices itself.
 * @param {unknown} command
 * @param {unknown} options
 */
async function execToReport(command, options) {
  return stayAliveFor(new EngineJob(checkCall(command, options, 'sandboxExec')).report());
}

/** @type {typeof import('../../index.js').sandboxExec} */
async function sandboxExec(command, options) {
  return toResult(await execToReport(command, options));
}

module.exports = { execToReport, sandboxExec };
