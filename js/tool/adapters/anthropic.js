'use strict';

// The tools in the shapes that Anthropic's tool runner wants.

const check = require('../../core/checks.js');
const { checkTool, signalsIn } = require('../define.js');
const { COMMAND, readForm } = require('../form.js');
const { invalid, notRun, toText } = require('../reply.js');
const { shellOf } = require('./agent-shell.js');

/**
 * @template Input
 * @param {import('../../../tool.js').Tool<Input>} tool
 * @returns {import('../../../tool.js').AnthropicTool<Input, import('../../../tool.js').JsonSchema>}
 */
function toAnthropicTool(tool) {
  const { name, description, jsonSchema, inputSchema, execute } = checkTool(tool);
  return {
    name,
    description,
    input_schema: jsonSchema,
    parse(input) {
      const checked = inputSchema['~standard'].validate(input);
      // The runner hands this to the model, marked as an error.
      if (checked.issues) throw new TypeError(checked.issues[0].message);
      return checked.value;
    },
    run: execute,
  };
}

/** @type {typeof import('../../../tool.js').toAnthropicBash} */
function toAnthropicBash(agentShell) {
  const shell = shellOf(agentShell);
  return {
    type: 'bash_20250124',
    name: 'bash',
    parse: (input) => check.record(input, 'the input'),
    async run({ command, restart }, context) {
      if (restart === true && !shell.isClosed) {
        await shell.restart();
        if (!command) return 'Restarted, in the first directory. All that was running is stopped.';
      }
      if (shell.isClosed) return toText(notRun('closed'));
      const read = readForm({ fields: { command: COMMAND } }, { command });
      if (read.problem !== undefined) return toText(invalid(read.problem));
      const request = { command: read.value.command, timeout: shell.settings.timeout };
      return toText(await shell.run(request, { signals: signalsIn(context) }));
    },
  };
}

module.exports = { toAnthropicBash, toAnthropicTool };
