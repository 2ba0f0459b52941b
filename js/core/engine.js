'use strict';

// A job in the addon, as promises. Every entry point is built on it. Nothing here keeps the host alive.

const { onAbort } = require('./abort.js');
const { callAddon, withProperClass } = require('./binding.js');
const { loadHost } = require('./host.js');
const { loadAddon } = require('./loader.js');
const { encodeRequest } = require('./request.js');
const { notStarted, toReport } = require('./result.js');

/** @typedef {import('./addon.js').JobHandle} JobHandle */
/** @typedef {import('./result.js').Report} Report */
/** @typedef {{ stdout: string, stderr: string }} Text */

/**
 * @template T
 * @returns {{ promise: Promise<T>, resolve: (value: T) => void }}
 */
function deferred() {
  /** @type {(value: T) => void} */
  let resolve = () => {};
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

class EngineJob {
  /** Whether its result is still to come. */
  running = true;
  /** Whether its shell has exited and that shell's output has come, or it has ended. */
  isShellDone = false;
  /** @type {import('./result.js').FullReading | undefined} What was unread at its end. */
  lastReading;

  /** @type {JobHandle | undefined} */
  #handle;
  /** @type {import('../../index.js').Options['onOutput']} */
  #onOutput;
  /** @type {import('../../index.js').AllowedHosts['ask']} */
  #askAboutHost;
  /** @type {{ error: unknown } | undefined} Boxed, since even `undefined` can be thrown. */
  #thrown;
  /** @type {(() => void) | undefined} */
  #stopListening;
  /** @type {Map<number, (answer: { value: any, text: Text } | undefined) => void>} */
  #questions = new Map();
  #lastId = 0;
  /** @type {Set<() => void>} */
  #watchers = new Set();
  /** @type {ReturnType<typeof deferred<Report | undefined>>} */
  #ended = deferred();
  /** @type {ReturnType<typeof deferred<void>>} */
  #gone = deferred();

  /**
   * Throws for a mistake in the call. If the addon cannot be had, the job has ended with an error.
   * @param {import('./options.js').Call} call
   * @param {Partial<import('./wire.js').Mode>} [mode]
   * @param {() => import('./addon.js').Starter} [findStarter]
   */
  constructor({ input, ...call }, mode, findStarter = loadHost) {
    let starter;
    try {
      starter = findStarter();
    } catch (error) {
      this.#end(notStarted(/** @type {Error} */ (error).message), false);
      return;
    }
    const request = encodeRequest(call, mode);
    const { signal, onOutput, confine } = call;
    this.#onOutput = onOutput;
    this.#askAboutHost = /** @type {import('../../index.js').AllowedHosts} */ (
      confine?.network
    )?.ask;
    this.#handle = callAddon(() =>
      starter.start(request, input, (...event) => this.#hear(...event)),
    );
    this.#stopListening = signal && onAbort(signal, () => this.stop());
  }

  /** Rejects with what `onOutput` threw, or for a mistake that the addon found. */
  async report() {
    const report = await this.#ended.promise;
    if (!report || this.#thrown) throw this.#thrown?.error;
    return report;
  }

  /** Resolves when it has ended, and all that it released has too. */
  get gone() {
    return this.#gone.promise;
  }

  stop() {
    this.#handle?.stop();
  }

  /**
   * Signals the processes that Ctrl-C would reach. On Windows it stops the job.
   * @param {NodeJS.Signals} name
   */
  signal(name) {
    this.#handle?.signal(require('node:os').constants.signals[name]);
  }

  closeInput() {
    this.#handle?.closeInput();
  }

  /**
   * Gives its session what its shell changed, and tells what did not carry over. Call it for the reply
   * that tells of the shell's end. Before that end, and a second time, it does nothing.
   * @returns {import('./wire.js').Notice[]}
   */
  carryOver() {
    return this.isShellDone ? JSON.parse(this.#handle?.carryOver() ?? '[]') : [];
  }

  /**
   * Resolves with the addon's answer, or with nothing if the job ends first.
   * @param {(handle: JobHandle, id: number) => void} send
   * @returns {Promise<{ value: any, text: Text } | undefined>}
   */
  ask(send) {
    return new Promise((resolve) => {
      if (!this.running || !this.#handle) return resolve(undefined);
      this.#lastId = (this.#lastId + 1) % 2 ** 32;
      this.#questions.set(this.#lastId, resolve);
      send(this.#handle, this.#lastId);
    });
  }

  /**
   * @param {() => void} watcher Called when `isShellDone` or `running` changes.
   * @returns {() => void} Stops watching.
   */
  watch(watcher) {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** @type {import('./addon.js').OnEvent} */
  #hear(kind, number, json, stdout, stderr) {
    const value = JSON.parse(json);
    switch (kind) {
      case 'output':
        this.#deliver(stdout, value);
        break;
      case 'answer':
        this.#questions.get(number)?.({ value, text: { stdout, stderr } });
        this.#questions.delete(number);
        break;
      case 'question':
        this.#answerQuestion(number, value);
        break;
      case 'shellDone':
        this.#noteShellDone();
        break;
      case 'lastReading':
        this.lastReading = { stdout, stderr, ...value };
        break;
      case 'ended':
        this.#end(toReport(value, stdout, stderr), number === 1);
        break;
      case 'mistake':
        this.#thrown = { error: withProperClass({ code: value[0], message: value[1] }) };
        this.#end(undefined, false);
        break;
      case 'gone':
        this.#gone.resolve();
        break;
    }
  }

  /**
   * @param {string} text
   * @param {'stdout' | 'stderr'} stream
   */
  async #deliver(text, stream) {
    // Not as a method, or the callback would get this object as its `this`.
    const onOutput = this.#onOutput;
    try {
      if (!this.#thrown) await onOutput?.(text, stream);
    } catch (error) {
      this.#thrown = { error };
      this.stop();
    }
    this.#handle?.moreOutput();
  }

  /**
   * The proxy waits to hear whether the command may connect. Only `true` allows it.
   * @param {number} id
   * @param {[host: string, port: number]} target
   */
  async #answerQuestion(id, target) {
    const answer = await require('./callbacks.js').callSafely('ask', this.#askAboutHost, ...target);
    loadAddon().answerQuestion(id, answer === true);
  }

  #noteShellDone() {
    this.isShellDone = true;
    for (const watcher of this.#watchers) watcher();
  }

  /**
   * @param {Report | undefined} report
   * @param {boolean} lingers
   */
  #end(report, lingers) {
    this.running = false;
    try {
      this.#stopListening?.();
    } catch (error) {
      this.#thrown ??= { error };
    }
    for (const answer of this.#questions.values()) answer(undefined);
    this.#questions.clear();
    this.#ended.resolve(report);
    if (!lingers) this.#gone.resolve();
    this.#noteShellDone();
  }
}

module.exports = { EngineJob };
