'use strict';

// Starts the model's commands in one session, if the mask guard, the policy and the user let it.

const os = require('node:os');
const path = require('node:path');
const { EngineSession } = require('../core/engine-session.js');
const { notStarted, toResult } = require('../core/result.js');
const { anyOf, untilAborted } = require('../core/abort.js');
const { isEmpty, nobodyToAskNote, shorten, suggestAccess, wordAccess } = require('./access.js');
const { callSafely } = require('../core/callbacks.js');
const { Command } = require('./command.js');
const { invalid } = require('./reply.js');

/** @typedef {import('./command.js').Order} Order */
/** @typedef {import('./reply.js').Reply} Reply */

const UNJUDGED_INPUT = 'a policy cannot judge what is typed into a program';

class Runner {
  #settings;
  #masks;
  #session;
  /** The session's directory, as the model last heard of it. */
  #toldCwd;
  /** Whether any command so far could change the session's state. */
  #carriesState = false;
  #closing = new AbortController();
  /** @type {Set<Promise<unknown>>} The ends that `onResult` is still to hear of. */
  #pending = new Set();

  /**
   * @param {import('./settings.js').Settings} settings
   * @param {InstanceType<typeof import('./mask-guard.js').MaskGuard>} masks
   */
  constructor(settings, masks) {
    this.#settings = settings;
    this.#masks = masks;
    const logs = { privateLogsIn: path.resolve(os.tmpdir()), removesAllLogs: true };
    this.#session = new EngineSession(settings.call, logs);
    this.#toldCwd = this.cwd;
  }

  get cwd() {
    return this.#session.cwd;
  }

  /** If commands share a directory and it is gone, the session moves. Returns the note that says so. */
  leaveMissingDirectory() {
    return this.#carriesState ? this.#session.leaveMissingDirectory()?.text : undefined;
  }

  /** The session's directory for the model, if it has changed. Each change is given once. */
  takeNewDirectory() {
    const { cwd } = this;
    if (cwd === this.#toldCwd) return undefined;
    this.#toldCwd = cwd;
    return this.redact(cwd);
  }

  /** @param {string} text For the model. */
  redact(text) {
    const redacted = this.#session.redact(text);
    if (redacted !== text) this.#masks.arm();
    return redacted;
  }

  /**
   * @param {number} id
   * @param {Order} order
   * @param {AbortSignal} signal Stops the command.
   * @returns {Promise<InstanceType<typeof Command> | Reply>} A reply if the engine never got it.
   */
  async start(id, order, signal) {
    const { command: line, timeout, isOneShot = false, hasTerminal = false } = order;
    const objection = this.#masks.objection('command', line);
    if (objection) return this.turnAway(id, order, objection);

    const verdict = await this.#judge(order, signal);
    if (verdict.refusal) return this.#refuse(id, order, verdict.refusal);

    const options = Object.entries(order.options ?? {}).filter(([, value]) => value !== undefined);
    /** @type {import('../core/options.js').Call} */
    const call = {
      command: line,
      timeout,
      ...Object.fromEntries(options),
      ...(hasTerminal && this.#settings.terminal),
      ...verdict.options,
    };
    /** @type {Partial<import('../core/wire.js').Mode>} */
    const mode = {
      ...(!isOneShot && { until: 'leftoversEnded' }),
      output: 'readable',
      // Watchers, such as esbuild's and Tailwind's, quit when their stdin ends.
      stdin: hasTerminal || order.isBackground ? 'open' : 'closed',
      streams: order.splitsStreams ? 'separate' : 'merged',
      state: isOneShot || order.isBackground ? 'dropped' : 'carried',
    };
    this.#carriesState ||= !isOneShot;
    let job;
    try {
      job = this.#session.start(call, mode, [signal]);
    } catch (error) {
      // The options were checked long ago, so the command is too long or there can be no terminal.
      return this.turnAway(id, order, /** @type {Error} */ (error).message);
    }
    const facts = { id, order, cwd: this.#directoryOf(call.cwd) };
    const startedAt = performance.now();
    const command = new Command(job, facts, (result) =>
      this.#tell(facts, performance.now() - startedAt, result),
    );
    this.#pending.add(command.ended);
    command.ended.then(() => this.#pending.delete(command.ended));
    return command;
  }

  /**
   * The reply to a command that is not to start. `onResult` hears of it too.
   * @param {number} id
   * @param {Order} order
   * @param {string} problem
   */
  turnAway(id, order, problem) {
    this.#tell({ id, order, cwd: this.cwd }, 0, toResult(notStarted(problem)));
    return invalid(problem);
  }

  /**
   * Widens the confinement by the order's `access`, if the user agrees. It has neither result where there
   * is nothing to ask: all of it is allowed already, or the policy will refuse the command.
   * @param {Order} order
   * @param {import('./define.js').Context['askForAccess']} askClient Used if there is no `approveAccess`.
   * @param {AbortSignal} signal
   * @returns {Promise<{ granted?: import('../core/wire.js').Access, refusal?: string }>}
   */
  async seekAccess({ command, options, access = {} }, askClient, signal) {
    const { approve, approveAccess = askClient, call } = this.#settings;
    const cwd = this.#directoryOf(options?.cwd);
    try {
      const missing = this.#session.missingAccess(access, cwd);
      const against = call.policy && (await this.#session.findRefusal(command));
      if (isEmpty(missing) || (against && (!approve || against.list === 'blacklist'))) return {};
      if (!approveAccess) return { refusal: nobodyToAskNote(missing) };
      const request = { command, cwd, access: shorten(missing) };
      if (!(await this.#isYes(callSafely('approveAccess', approveAccess, request), signal))) {
        return { refusal: `The user did not allow ${wordAccess(missing)}. Do without it.` };
      }
      await this.#session.allow(missing);
      return { granted: missing };
    } catch (error) {
      return { refusal: `Reason: ${/** @type {Error} */ (error).message}` };
    }
  }

  /**
   * @param {number} id
   * @param {Order} order
   * @param {string} refusal
   * @returns {Promise<Reply>}
   */
  async refuseAccess(id, order, refusal) {
    const note = this.redact(refusal);
    await this.turnAway(id, order, note);
    return { outcome: { kind: 'accessRefused' }, notes: [note] };
  }

  /** @param {import('./notes.js').News} news */
  suggestAccess(news) {
    return suggestAccess(news, this.#session);
  }

  /**
   * Why `input` may not be typed into the job, if it may not.
   * @param {InstanceType<typeof Command>} job
   * @param {string} input
   * @param {AbortSignal} signal
   * @returns {Promise<Reply | undefined>}
   */
  async refuseInput({ id, order, cwd }, input, signal) {
    if (!order.hasTerminal) {
      return invalid(
        `job ${id} has no terminal, and takes only Ctrl-C. To type into a command, send it with "tty"`,
      );
    }
    const objection = this.#masks.objection('input', input);
    if (objection) return invalid(objection);
    if (!this.#settings.call.policy) return undefined;
    const request = { command: order.command, cwd, reason: UNJUDGED_INPUT, input };
    if (await this.#isApproved(request, signal)) return undefined;
    const reason = `Reason: ${UNJUDGED_INPUT}, and the input was not approved`;
    return { outcome: { kind: 'refused' }, notes: [reason] };
  }

  async close() {
    this.#closing.abort();
    await this.#session.close();
    await Promise.all(this.#pending);
  }

  /** @param {string} [cwd] A call's own. */
  #directoryOf(cwd) {
    return cwd === undefined ? this.cwd : path.resolve(this.cwd, cwd);
  }

  /**
   * Asks the policy, and then the user about a command that only the whitelist stands against. A `cwd`
   * of the model's counts as a `cd`, or it would run the listed commands where no `cd` may go.
   * @param {Order} order
   * @param {AbortSignal} signal
   * @returns {Promise<{ refusal?: string, options?: Order['options'] }>} The options let it run.
   */
  async #judge({ command, options, isOneShot }, signal) {
    const { approve, call } = this.#settings;
    const cwd = this.#directoryOf(options?.cwd);
    const moves = !isOneShot && cwd !== this.cwd;
    // The engine judges the command as it starts it.
    if (!call.policy || !(approve || moves)) return {};

    const lines = moves ? [command, ['cd', String(options?.cwd)]] : [command];
    // With no verdict, the start itself will fail and say why.
    const asking = lines.map((line) => this.#session.findRefusal(line).catch(() => undefined));
    const refusals = (await Promise.all(asking)).filter((refusal) => refusal !== undefined);
    if (refusals.length === 0) return {};

    const reason = refusals.map(({ reason }) => reason).join('; ');
    const isFinal = refusals.some(({ list }) => list === 'blacklist');
    if (!isFinal && (await this.#isApproved({ command, cwd, reason }, signal))) {
      // Another call may have changed the directory while the user was thinking.
      return { options: { policy: undefined, cwd: cwd === this.cwd ? undefined : cwd } };
    }
    return moves ? { refusal: reason } : {};
  }

  /**
   * @param {number} id
   * @param {Order} order
   * @param {string} reason
   * @returns {Reply}
   */
  #refuse(id, order, reason) {
    const { error: _, ...result } = toResult(notStarted(reason));
    const cwd = this.#directoryOf(order.options?.cwd);
    this.#tell({ id, order, cwd }, 0, { ...result, refusedByPolicy: true });
    return { outcome: { kind: 'refused' }, notes: [`Reason: ${reason}`] };
  }

  /**
   * @param {import('../../tool.js').ApprovalRequest} request
   * @param {AbortSignal} signal
   */
  async #isApproved(request, signal) {
    const { approve } = this.#settings;
    return approve !== undefined && this.#isYes(callSafely('approve', approve, request), signal);
  }

  /**
   * @param {Promise<unknown>} asking
   * @param {AbortSignal} signal
   */
  async #isYes(asking, signal) {
    const givenUp = anyOf([signal, this.#closing.signal, this.#settings.call.signal]);
    const answer = await untilAborted(asking, givenUp.signal);
    givenUp.stopListening();
    return answer === true;
  }

  /**
   * @param {{ id: number, order: Order, cwd: string }} facts
   * @param {number} duration
   * @param {import('../../index.js').Result} result
   */
  #tell({ id, order, cwd }, duration, result) {
    const { onResult } = this.#settings;
    if (!onResult) return;
    const command = this.#session.redact(order.command);
    // Not awaited: it may itself be waiting for `close()`.
    callSafely('onResult', onResult, {
      id,
      command,
      cwd,
      durationMs: Math.round(duration),
      result,
    });
  }
}

module.exports = { Runner };
