'use strict';

// Starts the model's commands in one session, if they are permitted, and tells `onResult` of each.

const os = require('node:os');
const path = require('node:path');
const { callSafely } = require('../core/callbacks.js');
const { EngineSession } = require('../core/engine-session.js');
const { notStarted, toResult } = require('../core/result.js');
const { grantNotes, suggestAccess } = require('./access.js');
const { Permissions } = require('./permissions.js');
const { replyToRefusal } = require('./reply.js');
const { StartedCommand } = require('./started-command.js');

/** @typedef {import('./started-command.js').CommandRequest} CommandRequest */
/** @typedef {import('./reply.js').Refusal} Refusal */

/**
 * @param {CommandRequest} request
 * @returns {Partial<import('../core/wire.js').Mode>}
 */
const modeOf = ({ isOneShot, isBackground, hasTerminal, splitsStreams }) => ({
  ...(!isOneShot && { until: 'leftoversEnded' }),
  output: 'readable',
  // Watchers, such as esbuild's and Tailwind's, quit when their stdin ends.
  stdin: hasTerminal || isBackground ? 'open' : 'closed',
  streams: splitsStreams ? 'separate' : 'merged',
  state: isOneShot || isBackground ? 'dropped' : 'carried',
});

class Runner {
  #settings;
  #masks;
  #session;
  #permissions;
  /** The session's directory, as the model last heard of it. */
  #toldCwd;
  /** Whether any command so far could change the session's state. */
  #carriesState = false;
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
    this.#session = new EngineSession(settings.options, logs);
    this.#permissions = new Permissions(settings, this.#session);
    this.#toldCwd = this.cwd;
  }

  get cwd() {
    return this.#session.cwd;
  }

  /** The note on a change of the session's directory, given once. If that is gone, the session moves. */
  takeDirectoryNote() {
    const gone = this.#carriesState ? this.#session.leaveMissingDirectory() : null;
    const { cwd } = this;
    const change = cwd === this.#toldCwd ? undefined : `The directory is now ${this.redact(cwd)}`;
    this.#toldCwd = cwd;
    return gone?.text ?? change;
  }

  /** @param {string} text For the model. */
  redact(text) {
    const redacted = this.#session.redact(text);
    if (redacted !== text) this.#masks.noteMaskShown();
    return redacted;
  }

  /**
   * @param {number} id
   * @param {CommandRequest} request
   * @param {AbortSignal} signal Stops the command.
   * @returns {Promise<InstanceType<typeof StartedCommand> | Refusal>}
   */
  async start(id, request, signal) {
    const problem = this.#masks.findProblem('command', request.command);
    if (problem) return { kind: 'invalid', reason: problem };
    const askedCwd = this.#directoryOf(request.options);
    const { refusal, isApproved } = await this.#permissions.askToRun(request, askedCwd, signal);
    if (refusal) return { kind: 'refused', reason: refusal };

    const options = Object.entries(request.options ?? {}).filter(
      ([, value]) => value !== undefined,
    );
    /** @type {import('../core/options.js').Call} */
    const call = {
      command: request.command,
      timeout: request.timeout,
      ...Object.fromEntries(options),
      ...(request.hasTerminal && { env: this.#settings.envWithPrompts }),
      // Another call may have changed the directory while the user was thinking.
      ...(isApproved && { policy: undefined, cwd: askedCwd === this.cwd ? undefined : askedCwd }),
    };
    this.#carriesState ||= !request.isOneShot;
    let job;
    try {
      job = this.#session.start(call, modeOf(request), [signal]);
    } catch (error) {
      // The options were checked long ago, so the command is too long or there can be no terminal.
      return { kind: 'invalid', reason: /** @type {Error} */ (error).message };
    }
    const facts = { id, request, cwd: this.#directoryOf(call) };
    const startedAt = performance.now();
    const command = new StartedCommand(job, facts, (result) =>
      this.#record(facts, performance.now() - startedAt, result),
    );
    this.#pending.add(command.ended);
    command.ended.then(() => this.#pending.delete(command.ended));
    return command;
  }

  /**
   * The reply to a command that is not to start. `onResult` hears of it too.
   * @param {number} id
   * @param {CommandRequest} request
   * @param {Refusal} refusal
   */
  refuse(id, request, refusal) {
    const { error, ...result } = toResult(notStarted(refusal.reason));
    const cause =
      refusal.kind === 'refused' ? { refusedByPolicy: /** @type {const} */ (true) } : { error };
    this.#record({ id, request, cwd: this.#directoryOf(request.options) }, 0, {
      ...result,
      ...cause,
    });
    return replyToRefusal(refusal);
  }

  /**
   * @param {CommandRequest} request
   * @param {import('./define.js').Context['askForAccess']} askClient
   * @param {AbortSignal} signal
   * @returns {Promise<{ notes: string[], refusal?: Refusal }>} The notes tell what was granted.
   */
  async seekAccess(request, askClient, signal) {
    const cwd = this.#directoryOf(request.options);
    const { granted, refusal } = await this.#permissions.askForAccess(
      request,
      cwd,
      askClient,
      signal,
    );
    if (refusal)
      return { notes: [], refusal: { kind: 'accessRefused', reason: this.redact(refusal) } };
    return { notes: granted ? grantNotes(granted).map((note) => this.redact(note)) : [] };
  }

  /** @param {import('./notes.js').News} news */
  suggestAccess(news) {
    return suggestAccess(news, this.#session);
  }

  /**
   * Why `input` may not be typed into the job, if it may not.
   * @param {InstanceType<typeof StartedCommand>} job
   * @param {string} input
   * @param {AbortSignal} signal
   * @returns {Promise<Refusal | undefined>}
   */
  async findInputRefusal(job, input, signal) {
    const problem = job.request.hasTerminal
      ? this.#masks.findProblem('input', input)
      : `job ${job.id} has no terminal, and takes only Ctrl-C. To type into a command, send it with "tty"`;
    if (problem) return { kind: 'invalid', reason: problem };
    const { refusal } = await this.#permissions.askToType(job, input, signal);
    return refusal ? { kind: 'refused', reason: refusal } : undefined;
  }

  async close() {
    await this.#session.close();
    await Promise.all(this.#pending);
  }

  /** @param {CommandRequest['options']} options A command's own. */
  #directoryOf({ cwd } = {}) {
    return cwd === undefined ? this.cwd : path.resolve(this.cwd, cwd);
  }

  /**
   * @param {{ id: number, request: CommandRequest, cwd: string }} facts
   * @param {number} duration
   * @param {import('../../index.js').Result} result
   */
  #record({ id, request, cwd }, duration, result) {
    const { onResult } = this.#settings;
    if (!onResult) return;
    const command = this.#session.redact(request.command);
    const durationMs = Math.round(duration);
    // Not awaited: it may itself be waiting for `close()`.
    callSafely('onResult', onResult, { id, command, cwd, durationMs, result });
  }
}

module.exports = { Runner };
