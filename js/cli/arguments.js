'use strict';

const { parseArgs } = require('node:util');
const { parseValue } = require('./flag-values.js');
const { FLAGS } = require('./flags.js');

/**
 * @typedef {object} Arguments
 * @property {string | undefined} subcommand
 * @property {string[]} operands What follows the subcommand, up to any `--`.
 * @property {string[]} verbatim What follows `--`.
 * @property {Record<string, unknown>} flags The parsed values by name; `true` for a switch.
 * @property {string | undefined} mistake The first bad flag. The rest are still read, for `--json`.
 */

/** @type {import('node:util').ParseArgsConfig['options']} */
const GRAMMAR = Object.fromEntries(
  Object.entries(FLAGS).map(([name, { short, value }]) => [
    name,
    { type: value ? 'string' : 'boolean', ...(short && { short }) },
  ]),
);

/**
 * A value may be a secret in a form that no rule knows, so a mistake never repeats one.
 * @param {{ name: string, rawName: string, value?: string, inlineValue?: boolean }} token
 * @returns {{ value?: unknown, mistake?: string }}
 */
function readFlag({ name, rawName, value: text, inlineValue }) {
  if (!Object.hasOwn(FLAGS, name)) {
    const [firstWord] = rawName.split(/\s/);
    return { mistake: `unknown flag ${firstWord}; see aioson-sandbox --help` };
  }

  const takes = FLAGS[name].value;
  if (!takes) {
    return text === undefined ? { value: true } : { mistake: `${rawName} takes no value` };
  }

  // In `--cwd --json`, the path was forgotten.
  const isMissing = text === undefined || (!inlineValue && text.startsWith('-'));
  const value = isMissing ? undefined : parseValue(takes, text);
  return value === undefined ? { mistake: `${rawName} takes ${takes.expected}` } : { value };
}

/**
 * @param {string[]} args
 * @returns {Arguments}
 */
function parseArguments(args) {
  // Not strict, because Node's own errors quote the arguments.
  const { tokens } = parseArgs({ args, options: GRAMMAR, strict: false, tokens: true });

  /** @type {Arguments['flags']} */
  const flags = {};
  /** @type {string[]} */
  const words = [];
  /** @type {string[]} */
  let verbatim = [];
  let mistake;

  for (const token of tokens) {
    if (token.kind === 'option-terminator') {
      verbatim = args.slice(token.index + 1);
      break;
    }
    if (token.kind === 'positional') {
      words.push(token.value);
      continue;
    }
    const read = readFlag(token);
    if (read.mistake) mistake ??= read.mistake;
    else if (!FLAGS[token.name].repeats) flags[token.name] = read.value;
    else flags[token.name] = [flags[token.name] ?? [], read.value].flat();
  }

  const [subcommand, ...operands] = words;
  return { subcommand, operands, verbatim, flags, mistake };
}

module.exports = { parseArguments };
