'use strict';

// Every flag: how it is read, which option it sets, and what `--help` says of it.

const fs = require('node:fs');
const path = require('node:path');
const { isHostEntry, NETWORKS, PROJECT } = require('../core/confine-options.js');
const DEFAULTS = require('../core/defaults.js');
const { isEncoding } = require('../core/encoding.js');
const { CHOICES, MAX_BYTES, OPTIONS } = require('../core/options.js');
const { isLongEnough } = require('../core/redact-options.js');
const {
  parseCount,
  parsePort,
  parseSize,
  toConfineOptions,
  toLimits,
} = require('./confine-flags.js');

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
 * @property {boolean} [repeats] Its values are gathered in an array.
 * @property {boolean} [shared] Every subcommand takes it.
 * @property {'exec' | 'mcp' | 'redact'} [only] With neither this nor `shared`, exec and mcp take it.
 * @property {keyof import('../../index.js').SessionOptions | 'maxTimeout' | 'runOutput'} [option]
 */

/**
 * The number if the option takes it, so that its range is written once.
 * @param {'timeout' | 'maxOutput'} option
 * @param {number} number
 */
function ifAccepted(option, number) {
  try {
    OPTIONS[option](number, option);
    return number;
  } catch {
    return undefined;
  }
}

/** @type {Record<string, number>} */
const MILLISECONDS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** @type {Value} */
const duration = {
  placeholder: '<time>',
  expected: 'a time above 0: milliseconds, a value such as 90s or 2m, or Infinity',
  parse(text) {
    const [, amount, unit = 'ms'] = /^(\d*\.?\d+|Infinity)(ms|s|m|h)?$/.exec(text) ?? [];
    return ifAccepted('timeout', Math.round(Number(amount) * MILLISECONDS[unit]));
  },
};

/** @type {Value} */
const byteCount = {
  placeholder: '<bytes>',
  expected: `a whole number of bytes from 1 to ${MAX_BYTES}`,
  parse: (text) => (/^\d+$/.test(text) ? ifAccepted('maxOutput', Number(text)) : undefined),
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
  expected: `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}`,
  parse: (text) => choices.find((choice) => String(choice) === text),
});

const VARIABLE = 'the name of a variable that is set to 4 characters or more, or is empty';

/**
 * It is looked up late, when `mcp` has the login shell's variables.
 * @param {string} name Never repeated, since it may be the value by mistake.
 */
function secretsIn(name) {
  const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
  // CI gives a fork's build its secrets as empty variables. There is nothing to mask then.
  if (value === '') return [];
  if (value && isLongEnough(value)) return [value];
  throw new Error(`--redact-env takes ${VARIABLE}`);
}

/** @type {Value} */
const policyFile = {
  placeholder: '<file>',
  expected: 'a JSON file whose shell_whitelist or shell_blacklist is a list of patterns',
  parse(file) {
    try {
      return OPTIONS.policy(JSON.parse(fs.readFileSync(file, 'utf8')), 'policy');
    } catch {
      return undefined;
    }
  },
};

/** @type {Value} */
const existingFile = {
  placeholder: '<path>',
  expected: 'the path of a file that exists',
  parse: (file) => (fs.existsSync(file) ? path.resolve(file) : undefined),
};

/** @type {Value} */
const encodingLabel = {
  placeholder: '<label>',
  expected: 'the label of an encoding, such as windows-1252 or cp850',
  parse: (label) => (isEncoding(label) ? label : undefined),
};

/** @type {Record<string, Flag>} */
const FLAGS = {
  timeout: {
    only: 'exec',
    option: 'timeout',
    value: duration,
    help: `Stop after this long: 500 (ms), 90s, 2m (default ${DEFAULTS.timeout / 1000}s)`,
  },
  'max-timeout': {
    only: 'mcp',
    option: 'maxTimeout',
    value: duration,
    help: `Stop a foreground command after this long (default ${DEFAULTS.agents.maxTimeout / 60_000}m)`,
  },
  init: {
    only: 'mcp',
    option: 'init',
    value: filledText('text'),
    help: 'Run this first, such as ". .venv/bin/activate"',
  },
  'no-login': { only: 'mcp', help: "Do not take the variables of the user's login shell" },
  cwd: { option: 'cwd', value: filledText('path'), help: 'Run in this directory' },
  intent: {
    only: 'exec',
    option: 'intent',
    value: anyText('label'),
    help: 'Label for what a summary leaves out',
  },
  json: { only: 'exec', short: 'j', help: 'Print the result as JSON' },
  command: { only: 'exec', value: anyText('command'), help: 'Another way to give the command' },
  stdin: { only: 'exec', help: 'Read stdin to its end and pass it to the command' },
  tty: {
    only: 'exec',
    option: 'tty',
    help: 'Give the command a terminal, and print what it shows',
  },
  shell: { option: 'shell', value: filledText('program'), help: 'Use this shell, such as bash' },
  background: {
    only: 'exec',
    option: 'background',
    // No 'release': what it releases is stopped when the host ends, and this host ends at once.
    value: oneOf(...CHOICES.background.filter((choice) => choice !== 'release')),
    help: 'Wait for (default) or kill background processes',
  },
  'inherit-env': {
    option: 'inheritEnv',
    value: { ...oneOf(...CHOICES.inheritEnv), placeholder: '<which>' },
    help: 'Variables to pass on: true (all), false, non-secret',
  },
  'max-output': {
    option: 'maxOutput',
    value: byteCount,
    help: `Summarize a longer stream (default ${DEFAULTS.maxOutput}; mcp ${DEFAULTS.agents.maxOutput})`,
  },
  'run-output': {
    only: 'mcp',
    option: 'runOutput',
    value: byteCount,
    help: `The same for builds, tests and servers (default ${DEFAULTS.agents.runOutput})`,
  },
  summary: {
    option: 'summary',
    value: { ...oneOf(...CHOICES.summary), placeholder: '<kind>' },
    help: 'What a summary keeps: auto, failures, ends',
  },
  plain: { only: 'exec', option: 'plain', help: 'Strip colours and redraws from short output too' },
  'line-numbers': {
    only: 'exec',
    option: 'lineNumbers',
    help: 'Name the lines that a summary leaves out',
  },
  'log-dir': {
    option: 'logDir',
    value: filledText('path'),
    help: 'Save all of a summarized stream in this folder',
  },
  stream: { only: 'exec', help: 'Print all output as it comes, with no summary' },
  policy: { value: policyFile, help: 'Apply the whitelist and blacklist in this JSON file' },
  'allow-command': {
    repeats: true,
    value: filledText('pattern'),
    help: 'Run only what matches, such as "git *" (repeatable)',
  },
  'deny-command': {
    repeats: true,
    value: filledText('pattern'),
    help: 'Never run what matches (repeatable)',
  },
  confine: { help: 'Allow writes only in --cwd, and no network (Linux)' },
  preset: {
    value: { ...oneOf(PROJECT), expected: PROJECT },
    help: 'Confine, allow package caches, hide credentials',
  },
  'allow-write': {
    repeats: true,
    value: filledText('path'),
    help: 'Confine, and allow writes here instead (repeatable)',
  },
  'allow-read': {
    repeats: true,
    value: filledText('path'),
    help: 'Keep readable what the preset hides (repeatable)',
  },
  'deny-read': {
    repeats: true,
    value: filledText('path'),
    help: 'Confine, and forbid reading this (repeatable)',
  },
  'deny-write': {
    repeats: true,
    value: filledText('path'),
    help: 'Confine, and keep this path read-only (repeatable)',
  },
  network: {
    value: { ...oneOf(...NETWORKS), placeholder: '<which>' },
    help: 'Confine, with this network: none, loopback, all',
  },
  'allow-host': {
    repeats: true,
    value: {
      placeholder: '<host>',
      expected: 'a host such as example.com, *.example.com or 127.0.0.1:5432',
      parse: (text) => (isHostEntry(text) ? text : undefined),
    },
    help: 'Confine, and allow this host (repeatable)',
  },
  publish: {
    repeats: true,
    value: { placeholder: '<port>', expected: 'a port from 1 to 65535', parse: parsePort },
    help: 'Confine, and serve this port on 127.0.0.1 (repeatable)',
  },
  'max-memory': {
    value: { placeholder: '<size>', expected: 'a size such as 512M or 2G', parse: parseSize },
    help: 'Stop a command that uses more: 512M, 2G',
  },
  'max-processes': {
    value: { placeholder: '<count>', expected: 'a whole number above 0', parse: parseCount },
    help: 'Stop a command that has more processes',
  },
  'redact-pattern': {
    shared: true,
    repeats: true,
    value: { ...filledText('regular expression'), placeholder: '<regex>' },
    help: 'Also mask what this matches (repeatable)',
  },
  'redact-env': {
    shared: true,
    repeats: true,
    value: { ...filledText('name'), expected: VARIABLE },
    help: "Also mask this variable's value (repeatable)",
  },
  'redact-file': {
    shared: true,
    repeats: true,
    value: existingFile,
    help: "Also mask this dotenv file's secrets (repeatable)",
  },
  encoding: {
    shared: true,
    option: 'encoding',
    value: encodingLabel,
    help: 'Read lines that are not UTF-8 in this encoding',
  },
  explain: { only: 'redact', help: 'Say on stderr which rule masked or spared each value' },
  help: { shared: true, short: 'h', help: 'Print this help' },
  version: { shared: true, help: 'Print the version' },
};

/** @param {Record<string, unknown>} flags */
const toRedactOptions = (flags) =>
  /** @type {import('../../index.js').RedactOptions} */ ({
    secrets: /** @type {string[] | undefined} */ (flags['redact-env'])?.flatMap(secretsIn),
    patterns: flags['redact-pattern'],
    files: flags['redact-file'],
  });

/**
 * The patterns of the two flags are added to the file's.
 * @param {Record<string, unknown>} flags
 */
function toPolicy({ policy, 'allow-command': allowed, 'deny-command': denied }) {
  if (!policy && !allowed && !denied) return undefined;
  const file = /** @type {Record<string, unknown> | undefined} */ (policy);
  return {
    shell_whitelist: [file?.shell_whitelist ?? [], allowed ?? []].flat().map(String),
    shell_blacklist: [file?.shell_blacklist ?? [], denied ?? []].flat().map(String),
  };
}

/**
 * @param {Record<string, unknown>} flags
 * @returns {import('../../index.js').Options}
 */
function toOptions(flags) {
  const entries = Object.entries(flags).flatMap(([name, value]) => {
    const { option } = FLAGS[name];
    return option ? [[option, value]] : [];
  });
  return {
    ...Object.fromEntries(entries),
    policy: toPolicy(flags),
    confine: toConfineOptions(flags),
    limits: toLimits(flags),
    redact: toRedactOptions(flags),
  };
}

/**
 * @param {Flag} flag
 * @returns {string[]}
 */
function subcommandsOf({ shared, only }) {
  if (shared) return ['exec', 'mcp', 'redact'];
  return only ? [only] : ['exec', 'mcp'];
}

/**
 * The complaint about the first flag that is not this subcommand's, if there is one.
 * @param {string} subcommand
 * @param {Record<string, unknown>} flags
 */
function findForeignFlag(subcommand, flags) {
  const foreign = Object.keys(flags).find(
    (name) => !subcommandsOf(FLAGS[name]).includes(subcommand),
  );
  if (!foreign) return undefined;
  return `--${foreign} is a flag of ${subcommandsOf(FLAGS[foreign])[0]}, not of ${subcommand}`;
}

/**
 * Rewords a message about one of those options for someone who typed a flag.
 * @param {string} message
 */
const inTermsOfFlags = (message) =>
  message.replace(/^(?:redact\.)?(secrets|patterns)(?:\[(\d+)\])?(?= )/, (_, list, index) => {
    const flag = list === 'secrets' ? '--redact-env' : '--redact-pattern';
    return index ? `${flag} number ${Number(index) + 1}` : flag;
  });

module.exports = {
  FLAGS,
  findForeignFlag,
  inTermsOfFlags,
  subcommandsOf,
  toOptions,
  toRedactOptions,
};
