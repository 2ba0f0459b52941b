'use strict';

// Listening to `AbortSignal`s. A call has several reasons to stop waiting, each with a signal of its own.

/**
 * Runs that share an AbortSignal share one listener on it. With one each, Node would warn of a leak
 * at the eleventh.
 * @type {WeakMap<AbortSignal, { callbacks: Set<() => void>, listener: () => void }>}
 */
const watches = new WeakMap();

/** @param {AbortSignal} signal */
function startWatching(signal) {
  /** @type {Set<() => void>} */
  const callbacks = new Set();
  const listener = () => {
    for (const callback of callbacks) callback();
  };
  signal.addEventListener('abort', listener);
  const watch = { callbacks, listener };
  watches.set(signal, watch);
  return watch;
}

/**
 * @param {AbortSignal} signal
 * @param {() => void} callback
 * @returns {() => void} Stops listening. After the last one, nothing of ours is left on the signal.
 */
function onAbort(signal, callback) {
  const { callbacks, listener } = watches.get(signal) ?? startWatching(signal);
  callbacks.add(callback);
  return () => {
    callbacks.delete(callback);
    if (callbacks.size > 0) return;
    signal.removeEventListener('abort', listener);
    watches.delete(signal);
  };
}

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

module.exports = { anyOf, onAbort, unawaitedAfter, untilAborted };
