'use strict';

// aioson's lenient reading of its options. Whatever cannot be read leniently is passed on as it is,
// for `sandboxExec` to refuse.

const { checkOptions, isRecord, string } = require('./checks.js');
const { sandboxExec } = require('./exec.js');
const { POLICY_LISTS } = require('./options.js');
const { notStarted, toResult } = require('./result.js');

/** @param {unknown} value */
const orDefault = (value) => value || undefined;

/** @param {unknown} value */
function toNumber(value) {
  const isNumeric = typeof value === 'string' && !Number.isNaN(Number(value));
  return orDefault(isNumeric ? Number(value) : value);
}

/** @param {unknown} env */
function toVariables(env) {
  if (!isRecord(env)) return orDefault(env);
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, value === undefined ? value : String(value)]),
  );
}

/** @param {unknown} policy */
function toPolicy(policy) {
  if (!isRecord(policy)) return orDefault(policy);
  const lists = POLICY_LISTS.filter((list) => policy[list]).map((list) => [list, policy[list]]);
  return lists.length > 0 ? Object.fromEntries(lists) : undefined;
}

/** @type {Record<keyof import('../../index.js').AiosonOptions, (value: unknown) => unknown>} */
const OPTIONS = {
  cwd: orDefault,
  timeout: toNumber,
  env: toVariables,
  maxOutput: toNumber,
  intent: (intent) => (intent ? String(intent) : undefined),
  shell: (shell) => (shell === false ? shell : orDefault(shell)),
  policy: toPolicy,
};

/** @type {typeof import('../../index.js').executeInSandbox} */
async function executeInSandbox(command, options) {
  const strict = checkOptions(orDefault(options), OPTIONS, 'executeInSandbox');
  const trimmed = string(command ?? '', 'command').trim();
  if (trimmed === '') return toResult(notStarted('the command is empty'));
  if (strict.shell !== false) return sandboxExec(command, strict);
  return sandboxExec(trimmed.split(/\s+/), { ...strict, shell: undefined });
}

module.exports = { executeInSandbox };
