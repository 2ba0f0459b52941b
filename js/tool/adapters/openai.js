'use strict';

// The tools in the shapes that OpenAI's Agents SDK wants.

const { appendLines } = require('../../core/result.js');
const { checkTool } = require('../define.js');
const { COMMAND, field, readForm } = require('../form.js');
const { exitStatusOf } = require('../outcome.js');
const { invalid, toText, wordOutcome } = require('../reply.js');
const { timeoutFor } = require('../settings.js');
const { shellOf } = require('./agent-shell.js');

/** One command of a shell call, with the call's limits. OpenAI has written the descriptions. */
const ACTION_FORM = {
  fields: { command: COMMAND, timeoutMs: field.timeout(''), maxOutputLength: field.count('') },
};

/**
 * Strict mode requires every field. The model sends `null` for those that it has no use for.
 * @param {import('../../../tool.js').JsonSchema} schema
 * @returns {import('../../../tool.js').JsonSchema}
 */
function toStrictSchema(schema) {
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const staysAsItIs = schema.required.includes(name) || Array.isArray(field.type);
    const whole = field.properties ? toStrictSchema(/** @type {typeof schema} */ (field)) : field;
    return [name, staysAsItIs ? whole : { ...whole, type: [field.type, 'null'] }];
  });
  const properties = Object.fromEntries(fields);
  return { ...schema, properties, required: Object.keys(properties) };
}

/** @param {Parameters<typeof import('../../../tool.js').toOpenAIAgentsTool>[0]} tool */
function toOpenAIAgentsTool(tool) {
  const { name, description, jsonSchema, execute } = checkTool(tool);
  const { needsApproval = false } = tool;
  /** @type {import('../../../tool.js').OpenAIAgentsTool<import('../../../tool.js').JsonSchema>} */
  const adapted = {
    type: 'function',
    name,
    description,
    parameters: toStrictSchema(jsonSchema),
    strict: true,
    async invoke(_runContext, json, details) {
      let input;
      try {
        input = JSON.parse(json);
      } catch {
        return toText(invalid('the input is not valid JSON'));
      }
      return execute(input, details);
    },
    needsApproval: async (...call) =>
      typeof needsApproval === 'function' ? needsApproval(...call) : needsApproval,
    isEnabled: async () => true,
  };
  return adapted;
}

/**
 * The format has no place for notes, so they follow the command's stderr. The SDK sends a missing
 * exit code as 0, so every outcome gets a number.
 * @param {import('../reply.js').Reply} reply
 * @returns {import('../../../tool.js').OpenAIShellOutput}
 */
function toShellOutput({ outcome, notes, output }) {
  const { stdout = '', stderr = '' } = output ?? {};
  const isTimeout = outcome.kind === 'timedOut';
  const said = isTimeout || outcome.kind === 'exited' ? notes : [wordOutcome(outcome), ...notes];
  return {
    stdout,
    stderr: appendLines(stderr, said),
    outcome: isTimeout ? { type: 'timeout' } : { type: 'exit', exitCode: exitStatusOf(outcome) },
  };
}

/**
 * The model may lower the host's limits, and not raise them.
 * @param {ReturnType<typeof shellOf>} shell
 * @param {Record<string, unknown>} action
 */
async function runCommand(shell, action) {
  const read = readForm(ACTION_FORM, action);
  if (read.problem !== undefined) return invalid(read.problem);
  const { command, timeoutMs, maxOutputLength = Infinity } = read.value;
  const { settings } = shell;
  const timeout = timeoutFor(settings, timeoutMs);
  const { maxOutput = Infinity, runOutput } = settings.options;
  const options = {
    maxOutput: Math.min(maxOutputLength, maxOutput),
    runOutput: typeof runOutput === 'number' ? Math.min(maxOutputLength, runOutput) : runOutput,
  };
  return shell.run({ command, timeout, options, splitsStreams: true }, { signals: [] });
}

/** @type {typeof import('../../../tool.js').toOpenAIShell} */
function toOpenAIShell(agentShell) {
  const shell = shellOf(agentShell);
  return {
    async run({ commands, timeoutMs, maxOutputLength }) {
      const output = [];
      for (const command of commands) {
        output.push(
          toShellOutput(await runCommand(shell, { command, timeoutMs, maxOutputLength })),
        );
      }
      // The API wants its limit back.
      return typeof maxOutputLength === 'number' ? { output, maxOutputLength } : { output };
    },
  };
}

module.exports = { toOpenAIAgentsTool, toOpenAIShell };
