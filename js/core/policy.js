'use strict';

// Asks a policy about a command, and runs nothing.

const { callAddon } = require('./binding.js');
const { checkOptions } = require('./checks.js');
const { loadHost } = require('./host.js');
const { checkCall, OPTIONS } = require('./options.js');
const { encodeRequest } = require('./request.js');

/**
 * Why the call's policy refuses it, if it does. `list` tells a blacklist's refusal, which is final,
 * from a whitelist's, which a person may overrule. `reason` is redacted as the call's output would be.
 * @param {import('./options.js').Call} call
 * @param {import('./addon.js').Starter} starter
 * @returns {Promise<{ list: import('./wire.js').RefusalKind, reason: string } | undefined>}
 */
async function findRefusal(call, starter) {
  const json = await new Promise((resolve) =>
    callAddon(() => starter.checkPolicy(encodeRequest(call), resolve)),
  );
  /** @type {import('./wire.js').Fact | null} */
  const fact = JSON.parse(json);
  if (fact?.kind === 'failed') throw new Error(fact.message);
  return fact?.kind === 'refused' ? { list: fact.list, reason: fact.reason } : undefined;
}

/** @type {typeof import('../../index.js').checkPolicy} */
async function checkPolicy(command, policy, options) {
  const { shell } = checkOptions(options, { shell: OPTIONS.shell }, 'checkPolicy');
  // Checked here too, since as an option it could be left out.
  const lists = OPTIONS.policy(policy, 'policy');
  const call = checkCall(command, { shell, policy: lists }, 'checkPolicy');
  const refusal = await findRefusal(call, loadHost());
  return refusal ? { allowed: false, reason: refusal.reason } : { allowed: true };
}

module.exports = { checkPolicy, findRefusal };
