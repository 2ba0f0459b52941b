'use strict';

// The shape that all the tools have: two schemas, and an `execute` that checks its own input.

const check = require('../core/checks.js');
const { readForm, toJsonSchema, usageOf } = require('./form.js');
const { invalid, toText } = require('./reply.js');

/** @typedef {import('./reply.js').Reply} Reply */

/**
 * `execute` resolves with text alone, so an adapter that needs the outcome is handed it this way.
 * One that can reach the user gives `askForAccess`.
 * @typedef {import('../../tool.js').ShellContext
 *   & { onOutcome?: (outcome: Reply['outcome']) => void,
 *       askForAccess?: import('../../tool.js').AgentShellOptions['approveAccess'] }} Context
 */

/**
 * The places where frameworks put the signal that cancels a call.
 * @param {Context} [context]
 */
const signalsIn = (context) => [context?.abortSignal, context?.signal, context?.mcpReq?.signal];

/**
 * @template Input
 * @param {object} parts
 * @param {string} parts.name
 * @param {string} parts.description
 * @param {import('./form.js').Form} parts.form
 * @param {(input: Input, context?: Context) => Promise<Reply>} parts.run
 * @param {() => Promise<void>} parts.close
 * @param {string} [parts.silence] What stands for no output.
 * @returns {import('../../tool.js').Tool<Input>}
 */
function defineTool({ name, description, form, run, close, silence }) {
  const schema = () => toJsonSchema(form);
  /** @param {string} problem */
  const complain = (problem) => invalid(problem, usageOf(form));
  return {
    name,
    description,
    jsonSchema: schema(),
    inputSchema: {
      '~standard': {
        version: 1,
        vendor: 'aioson-sandbox',
        validate(input) {
          const read = readForm(form, input);
          if (read.problem === undefined) return read;
          return { issues: [{ message: toText(complain(read.problem)) }] };
        },
        jsonSchema: { input: schema, output: schema },
      },
    },
    /** @param {Context} [context] */
    async execute(input, context) {
      const read = readForm(form, input);
      const reply =
        read.problem === undefined ? await run(read.value, context) : complain(read.problem);
      context?.onOutcome?.(reply.outcome);
      return toText(reply, silence);
    },
    close,
    id: name,
  };
}

/**
 * @template {import('../../tool.js').Adaptable<unknown>} Given
 * @param {Given} tool
 */
function checkTool(tool) {
  if (typeof tool?.execute === 'function' && tool.jsonSchema && tool.inputSchema) return tool;
  throw check.wrongType(
    'tool',
    "what createShellTool returns, or one of an agent shell's tools",
    tool,
  );
}

module.exports = { checkTool, defineTool, signalsIn };
