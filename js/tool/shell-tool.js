'use strict';

// `createShellTool`: one tool, and no state between its calls.

const { EngineSession } = require('../core/engine-session.js');
const { stayAliveFor } = require('../core/host.js');
const { defineTool, invalid, ownLogs, signalsIn } = require('./define.js');
const { describeTool } = require('./description.js');
const { formFor } = require('./input.js');
const { formatReply } = require('./reply.js');
const { readSettings } = require('./settings.js');

/** @type {typeof import('../../tool.js').createShellTool} */
function createShellTool(options) {
  const settings = readSettings(options);
  const { maxTimeout } = settings;
  const session = new EngineSession(settings.call, { stateless: true, ...ownLogs() });

  const tool = defineTool({
    name: settings.name,
    description: settings.description ?? describeTool(settings),
    form: formFor(settings),
    owner: session,
    async run({ command, intent, ...input }, context) {
      const timeout = Math.min(input.timeout ?? settings.timeout, maxTimeout);
      const call = { command, timeout, intent: intent || settings.call.intent };
      let job;
      try {
        job = session.start(call, {}, signalsIn(context));
      } catch (error) {
        // The options were checked long ago, so the command is too long.
        return invalid(/** @type {Error} */ (error).message);
      }
      return formatReply(await stayAliveFor(job.report()), { timeout, maxTimeout });
    },
  });
  return /** @type {ReturnType<typeof createShellTool>} */ (tool);
}

module.exports = { createShellTool };
