'use strict';

// Asks the policy and the user about a command, about more access, and about keys for a job.

const { anyOf, untilAborted } = require('../core/abort.js');
const { callSafely } = require('../core/callbacks.js');
const { nobodyToAskNote, withoutEmptyLists, wordAccess } = require('./access.js');

const UNJUDGED_INPUT = 'a policy cannot judge what is typed into a program';

class Permissions {
  #settings;
  #session;

  /**
   * @param {import('./settings.js').Settings} settings
   * @param {InstanceType<typeof import('../core/engine-session.js').EngineSession>} session
   */
  constructor(settings, session) {
    this.#settings = settings;
    this.#session = session;
  }

  /**
   * Asks the policy, and then the user about a command that only the whitelist stands against. A `cwd`
   * of the model's counts as a `cd`, or it would run the listed commands where no `cd` may go.
   * @param {import('./started-command.js').CommandRequest} request
   * @param {string} cwd Where it would run.
   * @param {AbortSignal} signal
   * @returns {Promise<{ refusal?: string, isApproved?: boolean }>} With neither, the engine judges it as it starts.
   */
  async askToRun({ command, options, isOneShot }, cwd, signal) {
    const { approve } = this.#settings;
    const moves = !isOneShot && cwd !== this.#session.cwd;
    if (!this.#settings.options.policy || !(approve || moves)) return {};

    const lines = moves ? [command, ['cd', String(options?.cwd)]] : [command];
    // With no verdict, the start itself will fail and say why.
    const asking = lines.map((line) => this.#session.findRefusal(line).catch(() => undefined));
    const refusals = (await Promise.all(asking)).filter((refusal) => refusal !== undefined);
    if (refusals.length === 0) return {};

    const reason = refusals.map(({ reason }) => reason).join('; ');
    const isFinal = refusals.some(({ list }) => list === 'blacklist');
    if (
      !isFinal &&
      (await this.#isYes(callSafely('approve', approve, { command, cwd, reason }), signal))
    ) {
      return { isApproved: true };
    }
    return moves ? { refusal: reason } : {};
  }

  /**
   * Widens the confinement by the request's `access`, if the user agrees. It has neither result where there
   * is nothing to ask: all of it is allowed already, or the policy will refuse the command.
   * @param {import('./started-command.js').CommandRequest} request
   * @param {string} cwd Where it would run.
   * @param {import('./define.js').Context['askForAccess']} askClient Used if there is no `approveAccess`.
   * @param {AbortSignal} signal
   * @returns {Promise<{ granted?: import('../../index.js').Access, refusal?: string }>}
   */
  async askForAccess({ command, access: asked = {} }, cwd, askClient, signal) {
    const { approve, approveAccess = askClient, options } = this.#settings;
    try {
      const missing = this.#session.missingAccess(asked, cwd);
      const access = withoutEmptyLists(missing);
      const against = options.policy && (await this.#session.findRefusal(command));
      if (!access || (against && (!approve || against.list === 'blacklist'))) return {};
      if (!approveAccess) return { refusal: nobodyToAskNote(access) };
      // It gets a copy, so that what it does to the lists changes nothing that is granted.
      const question = { command, cwd, access: structuredClone(access) };
      if (!(await this.#isYes(callSafely('approveAccess', approveAccess, question), signal))) {
        return { refusal: `The user did not allow ${wordAccess(access)}. Do without it.` };
      }
      await this.#session.allow(missing);
      return { granted: access };
    } catch (error) {
      return { refusal: `Reason: ${/** @type {Error} */ (error).message}` };
    }
  }

  /**
   * @param {InstanceType<typeof import('./started-command.js').StartedCommand>} job
   * @param {string} input
   * @param {AbortSignal} signal
   * @returns {Promise<{ refusal?: string }>}
   */
  async askToType({ request, cwd }, input, signal) {
    const { approve, options } = this.#settings;
    if (!options.policy) return {};
    const question = { command: request.command, cwd, reason: UNJUDGED_INPUT, input };
    if (await this.#isYes(callSafely('approve', approve, question), signal)) return {};
    return { refusal: `${UNJUDGED_INPUT}, and the input was not approved` };
  }

  /**
   * The user is not waited for once the call is cancelled or the session closed.
   * @param {Promise<unknown>} asking
   * @param {AbortSignal} signal
   */
  async #isYes(asking, signal) {
    const givenUp = anyOf([signal, this.#session.closing, this.#settings.options.signal]);
    const answer = await untilAborted(asking, givenUp.signal);
    givenUp.stopListening();
    return answer === true;
  }
}

module.exports = { Permissions };
