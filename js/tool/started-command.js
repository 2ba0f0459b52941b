'use strict';

// One of the model's commands, from its start to its end. It is a job if it outlasts its call.

const { anyOf, untilAborted } = require('../core/abort.js');
const { warnOf } = require('../core/callbacks.js');
const { writeTo } = require('../core/job.js');
const { takeReading, waitForNews } = require('../core/reading.js');
const { notStarted, toResult } = require('../core/result.js');
const { endOf } = require('./outcome.js');

/**
 * A command as an adapter asks for it.
 * @typedef {object} CommandRequest
 * @property {string} command
 * @property {number} timeout
 * @property {import('../core/engine-session.js').CallOptions} [options] For this call alone.
 * @property {import('../../index.js').Access} [access] What it needs beyond its confinement.
 * @property {boolean} [isBackground]
 * @property {boolean} [hasTerminal]
 * @property {boolean} [splitsStreams]
 * @property {boolean} [isOneShot] It runs as `sandboxExec` would: it is never a job, and carries no state over.
 * @property {(error: unknown) => void} [onFault] Gets what `onOutput` threw, in place of a warning.
 */

/**
 * The milliseconds that a command gets after the news that was waited for. A line of output is often
 * followed by more or by the end, and a shell's exit by that of its last child.
 */
const SETTLING = { afterOutput: 100, afterShell: 40 };

/** In milliseconds: the pause for the next prompt, and the time for all lines however short the `wait`. */
const TYPING = { longestPause: 1000, leastTime: 2000 };

class StartedCommand {
  /** @type {import('../core/result.js').Report | undefined} There once it has ended. */
  report;
  /** Its line, redacted and short. There once it is a job. */
  title = '';
  /** Whether the model has been told of its end. */
  isEndTold = false;
  /** Whether the model has been told that it runs on after its shell's exit. */
  hasOutlivedShell = false;

  #job;
  #waitingCalls = 0;
  /** @type {Set<string>} */
  #kindsTold = new Set();
  #areLogsTaken = false;
  /** Whether the model has been told of a failure in what is now unread. */
  #isFailureTold = false;

  /**
   * @param {InstanceType<typeof import('../core/engine.js').EngineJob>} job
   * @param {{ id: number, request: CommandRequest, cwd: string }} facts
   * @param {(result: import('../../index.js').Result) => void} onEnd Comes before `ended`.
   */
  constructor(job, { id, request, cwd }, onEnd) {
    this.#job = job;
    this.id = id;
    this.request = request;
    this.cwd = cwd;
    this.ended = this.#awaitReport(onEnd);
  }

  get isRunning() {
    return this.#job.running;
  }

  get isShellDone() {
    return this.#job.isShellDone;
  }

  /** Whether no call is waiting for it, which would tell of its end itself. */
  get isUnwatched() {
    return this.#waitingCalls === 0;
  }

  /**
   * Counts as watched until `work` settles.
   * @template T
   * @param {() => Promise<T>} work
   */
  watchDuring(work) {
    this.#waitingCalls++;
    return work().finally(() => this.#waitingCalls--);
  }

  /** For one that has ended: what has not been read, which stays unread. */
  get unread() {
    return this.#job.lastReading;
  }

  /**
   * What the engine has had to say of it. The report repeats some that a reading has told.
   * @param {import('../core/result.js').FullReading} news
   */
  takeNotices({ notices = [] }) {
    for (const { kind } of notices) this.#kindsTold.add(kind);
    const last = this.report?.notices.filter(({ kind }) => !this.#kindsTold.has(kind)) ?? [];
    for (const { kind } of last) this.#kindsTold.add(kind);
    return [...notices, ...last];
  }

  /**
   * A line of its unread output that reports a failure. It is given once, until the output is read.
   * @returns {Promise<string | undefined>}
   */
  async takeUnreadFailure() {
    if (this.#isFailureTold) return undefined;
    const line = (await this.#job.ask((handle, id) => handle.findFailure(id)))?.value;
    // Another call may have told of it meanwhile.
    if (!line || this.#isFailureTold) return undefined;
    this.#isFailureTold = true;
    return line;
  }

  /** For one that has ended: its streams that were summarized. They are given once. */
  takeLogs() {
    if (this.#areLogsTaken) return [];
    this.#areLogsTaken = true;
    return Object.values(this.report?.result.truncated ?? {});
  }

  /**
   * How it stands as a job.
   * @param {import('../../index.js').Reading} [reading] The latest, if it may still be running.
   * @returns {Extract<import('./outcome.js').Outcome, { kind: 'running' | 'jobEnded' }>}
   */
  outcome(reading) {
    const { id, hasOutlivedShell } = this;
    if (reading?.running) {
      const shell = hasOutlivedShell ? endOf(reading) : undefined;
      return { kind: 'running', id, isWaitingForInput: reading.waitingForInput ?? false, shell };
    }
    const { result, notices } = /** @type {import('../core/result.js').Report} */ (this.report);
    return { kind: 'jobEnded', id, end: endOf(result, notices), hasOutlivedShell };
  }

  /** For a reply that tells of its shell's end: its state becomes the session's. Returns the notes. */
  carryOver() {
    return this.#job.carryOver().map(({ text }) => text);
  }

  /** What Ctrl-C does at a terminal, for a command that has none. */
  interrupt() {
    this.#job.signal('SIGINT');
  }

  async stop() {
    this.#job.stop();
    await this.ended;
  }

  /**
   * @param {Omit<import('../core/reading.js').Wait, 'hasTerminal'>} terms
   * @returns {Promise<boolean>} Whether `until` appeared.
   */
  async wait(terms) {
    const { wait, signal } = terms;
    const { hasTerminal } = this.request;
    const hasAppeared = await waitForNews(this.#job, { ...terms, hasTerminal });
    if (wait === 0) return hasAppeared;
    if (!this.isShellDone) {
      await waitForNews(this.#job, { wait: SETTLING.afterOutput, endsWithShell: true, signal });
    }
    if (this.isShellDone) await waitForNews(this.#job, { wait: SETTLING.afterShell, signal });
    return hasAppeared;
  }

  /**
   * Takes what is new. If that is the last of it, `report` is there by then.
   * @returns {Promise<import('./notes.js').News>}
   */
  async read() {
    // Asked first, so that the reading has the shell's exit code if this is true.
    const { isShellDone } = this;
    const reading = await takeReading(this.#job);
    this.#isFailureTold = false;
    if (reading.running) {
      this.hasOutlivedShell = isShellDone;
      return reading;
    }
    const { leftovers } = (await this.ended).result;
    // What any other command leaves running is a job.
    return this.request.isOneShot ? { ...reading, leftovers } : reading;
  }

  /**
   * Types a line at a time, as a person would: many prompts throw away what was typed ahead.
   * @param {string} keys
   * @param {{ wait: number, signal: AbortSignal }} terms
   * @returns {Promise<string | undefined>} Why they were refused, if they were.
   */
  async type(keys, { wait, signal }) {
    const deadline = performance.now() + Math.max(wait, TYPING.leastTime);
    // Enter sends a carriage return, and menus listen for nothing else.
    let rest = keys.replace(/\r?\n/g, '\r');
    while (rest !== '' && !signal.aborted) {
      const lineLength = rest.indexOf('\r') + 1;
      const isInAHurry = performance.now() > deadline;
      const piece = lineLength === 0 || isInAHurry ? rest : rest.slice(0, lineLength);
      const failure = await this.#write(piece, signal);
      if (failure) return failure;
      rest = rest.slice(piece.length);
      if (rest === '') break;
      await waitForNews(this.#job, { wait: TYPING.longestPause, hasTerminal: true, signal });
    }
    return undefined;
  }

  /**
   * A program that does not read lets its terminal fill up. The keys then wait there without us.
   * @param {string} keys
   * @param {AbortSignal} signal
   */
  async #write(keys, signal) {
    const patience = anyOf([signal, AbortSignal.timeout(TYPING.longestPause)]);
    const written = writeTo(this.#job, Buffer.from(keys)).catch((error) => error.message);
    const failure = await untilAborted(written, patience.signal);
    patience.stopListening();
    return /** @type {string | undefined} */ (failure);
  }

  /** @param {ConstructorParameters<typeof StartedCommand>[2]} onEnd */
  async #awaitReport(onEnd) {
    const report = await this.#job.report().catch((error) => {
      if (this.request.onFault) this.request.onFault(error);
      else warnOf('onOutput', error);
      return notStarted('the host failed while it took the output, and stopped the command');
    });
    onEnd(toResult(report));
    this.report = report;
    return report;
  }
}

module.exports = { StartedCommand };
