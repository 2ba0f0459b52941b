'use strict';

// The kinds of value that flags take. Each is judged by its option's own check, so a range is written once.

const fs = require('node:fs');
const path = require('node:path');
const { eitherOf } = require('../core/checks.js');
const { checkHostEntry, checkPort, LIMITS } = require('../core/confine-options.js');
const { MAX_BYTES, OPTIONS } = require('../core/options.js');

/**
 * @typedef {object} Value
 * @property {string} placeholder Stands for it in the help.
 * @property {string} expected Describes it in an error.
 * @property {(text: string) => unknown} parse For a bad one it throws, or returns `undefined`.
 */

/** @type {Record<string, number>} */
const MILLISECONDS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** @type {Record<string, number>} */
const BYTES = { '': 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30 };

/** @param {string} text `Number` alone would also take `0x10`, `1e3` and an empty text. */
const digitsOf = (text) => (/^\d+$/.test(text) ? Number(text) : undefined);

/** @satisfies {Record<string, Value>} */
const VALUES = {
  time: {
    placeholder: '<time>',
    expected: 'a time above 0: milliseconds, a value such as 90s or 2m, or Infinity',
    parse(text) {
      const [, amount, unit = 'ms'] = /^(\d*\.?\d+|Infinity)(ms|s|m|h)?$/.exec(text) ?? [];
      return OPTIONS.timeout(Math.round(Number(amount) * MILLISECONDS[unit]), 'timeout');
    },
  },
  bytes: {
    placeholder: '<bytes>',
    expected: `a whole number of bytes from 1 to ${MAX_BYTES}`,
    parse: (text) => OPTIONS.maxOutput(digitsOf(text), 'maxOutput'),
  },
  size: {
    placeholder: '<size>',
    expected: 'a size such as 512M or 2G',
    parse(text) {
      const [, amount, unit = ''] = /^(\d*\.?\d+)(?:([kmg])(?:i?b)?)?$/i.exec(text) ?? [];
      return LIMITS.memory(Math.floor(Number(amount) * BYTES[unit.toLowerCase()]), 'memory');
    },
  },
  count: {
    placeholder: '<count>',
    expected: 'a whole number above 0',
    parse: (text) => LIMITS.processes(digitsOf(text), 'processes'),
  },
  host: {
    placeholder: '<host>',
    expected: 'a host such as example.com, *.example.com or 127.0.0.1:5432',
    parse: (text) => checkHostEntry(text, 'host'),
  },
  port: {
    placeholder: '<port>',
    expected: 'a port from 1 to 65535',
    parse: (text) => checkPort(digitsOf(text), 'port'),
  },
  encoding: {
    placeholder: '<label>',
    expected: 'the label of an encoding, such as windows-1252 or cp850',
    parse: (label) => OPTIONS.encoding(label, 'encoding'),
  },
  policyFile: {
    placeholder: '<file>',
    expected: 'a JSON file whose shell_whitelist or shell_blacklist is a list of patterns',
    // Unlike `toString`, the decoder drops a byte order mark.
    parse: (file) =>
      OPTIONS.policy(JSON.parse(new TextDecoder().decode(fs.readFileSync(file))), 'policy'),
  },
  existingFile: {
    placeholder: '<path>',
    expected: 'the path of a file that exists',
    parse: (file) => (fs.existsSync(file) ? path.resolve(file) : undefined),
  },
};

/**
 * @param {string} noun
 * @returns {Value}
 */
const anyText = (noun) => ({ placeholder: `<${noun}>`, expected: `a ${noun}`, parse: String });

/**
 * @param {string} noun
 * @returns {Value}
 */
const filledText = (noun) => ({ ...anyText(noun), parse: (text) => text || undefined });

/**
 * @param {(string | boolean)[]} choices
 * @returns {Value}
 */
const oneOf = (choices, placeholder = choices.join('|')) => ({
  placeholder,
  expected: eitherOf(choices),
  parse: (text) => choices.find((choice) => String(choice) === text),
});

/**
 * Returns `undefined` for a bad one.
 * @param {Value} value
 * @param {string} text
 */
function parseValue({ parse }, text) {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

module.exports = { anyText, filledText, oneOf, parseValue, VALUES };
