'use strict';

// Runs a tool's calls, and keeps hold of all that they leave behind until it is closed.

const { runChecked } = require('../exec.js');
const { openLogs } = require('./logs.js');
const { anyOf, untilAborted } = require('./signals.js');

/** @typedef {import('../addon.js').RunHandle} RunHandle */
/** @typedef {import('../../index.js').Result} Result */

/** @param {RunHandle} handle */
function stop(handle) {
  handle.abort();
  return new Promise((resolve) => handle.whenGone(() => resolve(undefined)));
}

/** @param {import('./settings.js').CallOptions} base What every call starts from. */
function openSession(base) {
  const logs = openLogs(base.logDir);
  const closing = new AbortController();
  /** @type {Set<RunHandle>} */
  const handles = new Set();
  /** @type {Set<Result | Promise<Result>>} */
  const inFlight = new Set();
  /** @type {Promise<void> | undefined} */
  let closed;

  /** @param {RunHandle} handle */
  function keep(handle) {
    for (const earlier of handles) {
      if (!earlier.isAlive()) handles.delete(earlier);
    }
    handles.add(handle);
  }

  /** @type {typeof base.onOutput} `close()` cannot wait for the callback, which may be its caller. */
  const onOutput =
    base.onOutput &&
    ((text, stream) => untilAborted(base.onOutput?.(text, stream), closing.signal));

  /**
   * @param {{ command: string, timeout: number, intent: string | undefined }} chosen
   * @param {(AbortSignal | null | undefined)[]} signals
   * @returns {Promise<{ result: Result, logError?: string } | { mistake: string }>}
   */
  async function run(chosen, signals) {
    const { logDir, logError } = logs.prepare();
    const { signal, stopListening } = anyOf([base.signal, ...signals]);
    let started = false;
    const running = runChecked(
      { ...base, ...chosen, logDir, onOutput, signal },
      {
        started(handle) {
          started = true;
          keep(handle);
        },
        ended: logs.record,
      },
    );
    inFlight.add(running);
    try {
      return { result: await running, logError };
    } catch (error) {
      // The options were checked long ago, so this is a command that is too long for the system.
      if (!started && error instanceof RangeError) return { mistake: error.message };
      throw error;
    } finally {
      inFlight.delete(running);
      stopListening();
    }
  }

  async function cleanUp() {
    closing.abort();
    await Promise.all([Promise.allSettled(inFlight), ...Array.from(handles, stop)]);
    handles.clear();
    await logs.remove();
  }

  return {
    run,
    isClosed: () => closing.signal.aborted,
    close() {
      closed ??= cleanUp();
      return closed;
    },
  };
}

module.exports = { openSession };
