'use strict';

// The shell tools that providers have trained their models on. They know no jobs, so a call waits
// until its command ends or times out.

const check = require('../../core/checks.js');
const { stayAliveFor } = require('../../core/host.js');
const { CLOSED, checkCommand, invalid, signalsIn } = require('../define.js');
const { conversationOf } = require('./agent-shell.js');
const { bare, toText } = require('./reply.js');

/** @typedef {ReturnType<typeof conversationOf>} Conversation */

/**
 * @param {Conversation} conversation
 * @param {unknown} command
 * @param {Partial<import('./runner.js').Order>} [terms]
 * @param {import('../../../tool.js').ShellContext} [context]
 */
async function runToEnd(conversation, command, terms, context) {
  if (conversation.isClosed) return bare(CLOSED);
  let order;
  try {
    order = { command: checkCommand(command), timeout: conversation.settings.timeout, ...terms };
  } catch (error) {
    return bare(invalid(/** @type {Error} */ (error).message));
  }
  const turn = { wait: Infinity, signals: signalsIn(context), hasJobTool: false };
  return stayAliveFor(conversation.run(order, turn));
}

/** @type {typeof import('../../../tool.js').toAnthropicBash} */
function toAnthropicBash(agentShell) {
  const conversation = conversationOf(agentShell);
  return {
    type: 'bash_20250124',
    name: 'bash',
    parse: (input) => check.record(input, 'the input'),
    async run({ command, restart }, context) {
      if (restart === true && !conversation.isClosed) {
        await conversation.restart();
        if (!command) return 'Restarted, in the first directory. All that was running is stopped.';
      }
      return toText(await runToEnd(conversation, command, {}, context));
    },
  };
}

/**
 * The format has no place for notes, so they follow the command's stderr.
 * @param {import('./reply.js').Reply} reply
 * @returns {import('../../../tool.js').OpenAIShellOutput}
 */
function toOpenAIOutput({ status, notes, reading, result }) {
  const { stdout = '', stderr = '', exitCode: shellCode = null } = reading ?? {};
  const exitCode = result ? result.exitCode : shellCode;
  const isInOutcome = exitCode !== null || result?.timedOut;
  const said = isInOutcome ? notes : [status, ...notes];
  const lineEnd = said.length > 0 && /[^\n]$/.test(stderr) ? '\n' : '';
  return {
    stdout,
    stderr: stderr + lineEnd + said.join('\n'),
    outcome: result?.timedOut ? { type: 'timeout' } : { type: 'exit', exitCode },
  };
}

/** @type {typeof import('../../../tool.js').toOpenAIShell} */
function toOpenAIShell(agentShell) {
  const conversation = conversationOf(agentShell);
  const { timeout, maxTimeout, call } = conversation.settings;
  return {
    async run({ commands, timeoutMs, maxOutputLength }) {
      // The model may lower the host's limits, and not raise them.
      const terms = {
        timeout: timeoutMs ? Math.min(timeoutMs, maxTimeout) : timeout,
        maxOutput: Math.min(maxOutputLength || Infinity, call.maxOutput ?? Infinity),
        splitsStreams: true,
      };
      const output = [];
      for (const command of commands) {
        output.push(toOpenAIOutput(await runToEnd(conversation, command, terms)));
      }
      // The API wants its limit back.
      return typeof maxOutputLength === 'number' ? { output, maxOutputLength } : { output };
    },
  };
}

module.exports = { toAnthropicBash, toOpenAIShell };
