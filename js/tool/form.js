'use strict';

// What the model may send to a tool. One table of fields gives the schema, the checks and the usage.

const os = require('node:os');
const check = require('../core/checks.js');
const { checkCommand } = require('../core/options.js');

/**
 * @typedef {object} Field
 * @property {'string' | 'number' | 'integer' | 'boolean' | 'object'} type One only, since Gemini refuses a list.
 * @property {import('../../tool.js').JsonSchema['properties']} [properties] An object's. None is required.
 * @property {string} description
 * @property {check.Check} check
 * @property {boolean} [isRequired]
 * @property {boolean} [isAbsentAtZero] A model that must fill in a number gives 0 for none.
 */

/**
 * @typedef {object} Form
 * @property {Record<string, Field>} fields
 * @property {(given: Record<string, unknown>) => void} [checkTogether] Throws if fields do not go together.
 */

/**
 * @param {Field['type']} type
 * @param {check.Check} check
 * @param {Partial<Field>} [more]
 * @returns {(description: string) => Field}
 */
const fieldOf = (type, check, more) => (description) => ({ type, description, check, ...more });

/** The kinds of field. Each takes its description. */
const field = {
  text: fieldOf('string', check.string),
  flag: fieldOf('boolean', check.boolean),
  path: fieldOf('string', (path, name) =>
    check.osString(path, name).replace(/^~(?=$|\/)/, os.homedir),
  ),
  count: fieldOf('integer', check.wholeNumber('a whole number above 0'), { isAbsentAtZero: true }),
  wait: fieldOf('number', check.milliseconds),
  // The schema sets no maximum: frameworks would refuse a timeout that is only to be capped.
  timeout: fieldOf(
    'number',
    check.number('a number of milliseconds above 0', (ms) => ms > 0),
    { isAbsentAtZero: true },
  ),
};

/** @type {Field} */
const COMMAND = {
  type: 'string',
  description: 'The command line to run.',
  isRequired: true,
  // An array would be a command to `sandboxExec`, but not to a schema.
  check: (command, name) => checkCommand(check.string(command, name)),
};

/**
 * What a model means by an optional field. Some send `null` or `""` for those that they have no use
 * for, and some put every value in a string, as `"5000"` or `"true"`.
 * @param {unknown} value
 * @param {Field['type'] | 'array'} type
 */
function readLeniently(value, type) {
  if (value === null || value === '') return undefined;
  if (typeof value !== 'string' || type === 'string') return value;
  if (type === 'object' || type === 'array') return parseOrKeep(value);
  if (value === 'true' || value === 'false') return value === 'true';
  return /^-?\d+(\.\d+)?$/.test(value.trim()) ? Number(value) : value;
}

/** @param {string} text */
function parseOrKeep(text) {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return text;
  }
}

/** @param {string} key */
const showKey = (key) => (/^[\w-]{1,20}$/.test(key) ? `"${key}"` : 'another field');

/**
 * @param {Form} form
 * @param {unknown} input
 * @returns {{ value: any, problem?: undefined } | { problem: string }}
 */
function readForm({ fields, checkTogether }, input) {
  try {
    const sent = check.record(input, 'the input');
    const extra = Object.keys(sent).find((key) => !Object.hasOwn(fields, key));
    if (extra !== undefined) throw new TypeError(`${showKey(extra)} is not accepted`);

    /** @type {Record<string, unknown>} */
    const value = {};
    for (const [name, { type, check, isRequired, isAbsentAtZero }] of Object.entries(fields)) {
      const meant = isRequired ? sent[name] : readLeniently(sent[name], type);
      const isAbsent = meant === undefined || (isAbsentAtZero && meant === 0);
      if (isRequired || !isAbsent) value[name] = check(meant, name);
    }
    checkTogether?.(value);
    return { value };
  } catch (error) {
    return { problem: /** @type {Error} */ (error).message };
  }
}

/**
 * @param {Field} field
 * @returns {import('../../tool.js').JsonSchema['properties'][string]}
 */
function toProperty({ type, description, properties }) {
  if (!properties) return { type, description };
  const own = structuredClone(properties);
  return { type, description, properties: own, required: [], additionalProperties: false };
}

/**
 * @param {Form} form
 * @returns {import('../../tool.js').JsonSchema} A new one, since frameworks edit what they get.
 */
function toJsonSchema({ fields }) {
  const entries = Object.entries(fields);
  return {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, field]) => [name, toProperty(field)])),
    required: entries.filter(([, { isRequired }]) => isRequired).map(([name]) => name),
    additionalProperties: false,
  };
}

/**
 * Follows the complaint about a bad input.
 * @param {Form} form
 */
function usageOf({ fields }) {
  const named = Object.entries(fields).map(
    ([name, { type, isRequired }]) => `"${name}" (${type}${isRequired ? ', required' : ''})`,
  );
  return `Send an object. Its fields are ${named.join(', ')}.`;
}

module.exports = { COMMAND, field, readLeniently, readForm, toJsonSchema, usageOf };
