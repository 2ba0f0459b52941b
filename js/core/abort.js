'use strict';

// Runs that share an AbortSignal share one listener on it. With one each, Node would warn of a leak
// at the eleventh.

/** @type {WeakMap<AbortSignal, { callbacks: Set<() => void>, listener: () => void }>} */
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

module.exports = { onAbort };
