'use strict';

const os = require('node:os');
const path = require('node:path');
const { EngineSession } = require('../core/engine-session.js');
const { stayAliveFor } = require('../core/host.js');
const { toResult } = require('../core/result.js');
const { describeTool } = require('./description.js');
const { jsonSchemaFor, refusal, standardSchemaFor, validate } = require('./input.js');
const { formatReply } = require('./reply.js');
const { readSettings } = require('./settings.js');

const CLOSED = 'This tool has been closed, so nothing ran. It cannot run any more commands.';

/** @type {typeof import('../../tool.js').createShellTool} */
function createShellTool(options) {
  const settings = readSettings(options);
  const { maxTimeout } = settings;
  const session = new EngineSession(settings.call, {
    followsHost: true,
    privateLogsIn: path.resolve(os.tmpdir()),
    removesAllLogs: true,
  });

  /** @type {import('../../tool.js').ShellTool['execute']} */
  async function execute(input, context) {
    if (session.isClosed) return CLOSED;
    const checked = validate(input);
    if (checked.issues) return checked.issues[0].message;

    const { command, intent } = checked.value;
    const timeout = Math.min(checked.value.timeout ?? settings.timeout, maxTimeout);
    const call = { command, timeout, intent: intent || settings.call.intent };
    const signals = [context?.abortSignal, context?.signal, context?.mcpReq?.signal];
    let job;
    try {
      job = session.start(call, {}, signals);
    } catch (error) {
      // The options were checked long ago, so the command is too long.
      return refusal(/** @type {Error} */ (error).message);
    }
    return formatReply(toResult(await stayAliveFor(job.report())), { timeout, maxTimeout });
  }

  return {
    name: settings.name,
    description: settings.description ?? describeTool(settings),
    jsonSchema: jsonSchemaFor(settings),
    inputSchema: standardSchemaFor(settings),
    execute,
    close: () => session.close(),
  };
}

module.exports = { createShellTool };
