'use strict';

const { describeTool } = require('./description.js');
const { jsonSchemaFor, refusal, standardSchemaFor, validate } = require('./input.js');
const { formatReply } = require('./reply.js');
const { openSession } = require('./session.js');
const { readSettings } = require('./settings.js');

const CLOSED = 'This tool has been closed, so nothing ran. It cannot run any more commands.';

/** @type {typeof import('../../tool.js').createShellTool} */
function createShellTool(options) {
  const settings = readSettings(options);
  const { maxTimeout } = settings;
  const session = openSession(settings.call);

  /** @type {import('../../tool.js').ShellTool['execute']} */
  async function execute(input, context) {
    if (session.isClosed()) return CLOSED;
    const checked = validate(input);
    if (checked.issues) return checked.issues[0].message;

    const { command, intent } = checked.value;
    const timeout = Math.min(checked.value.timeout ?? settings.timeout, maxTimeout);
    const outcome = await session.run(
      { command, timeout, intent: intent || settings.call.intent },
      [context?.abortSignal, context?.signal, context?.mcpReq?.signal],
    );
    if ('mistake' in outcome) return refusal(outcome.mistake);
    return formatReply(outcome.result, { timeout, maxTimeout, logError: outcome.logError });
  }

  return {
    name: settings.name,
    description: settings.description ?? describeTool(settings),
    jsonSchema: jsonSchemaFor(settings),
    inputSchema: standardSchemaFor(settings),
    execute,
    close: session.close,
  };
}

module.exports = { createShellTool };
