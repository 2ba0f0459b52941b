'use strict';

// A call has several reasons to stop waiting, each with a signal of its own.

const { onAbort } = require('./abort.js');

/**
 * Not `AbortSignal.any`, which early Node 20 lacks and which refuses a polyfill's signal.
 * @param {(AbortSignal | null | undefined)[]} candidates
 * @returns {{ signal: AbortSignal, stopListening: () => void }}
 */
function anyOf(candidates) {
  const controller = new AbortController();
  const stops = [...new Set(candidates)].flatMap((signal) => {
    if (typeof signal?.addEventListener !== 'function') return [];
    if (signal.aborted) controller.abort();
    return onAbort(signal, () => controller.abort());
  });
  return {
    signal: controller.signal,
    stopListening() {
      for (const stop of stops) stop();
    },
  };
}

/**
 * Settles as `work` does, or resolves once `signal` has fired.
 * @param {unknown} work
 * @param {AbortSignal} signal
 * @returns {Promise<unknown>}
 */
function untilAborted(work, signal) {
  return new Promise((resolve, reject) => {
    const stopListening = onAbort(signal, () => resolve(undefined));
    Promise.resolve(work).then(resolve, reject).finally(stopListening);
    if (signal.aborted) resolve(undefined);
  });
}

/**
 * `stop()` and `close()` cannot wait for the callback, which may be their caller.
 * @param {AbortSignal} signal
 * @param {import('../../index.js').Options['onOutput']} onOutput
 * @returns {typeof onOutput}
 */
const unawaitedAfter = (signal, onOutput) =>
  onOutput && ((text, stream) => untilAborted(onOutput(text, stream), signal));

module.exports = { anyOf, unawaitedAfter, untilAborted };
