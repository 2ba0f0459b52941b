'use strict';

// Asks a policy about a command, through a job that ends before it would start anything.

const { checkOptions } = require('./checks.js');
const { EngineJob } = require('./engine.js');
const { stayAliveFor } = require('./host.js');
const { checkCall, NO_TIMEOUT, OPTIONS } = require('./options.js');

/**
 * Why the call's policy refuses it, if it does. `list` tells a blacklist's refusal, which is final,
 * from a whitelist's, which a person may overrule. `reason` is redacted as the call's output would be.
 * Rejects if there is no verdict, as when the call's signal fires.
 * @param {import('./options.js').Call} call
 * @param {Pick<InstanceType<typeof import('./engine-session.js').EngineSession>, 'start'>} [session]
 *   Its policy, shell and secrets then apply.
 * @returns {Promise<{ list: import('./wire.js').RefusalKind, reason: string } | undefined>}
 */
async function findRefusal(call, session) {
  const [untimed, terms] = [{ ...call, timeout: NO_TIMEOUT }, { judgeOnly: true }];
  const job = session ? session.start(untimed, terms) : new EngineJob(untimed, terms);
  const { result, notices } = await stayAliveFor(job.report());
  if (result.error !== undefined) throw new Error(result.error);
  if (result.aborted) throw new Error('the check of the policy was aborted');
  const refusal = notices.find((notice) => notice.kind === 'refused');
  return refusal && { list: refusal.list, reason: refusal.reason };
}

/** @type {typeof import('../../index.js').checkPolicy} */
async function checkPolicy(command, policy, options) {
  const { shell } = checkOptions(options, { shell: OPTIONS.shell }, 'checkPolicy');
  // Checked here too, since as an option it could be left out.
  const lists = OPTIONS.policy(policy, 'policy');
  const refusal = await findRefusal(checkCall(command, { shell, policy: lists }, 'checkPolicy'));
  return refusal ? { allowed: false, reason: refusal.reason } : { allowed: true };
}

module.exports = { checkPolicy, findRefusal };
