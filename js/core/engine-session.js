'use strict';

// A session in the addon. It keeps hold of its jobs, and of all that they leave, until it is closed.

const { EngineJob } = require('./engine.js');
const { loadHost, stayAliveFor } = require('./host.js');
const { toJson } = require('./binding.js');
const { findRefusal } = require('./policy.js');
const { hostEnvironment } = require('./request.js');
const { anyOf, unawaitedAfter } = require('./abort.js');
const { assertPatternsCompile } = require('./text.js');

/** @typedef {import('./options.js').Call} Call */
/** @typedef {Omit<Call, 'command'>} CallOptions */

/** How many sessions have logs to remove. They share one listener on the process. */
let sessionsWithLogs = 0;

/** Most calls have none, and making one is slow. */
const NO_SIGNAL = { signal: undefined, stopListening() {} };

/** In bytes, so that it fits in the error of each call if `init` fails. */
const INIT_OUTPUT = 800;

const removeAllLogs = () => loadHost().closeSessions();

class EngineSession {
  /** @type {import('./addon.js').SessionHandle | undefined} */
  #handle;
  #request;
  #defaults;
  /** @type {string | undefined} Until it is started. */
  #init;
  /** @type {Set<InstanceType<typeof EngineJob>>} */
  #jobs = new Set();
  #closing = new AbortController();
  /** @type {Promise<void> | undefined} */
  #closed;
  /** @type {Promise<unknown> | undefined} Awaited before closing, as one may take a port. */
  #widenings;

  /**
   * Throws for a mistake in the options.
   * @param {CallOptions & { init?: string }} options Each call's defaults.
   * @param {Partial<import('./wire.js').SessionRequest>} [setUp]
   */
  constructor({ cwd, env, redact, init, ...defaults }, setUp) {
    assertPatternsCompile(redact);
    this.#defaults = defaults;
    const { confine, logDir, shell } = defaults;
    const whitelist = defaults.policy?.shell_whitelist ?? undefined;
    this.#request = {
      ...setUp,
      cwd,
      env,
      redact,
      confine,
      logDir,
      shell,
      whitelist,
      hostEnv: hostEnvironment(),
    };
    try {
      this.#open();
    } catch {
      // Each call tries again, and reports the error in its result.
    }
    this.#init = init;
    if (this.#handle) this.#startInit();
  }

  get cwd() {
    return this.#handle?.cwd() ?? this.#request.cwd ?? '.';
  }

  /**
   * If its directory is gone, it moves, and the next call is not refused. The caller must be told.
   * @returns {import('./wire.js').Notice | null}
   */
  leaveMissingDirectory() {
    return JSON.parse(this.#handle?.leaveMissingDirectory() ?? 'null');
  }

  /** Fires when `close()` is called. */
  get closing() {
    return this.#closing.signal;
  }

  /**
   * Throws for a mistake in the call. In a closed session, the job has ended with an error.
   * @param {Call} call It lies over the session's defaults.
   * @param {Partial<import('./wire.js').Mode>} [mode]
   * @param {(AbortSignal | null | undefined)[]} [signals] More that stop it.
   */
  start(call, mode, signals = []) {
    const { onOutput, ...whole } = { ...this.#defaults, ...call };
    const given = [this.#defaults.signal, call.signal, ...signals];
    const { signal, stopListening } = given.some(Boolean) ? anyOf(given) : NO_SIGNAL;
    const untilClosed = unawaitedAfter(this.closing, onOutput);
    let job;
    try {
      job = new EngineJob({ ...whole, signal, onOutput: untilClosed }, mode, () => this.#open());
    } catch (error) {
      stopListening();
      throw error;
    }
    this.#keep(job, stopListening);
    return job;
  }

  /**
   * Masks in `text` all that would be masked in a command's output. It works after `close()` too.
   * @param {string} text
   */
  redact(text) {
    // Without the addon there are no rules, and so nothing that is safe to show.
    return this.#handle?.redact(text) ?? '';
  }

  /**
   * As `findRefusal`, with the session's policy, shell and secrets.
   * @param {Call['command']} command
   */
  async findRefusal(command) {
    const { policy, shell } = this.#defaults;
    return findRefusal({ command, policy, shell }, this.#open());
  }

  /**
   * The part of `asked` that is not allowed yet, with its paths resolved. Throws if it cannot be granted.
   * @param {import('../../index.js').Access} asked
   * @param {string} [directory] Where relative paths start.
   * @returns {import('./wire.js').Access}
   */
  missingAccess(asked, directory = this.cwd) {
    const handle = this.#open();
    try {
      return JSON.parse(handle.missingAccess(toJson(asked), directory));
    } catch (error) {
      throw new Error(this.redact(/** @type {Error} */ (error).message));
    }
  }

  /** @param {import('./wire.js').Access} granted What `missingAccess` returned. */
  async allow(granted) {
    const handle = this.#open();
    if (Object.values(granted).every((list) => list.length === 0)) return;
    /** @type {Promise<string | null>} */
    const done = new Promise((resolve) => handle.allow(toJson(granted), resolve));
    this.#widenings = Promise.allSettled([this.#widenings, done]);
    const failure = await done;
    if (failure) throw new Error(this.redact(failure));
  }

  /** Calling it again does nothing more. */
  close() {
    this.#closed ??= this.#cleanUp();
    return this.#closed;
  }

  #open() {
    if (this.closing.aborted) throw new Error('the session is closed');
    if (this.#handle) return this.#handle;
    this.#handle = loadHost().openSession(toJson(this.#request));
    if (this.#request.removesAllLogs && sessionsWithLogs++ === 0) process.on('exit', removeAllLogs);
    this.#startInit();
    return this.#handle;
  }

  /** The engine holds later calls until it has ended, and fails them if it failed. */
  #startInit() {
    const command = this.#init;
    this.#init = undefined;
    if (!command) return;
    // It is the caller's own text, so no policy judges it. Nor is its output any call's.
    const unlike = { policy: undefined, onOutput: undefined, input: undefined, tty: undefined };
    this.start(
      { ...unlike, command, intent: 'init', maxOutput: INIT_OUTPUT },
      { state: 'init', until: 'shellExited', streams: 'merged' },
    );
  }

  /**
   * @param {InstanceType<typeof EngineJob>} job
   * @param {() => void} onResult
   */
  #keep(job, onResult) {
    this.#jobs.add(job);
    job.gone.then(() => this.#jobs.delete(job));
    if (!job.running) onResult();
    else job.watch(() => job.running || onResult());
  }

  async #cleanUp() {
    this.#closing.abort();
    for (const job of this.#jobs) job.stop();
    await stayAliveFor(Promise.all(Array.from(this.#jobs, (job) => job.gone)));
    const handle = this.#handle;
    if (!handle) return;
    await this.#widenings;
    if (this.#request.confine) await new Promise((ended) => handle.endConfinement(ended));
    handle.close();
    if (this.#request.removesAllLogs && --sessionsWithLogs === 0)
      process.off('exit', removeAllLogs);
  }
}

module.exports = { EngineSession };
