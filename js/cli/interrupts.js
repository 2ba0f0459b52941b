'use strict';

/** The signals by which a person or a client asks this process to end. */
const INTERRUPTS = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']);

/**
 * @param {(signal: NodeJS.Signals) => void} listener Called in place of Node's ending at once.
 * @returns {() => void} Stops listening.
 */
function onInterrupt(listener) {
  for (const signal of INTERRUPTS) process.on(signal, listener);
  return () => {
    for (const signal of INTERRUPTS) process.off(signal, listener);
  };
}

module.exports = { onInterrupt };
