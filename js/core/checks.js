'use strict';

// The building blocks of argument checks. Any string may be a secret, so no message repeats one:
// it names the place of the mistake and the kind of value found there.

/**
 * Returns the value in the form that the addon takes, or throws.
 * @template [T=unknown]
 * @typedef {(value: unknown, name: string) => T} Check
 */

/** @param {unknown} value */
const tagOf = (value) => Object.prototype.toString.call(value).slice('[object '.length, -1);

/**
 * An object used for its keys. An array, a `Map` or a promise would pass for an empty one.
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
const isRecord = (value) => tagOf(value) === 'Object';

/**
 * Not `instanceof`, which fails for one from another realm, as under Jest.
 * @param {unknown} value
 * @returns {value is RegExp}
 */
const isRegExp = (value) => tagOf(value) === 'RegExp';

/** @param {unknown} value */
function describe(value) {
  if (value === null || value === undefined || typeof value === 'boolean') return String(value);
  const kind = typeof value === 'object' && !isRecord(value) ? tagOf(value) : typeof value;
  return `${/^[aeio]/i.test(kind) ? 'an' : 'a'} ${kind}`;
}

/**
 * @param {string} name
 * @param {string} expected
 * @param {unknown} value
 */
function wrongType(name, expected, value) {
  return new TypeError(`${name} must be ${expected}, not ${describe(value)}`);
}

/** @type {Check<string>} */
function string(value, name) {
  if (typeof value !== 'string') throw wrongType(name, 'a string', value);
  return value;
}

/**
 * A string bound for the operating system, which would cut it short at a NUL.
 * @type {Check<string>}
 */
function osString(value, name) {
  const text = string(value, name);
  if (text.includes('\0')) throw new TypeError(`${name} must not contain a NUL character`);
  return text;
}

/** @type {Check<string>} */
function filledOsString(value, name) {
  if (value === '') throw new TypeError(`${name} must not be empty`);
  return osString(value, name);
}

/** @type {Check<Function>} */
function callback(value, name) {
  if (typeof value !== 'function') throw wrongType(name, 'a function', value);
  return value;
}

/** @type {Check<Record<string, unknown>>} */
function record(value, name) {
  if (!isRecord(value)) throw wrongType(name, 'an object', value);
  return value;
}

/**
 * @param {string} expected
 * @param {(value: number) => boolean} isInRange
 * @returns {Check<number>}
 */
function number(expected, isInRange) {
  return (value, name) => {
    if (typeof value !== 'number') throw wrongType(name, expected, value);
    if (!isInRange(value)) throw new RangeError(`${name} must be ${expected}, not ${value}`);
    // JSON has no Infinity.
    return Math.min(value, Number.MAX_VALUE);
  };
}

/**
 * Such as `a, b or c`.
 * @param {unknown[]} choices
 */
const eitherOf = (choices) => choices.join(', ').replace(/, (?=[^,]*$)/, ' or ');

/**
 * @param {(string | boolean)[]} choices
 * @returns {Check}
 */
function oneOf(...choices) {
  return (value, name) => {
    if (choices.some((choice) => choice === value)) return value;
    const spelt = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : choice));
    throw new TypeError(`${name} must be ${eitherOf(spelt)}`);
  };
}

const boolean = oneOf(true, false);

const milliseconds = number('a number of milliseconds, 0 or more', (ms) => ms >= 0);

/**
 * @param {string} expected
 * @param {number} [least]
 * @param {number} [most]
 */
const wholeNumber = (expected, least = 1, most = Infinity) =>
  number(expected, (value) => Number.isInteger(value) && value >= least && value <= most);

/**
 * @template T
 * @param {string} items What it holds, for a message.
 * @param {Check<T>} checkItem
 * @param {number} [most]
 * @returns {Check<T[]>}
 */
function array(items, checkItem, most = Infinity) {
  return (value, name) => {
    if (!Array.isArray(value)) throw wrongType(name, `an array of ${items}`, value);
    if (value.length > most) {
      throw new RangeError(`${name} must have at most ${most} items, not ${value.length}`);
    }
    // Unlike `map`, this visits the holes of a sparse array.
    return Array.from(value, (item, index) => checkItem(item, `${name}[${index}]`));
  };
}

/**
 * Applies a table of checks to an options object, leaving out what is `undefined`.
 * @param {unknown} options
 * @param {Record<string, Check>} checks
 * @param {string} owner The function or the option that takes these options.
 * @param {string} [prefix] What comes before their names in a message.
 * @returns {Record<string, unknown>}
 */
function checkOptions(options, checks, owner, prefix = '') {
  const given = options === undefined ? {} : record(options, 'options');
  const known = Object.keys(checks);
  for (const name in given) {
    if (!known.includes(name)) {
      throw new TypeError(`unknown option "${prefix}${name}": ${owner} takes ${known.join(', ')}`);
    }
  }

  /** @type {Record<string, unknown>} */
  const checked = {};
  for (const name of known) {
    const value = given[name];
    if (value !== undefined) checked[name] = checks[name](value, prefix + name);
  }
  return checked;
}

/**
 * The check for an option that has options of its own.
 * @param {Record<string, Check>} checks
 * @returns {Check<Record<string, unknown>>}
 */
const object = (checks) => (value, name) =>
  checkOptions(record(value, name), checks, name, `${name}.`);

module.exports = {
  array,
  boolean,
  callback,
  checkOptions,
  eitherOf,
  filledOsString,
  isRecord,
  isRegExp,
  milliseconds,
  number,
  object,
  oneOf,
  osString,
  record,
  string,
  wholeNumber,
  wrongType,
};
