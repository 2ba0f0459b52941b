'use strict';

// `createAgentShell`: two tools on one session.

const check = require('../../core/checks.js');
const { stayAliveFor } = require('../../core/host.js');
const { NO_TIMEOUT } = require('../../core/options.js');
const { defineTool, signalsIn } = require('../define.js');
const { Conversation } = require('./conversation.js');
const { describeShell, JOB_DESCRIPTION } = require('./description.js');
const { COMMAND_FORM, JOB_FORM, waitForCommand, waitForJob } = require('./input.js');
const { toText } = require('./reply.js');
const { readSettings } = require('./settings.js');

/** @type {WeakMap<object, InstanceType<typeof Conversation>>} */
const conversations = new WeakMap();

/**
 * @param {number} wait
 * @param {string | null | undefined} until
 * @param {import('../../../tool.js').ShellContext} [context]
 * @returns {import('./conversation.js').Turn}
 */
const toTurn = (wait, until, context) => ({
  wait: Math.min(wait, context?.maxWait ?? wait),
  until: until ?? undefined,
  signals: signalsIn(context),
  hasJobTool: true,
});

/** @type {typeof import('../../../tool.js').createAgentShell} */
function createAgentShell(options) {
  const settings = readSettings(options);
  const conversation = new Conversation(settings);

  const shell = defineTool({
    name: 'shell',
    description: describeShell(settings),
    form: COMMAND_FORM,
    owner: conversation,
    async run(input, context) {
      const order = {
        command: input.command,
        timeout: input.background ? NO_TIMEOUT : settings.timeout,
        background: input.background ?? false,
        tty: input.tty ?? false,
      };
      const turn = toTurn(waitForCommand(input), input.until, context);
      const reply = await stayAliveFor(conversation.run(order, turn));
      return toText(reply, reply.status.startsWith('Running') ? '[no output yet]' : undefined);
    },
  });

  const shell_job = defineTool({
    name: 'shell_job',
    description: JOB_DESCRIPTION,
    form: JOB_FORM,
    owner: conversation,
    async run(input, context) {
      const turn = toTurn(waitForJob(input), input.until, context);
      return toText(await stayAliveFor(conversation.attend(input, turn)), '[no new output]');
    },
  });

  const agentShell = { tools: { shell, shell_job }, close: () => conversation.close() };
  conversations.set(agentShell, conversation);
  return agentShell;
}

/** @param {import('../../../tool.js').AgentShell} agentShell */
function conversationOf(agentShell) {
  const conversation = conversations.get(agentShell);
  if (conversation) return conversation;
  throw check.wrongType('agentShell', 'what createAgentShell returns', agentShell);
}

module.exports = { conversationOf, createAgentShell };
