'use strict';

// The shape that all the tools have: two schemas, and an `execute` that checks its own input.

const os = require('node:os');
const path = require('node:path');
const check = require('../core/checks.js');
const { checkCall } = require('../core/options.js');

/**
 * What the model may send.
 * @template Input
 * @typedef {object} Form
 * @property {import('../../tool.js').JsonSchema['properties']} properties
 * @property {string[]} required
 * @property {(fields: Record<string, unknown>) => Input} check Throws for a bad field.
 * @property {string} usage Follows the complaint about a bad input.
 */

const CLOSED = 'This tool has been closed, so nothing ran. It cannot run any more commands.';

/** @param {string} problem */
const invalid = (problem) => `Invalid input, so nothing ran: ${problem}.`;

/** @param {string} key */
const showKey = (key) => (/^[\w-]{1,20}$/.test(key) ? `"${key}"` : 'another field');

/**
 * An array would be a command to `sandboxExec`, but not to a schema.
 * @param {unknown} command
 */
const checkCommand = (command) =>
  /** @type {string} */ (checkCall(check.string(command, 'command'), {}).command);

/**
 * @template Input
 * @param {Form<Input>} form
 * @param {unknown} value
 * @returns {{ value: Input, issues?: undefined } | { issues: { message: string }[] }}
 */
function validate(form, value) {
  try {
    const fields = check.record(value, 'the input');
    const extra = Object.keys(fields).find((key) => !Object.hasOwn(form.properties, key));
    if (extra !== undefined) throw new TypeError(`${showKey(extra)} is not accepted`);
    return { value: form.check(fields) };
  } catch (error) {
    const message = `${invalid(/** @type {Error} */ (error).message)} ${form.usage}`;
    return { issues: [{ message }] };
  }
}

/**
 * The places where frameworks put the signal that cancels a call.
 * @param {import('../../tool.js').ShellContext} [context]
 */
const signalsIn = (context) => [context?.abortSignal, context?.signal, context?.mcpReq?.signal];

/**
 * @template Input
 * @param {object} parts
 * @param {string} parts.name
 * @param {string} parts.description
 * @param {Form<Input>} parts.form
 * @param {(input: Input, context?: import('../../tool.js').ShellContext) => Promise<string>} parts.run
 * @param {{ isClosed: boolean, close(): Promise<void> }} parts.owner
 * @returns {import('../../tool.js').Tool<Input>}
 */
function defineTool({ name, description, form, run, owner }) {
  /** @returns {import('../../tool.js').JsonSchema} A new one, since frameworks edit what they get. */
  const toJsonSchema = () => ({
    type: 'object',
    properties: JSON.parse(JSON.stringify(form.properties)),
    required: [...form.required],
    additionalProperties: false,
  });
  return {
    name,
    description,
    jsonSchema: toJsonSchema(),
    inputSchema: {
      '~standard': {
        version: 1,
        vendor: 'aioson-sandbox',
        validate: (value) => validate(form, value),
        jsonSchema: { input: toJsonSchema, output: toJsonSchema },
      },
    },
    async execute(input, context) {
      if (owner.isClosed) return CLOSED;
      const checked = validate(form, input);
      return checked.issues ? checked.issues[0].message : run(checked.value, context);
    },
    close: () => owner.close(),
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

/** How a tool's session keeps its logs. */
const ownLogs = () => ({ privateLogsIn: path.resolve(os.tmpdir()), removesAllLogs: true });

module.exports = { CLOSED, checkCommand, checkTool, defineTool, invalid, ownLogs, signalsIn };
