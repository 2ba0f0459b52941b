'use strict';

// What the model may send: its schemas, and the check behind them.

const check = require('../core/checks.js');
const { checkCall } = require('../core/options.js');

/** @typedef {import('../../tool.js').ShellInput} ShellInput */

const FIELDS = ['command', 'timeout', 'intent'];

const checkTimeout = check.number('a number of milliseconds above 0', (ms) => ms > 0);

/**
 * The checks turn `Infinity` into the largest number.
 * @param {number} milliseconds
 */
const isLimited = (milliseconds) => milliseconds < Number.MAX_VALUE;

/** @param {string} key */
const showKey = (key) => (/^[\w-]{1,20}$/.test(key) ? `"${key}"` : 'another field');

/**
 * @param {unknown} value
 * @returns {ShellInput}
 */
function checkInput(value) {
  const input = check.record(value, 'the input');
  const extra = Object.keys(input).find((key) => !FIELDS.includes(key));
  if (extra !== undefined) throw new TypeError(`${showKey(extra)} is not accepted`);
  const { command, timeout = null, intent = null } = input;
  return {
    // An array would be a command to `sandboxExec`, but not to the schema.
    command: /** @type {string} */ (checkCall(check.string(command, 'command'), {}).command),
    timeout: timeout === null ? null : checkTimeout(timeout, 'timeout'),
    intent: intent === null ? null : check.string(intent, 'intent'),
  };
}

/** @param {string} problem */
const refusal = (problem) =>
  `Invalid input, so nothing ran: ${problem}. ` +
  'Send an object with "command" (a string) and, if needed, "timeout" (milliseconds) and "intent".';

/** @type {import('../../tool.js').ShellInputSchema['~standard']['validate']} */
function validate(value) {
  try {
    return { value: checkInput(value) };
  } catch (error) {
    return { issues: [{ message: refusal(/** @type {Error} */ (error).message) }] };
  }
}

/**
 * It sets no maximum: frameworks would refuse a timeout that is only to be capped.
 * @param {import('./settings.js').Settings} settings
 * @returns {import('../../tool.js').ShellJsonSchema}
 */
function jsonSchemaFor({ timeout, maxTimeout }) {
  const usual = isLimited(timeout) ? `Default ${timeout}` : 'No limit by default';
  const most = isLimited(maxTimeout) ? `, at most ${maxTimeout}` : '';
  return {
    type: 'object',
    properties: {
      command: { type: 'string', description: 'The command line to run.' },
      timeout: {
        type: ['number', 'null'],
        description: `Milliseconds until the command is stopped. ${usual}${most}.`,
      },
      intent: { type: ['string', 'null'], description: 'A few words on what the command is for.' },
    },
    required: ['command'],
    additionalProperties: false,
  };
}

/**
 * @param {import('./settings.js').Settings} settings
 * @returns {import('../../tool.js').ShellInputSchema}
 */
function standardSchemaFor(settings) {
  // A new one each time, since frameworks edit what they are given.
  const convert = () => jsonSchemaFor(settings);
  return {
    '~standard': {
      version: 1,
      vendor: 'aioson-sandbox',
      validate,
      jsonSchema: { input: convert, output: convert },
    },
  };
}

module.exports = { jsonSchemaFor, refusal, standardSchemaFor, validate };
