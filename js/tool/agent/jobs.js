'use strict';

// The jobs that the model can ask about, and the limits on them.

/** @typedef {InstanceType<typeof import('./command.js').Command>} Command */

const MOST_RUNNING = 32;
/** Of those whose end has been told. Each holds at most two budgets of text. */
const MOST_ENDED = 32;

class Jobs {
  /** @type {Map<number, Command>} In the order in which they became jobs. */
  #byId = new Map();

  get all() {
    return [...this.#byId.values()];
  }

  get isFull() {
    return this.all.filter((job) => job.isRunning).length >= MOST_RUNNING;
  }

  /** @param {number} id */
  find(id) {
    return this.#byId.get(id);
  }

  /** @param {Command} command */
  add(command) {
    const told = this.all.filter((job) => job.isEndTold);
    for (const { id } of told.slice(0, -MOST_ENDED)) this.#byId.delete(id);
    this.#byId.set(command.id, command);
  }

  /** Those that have ended with nobody looking. Each is given once. */
  takeUnseenEnds() {
    const unseen = this.all.filter((job) => job.report && !job.isEndTold && job.attendants === 0);
    for (const job of unseen) job.isEndTold = true;
    return unseen;
  }

  /** The same for those whose shell has exited, as a build's does that leaves a daemon. */
  takeUnseenExits() {
    const unseen = this.all.filter(
      (job) => job.isRunning && job.isShellDone && !job.hasOutlivedShell && job.attendants === 0,
    );
    for (const job of unseen) job.hasOutlivedShell = true;
    return unseen;
  }
}

module.exports = { Jobs, MOST_RUNNING };
