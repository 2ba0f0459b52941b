'use strict';

// Every flag: how it is read, which option it sets, and what `--help` says of it.

const { NETWORKS, PROJECT } = require('../core/confine-options.js');
const DEFAULTS = require('../core/defaults.js');
const { CHOICES } = require('../core/options.js');
const { checkSecret } = require('../core/redact-options.js');
const { anyText, filledText, oneOf, VALUES } = require('./flag-values.js');

/** @typedef {import('../../index.js').SessionOptions} SessionOptions */

/**
 * @typedef {object} Flag
 * @property {string} help
 * @property {string} [short]
 * @property {import('./flag-values.js').Value} [value] Without one, the flag is a switch.
 * @property {boolean} [repeats] Its values are gathered in an array.
 * @property {boolean} [shared] Every subcommand takes it.
 * @property {'exec' | 'mcp' | 'redact'} [only] With neither this nor `shared`, exec and mcp take it.
 * @property {keyof SessionOptions | 'maxTimeout' | 'runOutput'
 *   | `confine.${keyof import('../../index.js').ConfineOptions}`
 *   | `limits.${keyof import('../../index.js').Limits}`
 *   | `redact.${keyof import('../../index.js').RedactOptions}`} [option] It gets the value as it is.
 */

const VARIABLE = 'the name of a variable that is set to 4 characters or more, or is empty';

/** @type {Record<string, Flag>} */
const FLAGS = {
  timeout: {
    only: 'exec',
    option: 'timeout',
    value: VALUES.time,
    help: `Stop after this long: 500 (ms), 90s, 2m (default ${DEFAULTS.timeout / 1000}s)`,
  },
  'max-timeout': {
    only: 'mcp',
    option: 'maxTimeout',
    value: VALUES.time,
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
    value: oneOf(CHOICES.background.filter((choice) => choice !== 'release')),
    help: 'Wait for (default) or kill background processes',
  },
  'inherit-env': {
    option: 'inheritEnv',
    value: oneOf(CHOICES.inheritEnv, '<which>'),
    help: 'Variables to pass on: true (all), false, non-secret',
  },
  'max-output': {
    option: 'maxOutput',
    value: VALUES.bytes,
    help: `Summarize a longer stream (default ${DEFAULTS.maxOutput}; mcp ${DEFAULTS.agents.maxOutput})`,
  },
  'run-output': {
    only: 'mcp',
    option: 'runOutput',
    value: VALUES.bytes,
    help: `Budget for a build, test or server (default ${DEFAULTS.agents.runOutput})`,
  },
  summary: {
    option: 'summary',
    value: oneOf(CHOICES.summary, '<kind>'),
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
  policy: { value: VALUES.policyFile, help: 'Apply the whitelist and blacklist in this JSON file' },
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
    option: 'confine.preset',
    value: oneOf([PROJECT]),
    help: 'Confine, allow package caches, hide credentials',
  },
  'allow-write': {
    repeats: true,
    option: 'confine.allowWrite',
    value: filledText('path'),
    help: 'Confine, and allow writes here instead (repeatable)',
  },
  'allow-read': {
    repeats: true,
    option: 'confine.allowRead',
    value: filledText('path'),
    help: 'Keep readable what the preset hides (repeatable)',
  },
  'deny-read': {
    repeats: true,
    option: 'confine.denyRead',
    value: filledText('path'),
    help: 'Confine, and forbid reading this (repeatable)',
  },
  'deny-write': {
    repeats: true,
    option: 'confine.denyWrite',
    value: filledText('path'),
    help: 'Confine, and keep this path read-only (repeatable)',
  },
  network: {
    option: 'confine.network',
    value: oneOf(NETWORKS, '<which>'),
    help: 'Confine, with this network: none, loopback, all',
  },
  'allow-host': {
    repeats: true,
    value: VALUES.host,
    help: 'Confine, and allow this host (repeatable)',
  },
  publish: {
    repeats: true,
    value: VALUES.port,
    help: 'Confine, and serve this port on 127.0.0.1 (repeatable)',
  },
  'max-memory': {
    option: 'limits.memory',
    value: VALUES.size,
    help: 'Stop a command that uses more: 512M, 2G',
  },
  'max-processes': {
    option: 'limits.processes',
    value: VALUES.count,
    help: 'Stop a command that has more processes',
  },
  'redact-pattern': {
    shared: true,
    repeats: true,
    option: 'redact.patterns',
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
    option: 'redact.files',
    value: VALUES.existingFile,
    help: "Also mask this dotenv file's secrets (repeatable)",
  },
  encoding: {
    shared: true,
    option: 'encoding',
    value: VALUES.encoding,
    help: 'Read lines that are not UTF-8 in this encoding',
  },
  explain: { only: 'redact', help: 'Say on stderr which rule masked or spared each value' },
  help: { shared: true, short: 'h', help: 'Print this help' },
  version: { shared: true, help: 'Print the version' },
};

/**
 * It is looked up late, when `mcp` has the login shell's variables.
 * @param {string} name Never repeated, since it may be the value by mistake.
 */
function secretsIn(name) {
  // CI gives a fork's build its secrets as empty variables. There is nothing to mask then.
  if (process.env[name] === '') return [];
  try {
    return [checkSecret(process.env[name], 'the variable')];
  } catch {
    throw new Error(`--redact-env takes ${VARIABLE}`);
  }
}

/** @param {Record<string, unknown>} flags */
function toAllowedHosts({ network, 'allow-host': allow, publish }) {
  if (!allow && !publish) return undefined;
  if (network && network !== 'loopback') {
    const flag = allow ? '--allow-host' : '--publish';
    throw new Error(`${flag} and --network=${network} contradict each other: choose one`);
  }
  return { allow, publish };
}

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
 * Any flag that sets a part of `confine` confines: a limit that was typed is never dropped.
 * @param {Record<string, unknown>} flags
 * @returns {import('../../index.js').Options}
 */
function toOptions(flags) {
  /** @type {Record<string, unknown>} */
  const options = { confine: flags.confine && {} };
  /**
   * @param {Flag['option']} name
   * @param {unknown} value
   */
  function set(name, value) {
    if (name === undefined || value === undefined) return;
    const [option, key] = name.split('.');
    options[option] = key ? Object.assign(options[option] ?? {}, { [key]: value }) : value;
  }
  for (const [name, value] of Object.entries(flags)) set(FLAGS[name].option, value);
  set('policy', toPolicy(flags));
  set('confine.network', toAllowedHosts(flags));
  set(
    'redact.secrets',
    /** @type {string[] | undefined} */ (flags['redact-env'])?.flatMap(secretsIn),
  );
  return options;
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
 * Throws for the first flag that is not this subcommand's.
 * @param {string} subcommand
 * @param {Record<string, unknown>} flags
 */
function checkFlagsOf(subcommand, flags) {
  for (const name of Object.keys(flags)) {
    const takers = subcommandsOf(FLAGS[name]);
    if (takers.includes(subcommand)) continue;
    throw new Error(`--${name} is a flag of ${takers[0]}, not of ${subcommand}`);
  }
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

module.exports = { checkFlagsOf, FLAGS, inTermsOfFlags, subcommandsOf, toOptions };
