'use strict';

// What `sandboxExec` accepts: its command, and a table with one check for each option.

const check = require('./checks.js');
const { checkConfine, LIMITS } = require('./confine-options.js');
const { ranges } = require('./defaults.js');
const { loadAddon } = require('./loader.js');
const { REDACT_OPTIONS } = require('./redact-options.js');

const { mostBytes: MAX_BYTES, fewestCells, mostCells } = ranges;

/** JSON has no Infinity, so the checks turn it into this. */
const NO_TIMEOUT = Number.MAX_VALUE;

/** @typedef {import('./wire.js').Options} AddonOptions */

/** @satisfies {{ [Name in keyof Call]?: Call[Name][] }} */
const CHOICES = {
  inheritEnv: [true, false, 'non-secret'],
  background: ['wait', 'release', 'kill'],
  summary: ['auto', 'failures', 'ends'],
};

const POLICY_LISTS = ['shell_whitelist', 'shell_blacklist'];

const checkArguments = check.array('strings', check.osString);
const checkPatterns = check.array('strings', check.string);

/** @param {unknown} command */
function checkCommand(command) {
  if (typeof command === 'string') {
    if (command.trim() === '') throw new TypeError('command must not be empty');
    return check.osString(command, 'command');
  }
  if (!Array.isArray(command)) {
    throw check.wrongType('command', 'a string or an array of strings', command);
  }
  if (command.length === 0) throw new TypeError('command must not be empty');
  check.filledOsString(command[0], 'command[0]');
  return checkArguments(command, 'command');
}

/** @type {check.Check} */
function checkEnv(value, name) {
  const entries = Object.entries(check.record(value, name)).map(([key, text]) => {
    if (key === '' || /[=\0]/.test(key)) {
      // What follows an `=` is likely to be the value.
      const shown = key.replace(/([=\0]).+/s, '$1…');
      throw new TypeError(
        `${name} key ${JSON.stringify(shown)} must not be empty or contain "=" or a NUL character`,
      );
    }
    return [key, text === undefined ? null : check.osString(text, `${name}.${key}`)];
  });
  return Object.fromEntries(entries);
}

/** @type {check.Check} */
function checkShell(value, name) {
  if (value === true) return undefined;
  if (typeof value === 'string') return check.filledOsString(value, name);
  throw new TypeError(
    `${name} must be true or the name of a shell; to run with none, pass the command as an array`,
  );
}

/** @type {check.Check<Uint8Array>} */
function checkInput(value, name) {
  if (typeof value !== 'string' && !ArrayBuffer.isView(value)) {
    throw check.wrongType(name, 'a string or bytes (a Buffer, typed array or DataView)', value);
  }
  const size = typeof value === 'string' ? Buffer.byteLength(value) : value.byteLength;
  if (size > MAX_BYTES) throw new RangeError(`${name} must be at most 256 MiB, not ${size} bytes`);
  return typeof value === 'string'
    ? Buffer.from(value)
    : Buffer.from(value.buffer, value.byteOffset, size);
}

/**
 * Goes by shape, since test environments and polyfills bring their own class.
 * @type {check.Check}
 */
function checkSignal(value, name) {
  const signal = /** @type {Partial<AbortSignal> | null} */ (value);
  const isSignal =
    typeof signal?.aborted === 'boolean' &&
    typeof signal.addEventListener === 'function' &&
    typeof signal.removeEventListener === 'function';
  if (!isSignal) throw check.wrongType(name, 'an AbortSignal', value);
  return signal;
}

/** @type {check.Check} */
function checkLists(value, name) {
  const policy = check.record(value, name);
  const lists = POLICY_LISTS.filter((list) => policy[list] !== undefined);
  // Other keys are ignored, so without this a misspelt list would allow everything.
  if (lists.length === 0) throw new TypeError(`${name} must have ${POLICY_LISTS.join(' or ')}`);
  return Object.fromEntries(
    lists.map((list) => [list, checkPatterns(policy[list], `${name}.${list}`)]),
  );
}

/** @param {string} label */
function isEncoding(label) {
  try {
    return loadAddon().isEncoding(label);
  } catch {
    // An addon that does not load is reported by the call that needs it.
    return true;
  }
}

/** @type {check.Check} */
function checkEncoding(value, name) {
  if (isEncoding(check.string(value, name))) return value;
  throw new RangeError(
    `${name} must be the label of an encoding that extends ASCII, such as 'windows-1252' or 'cp850'`,
  );
}

const checkCells = check.wholeNumber(
  `a whole number from ${fewestCells} to ${mostCells}`,
  fewestCells,
  mostCells,
);

/** @type {Record<keyof import('./wire.js').TerminalSize, check.Check>} */
const TERMINAL_OPTIONS = { columns: checkCells, rows: checkCells };

/** @type {check.Check} */
function checkTerminal(value, name) {
  if (typeof value === 'boolean') return value ? {} : undefined;
  if (!check.isRecord(value)) throw check.wrongType(name, 'true, false or an object', value);
  return check.object(TERMINAL_OPTIONS)(value, name);
}

/**
 * The two types hold this table to the public options and to the addon's.
 * @type {Record<keyof import('../../index.js').Options, check.Check>}
 * @satisfies {Record<Exclude<keyof Call, 'command' | 'runOutput'>, check.Check>}
 */
const OPTIONS = {
  timeout: check.number('a number of milliseconds above 0 (Infinity for none)', (ms) => ms > 0),
  cwd: check.filledOsString,
  intent: check.string,
  env: checkEnv,
  inheritEnv: check.oneOf(...CHOICES.inheritEnv),
  shell: checkShell,
  input: checkInput,
  tty: checkTerminal,
  signal: checkSignal,
  killGrace: check.milliseconds,
  background: check.oneOf(...CHOICES.background),
  maxOutput: check.wholeNumber(
    `a whole number of bytes from 1 to ${MAX_BYTES} (256 MiB)`,
    1,
    MAX_BYTES,
  ),
  summary: check.oneOf(...CHOICES.summary),
  plain: check.boolean,
  lineNumbers: check.boolean,
  encoding: checkEncoding,
  logDir: check.filledOsString,
  onOutput: check.callback,
  redact: check.object(REDACT_OPTIONS),
  policy: checkLists,
  confine: checkConfine,
  limits: check.object(LIMITS),
};

const { background: _, ...JOB_OPTIONS } = OPTIONS;
const SESSION_OPTIONS = { ...OPTIONS, init: check.osString };

/**
 * What the caller left out is left out here too: the defaults live in Rust.
 * @typedef {{ [Name in keyof AddonOptions]?: Name extends 'redact' | 'tty' | 'confine' | 'limits' | 'policy'
 *   ? Partial<NonNullable<AddonOptions[Name]>> : NonNullable<AddonOptions[Name]> }} WireOptions
 */

/**
 * @typedef {WireOptions & Pick<import('../../index.js').Options, 'signal' | 'onOutput' | 'background'>
 *   & { command: import('./wire.js').Command, input?: Uint8Array }} Call
 */

/**
 * @param {unknown} command
 * @param {unknown} options
 * @param {string} owner The function that was called.
 * @param {Record<string, check.Check>} [checks]
 * @returns {Call}
 */
function checkCall(command, options, owner, checks = OPTIONS) {
  /** @type {Call} */
  const call = { command: checkCommand(command), ...check.checkOptions(options, checks, owner) };
  if (call.shell !== undefined && Array.isArray(call.command)) {
    throw new TypeError('shell applies only to a string command: an array runs with no shell');
  }
  return call;
}

module.exports = {
  CHOICES,
  checkCall,
  checkCommand,
  checkInput,
  JOB_OPTIONS,
  MAX_BYTES,
  NO_TIMEOUT,
  OPTIONS,
  POLICY_LISTS,
  SESSION_OPTIONS,
};
