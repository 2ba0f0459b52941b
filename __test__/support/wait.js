const { setTimeout: pause } = require('node:timers/promises');

/** How long to wait for something that should take a moment. Only a failing test waits this long. */
const PATIENCE = 60_000;

/** Resolves once `condition` holds. For what has no event: files that appear, processes that vanish. */
async function until(condition, what, patience = PATIENCE) {
  const deadline = Date.now() + patience;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
    await pause(20);
  }
}

/**
 * Calls `attempt` with ever longer timeouts until it returns something. An attempt returns nothing
 * when its timeout fired before its processes were ready, as happens on a busy machine.
 */
async function withEnoughTime(attempt, shortest = 300) {
  for (let timeout = shortest; timeout < PATIENCE; timeout *= 2) {
    const outcome = await attempt(timeout);
    if (outcome) return outcome;
  }
  throw new Error('the command was never ready before its timeout');
}

module.exports = { PATIENCE, until, withEnoughTime };
