'use strict';

// Every flag: how it is read, which option of `sandboxExec` it sets, and what `--help` says of it.

const { MAX_BYTES } = require('../options.js');

/**
 * @typedef {object} Value What a flag takes.
 * @property {string} placeholder Stands for it in the help.
 * @property {string} expected Describes it in an error.
 * @property {(text: string) => unknown} parse Returns `undefined` for a bad one.
 */

/**
 * @typedef {object} Flag
 * @property {string} help
 * @property {string} [short]
 * @property {Value} [value] Without one, the flag is a switch.
 * @property {keyof import('../../index.js').Options} [option]
 */

/** @type {Record<string, number>} */
const MILLISECONDS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** @type {Value} */
const duration = {
  placeholder: '<time>',
  expected: 'a time above 0: milliseconds, a value such as 90s or 2m, or Infinity',
  parse(text) {
    const [, amount, unit = 'ms'] = /^(\d*\.?\d+|Infinity)(ms|s|m|h)?$/.exec(text) ?? [];
    const milliseconds = Math.round(Number(amount) * MILLISECONDS[unit]);
    return milliseconds > 0 ? milliseconds : undefined;
  },
};

/** @type {Value} */
const byteCount = {
  placeholder: '<bytes>',
  expected: `a whole number of bytes from 1 to ${MAX_BYTES}`,
  parse(text) {
    const bytes = Number(text);
    return /^\d+$/.test(text) && bytes >= 1 && bytes <= MAX_BYTES ? bytes : undefined;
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
const oneOf = (...choices) => ({
  placeholder: choices.join('|'),
  expected: choices.join(' or '),
  parse: (text) => choices.find((choice) => String(choice) === text),
});

/** @type {Record<string, Flag>} */
const FLAGS = {
  timeout: {
    option: 'timeout',
    value: duration,
    help: 'Stop after this long: 500 (ms), 90s, 2m (default 30s)',
  },
  cwd: { option: 'cwd', value: filledText('path'), help: 'Run in this directory' },
  intent: { option: 'intent', value: anyText('label'), help: 'Label for the omission marker' },
  json: { short: 'j', help: 'Print the result as JSON' },
  command: { value: anyText('command'), help: 'Another way to give the command' },
  stdin: { help: 'Read stdin to its end and pass it to the command' },
  shell: { option: 'shell', value: filledText('program'), help: 'Use this shell, such as bash' },
  background: {
    option: 'background',
    // No 'release': what it releases is stopped when the host ends, and this host ends at once.
    value: oneOf('wait', 'kill'),
    help: 'What to do with background jobs (default wait)',
  },
  'inherit-env': {
    option: 'inheritEnv',
    value: oneOf(true, false),
    help: 'Pass on environment variables (default true)',
  },
  'max-output': {
    option: 'maxOutput',
    value: byteCount,
    help: 'Summarize a longer stream (default 5120)',
  },
  help: { short: 'h', help: 'Print this help' },
  version: { help: 'Print the version' },
};

module.exports = { FLAGS };
