'use strict';

// Shows someone at a terminal that a command, whose output comes only at its end, is still running.

const { write } = require('./print.js');

const QUIET_SECONDS = 2;
const ERASE_LINE = '\r\x1b[K';

/** @param {number} seconds */
const spell = (seconds) =>
  seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;

/**
 * A terminal that has gone must not cost the command its result.
 * @param {string} text
 */
const draw = (text) => write(process.stderr, ERASE_LINE + text).catch(() => {});

/** @returns {() => void} Stops the clock and erases its line. */
function showElapsed() {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return () => {};

  const start = performance.now();
  let isShown = false;
  const timer = setInterval(() => {
    const seconds = Math.round((performance.now() - start) / 1000);
    if (seconds < QUIET_SECONDS) return;
    isShown = true;
    draw(`running for ${spell(seconds)}`);
  }, 1000);

  return () => {
    clearInterval(timer);
    if (isShown) draw('');
  };
}

module.exports = { showElapsed };
