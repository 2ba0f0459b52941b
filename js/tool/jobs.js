'use strict';

// The jobs that the model can ask about, and the limits on them.

/** @typedef {InstanceType<typeof import('./started-command.js').StartedCommand>} StartedCommand */

const MOST_RUNNING = 32;
/** Of those whose end has been told. Each holds at most two budgets of text. */
const MOST_ENDED = 32;

class Jobs {
  /** @type {Map<number, StartedCommand>} In the order in which they became jobs. */
  #byId = new Map();
  /** @type {Set<number>} The `background` commands that have a place, and are not yet jobs. */
  #reserved = new Set();

  get all() {
    return [...this.#byId.values()];
  }

  get isFull() {
    return this.all.filter((job) => job.isRunning).length + this.#reserved.size >= MOST_RUNNING;
  }

  /**
   * @param {number} id
   * @returns {boolean} Whether there was a place.
   */
  reserve(id) {
    if (this.isFull) return false;
    this.#reserved.add(id);
    return true;
  }

  /** @param {number} id */
  release(id) {
    this.#reserved.delete(id);
  }

  /** @param {number} id */
  find(id) {
    return this.#byId.get(id);
  }

  /**
   * @param {StartedCommand} command
   * @returns {StartedCommand[]} The ended jobs that were forgotten to make room.
   */
  add(command) {
    const forgotten = this.all.filter((job) => job.isEndTold).slice(0, -MOST_ENDED);
    for (const { id } of forgotten) this.#byId.delete(id);
    this.release(command.id);
    this.#byId.set(command.id, command);
    return forgotten;
  }

  /** Those that have ended with nobody looking. Each is given once. */
  takeUnseenEnds() {
    const unseen = this.all.filter((job) => job.report && !job.isEndTold && job.isUnwatched);
    for (const job of unseen) job.isEndTold = true;
    return unseen;
  }

  /** The same for those whose shell has exited, as a build's does that leaves a daemon. */
  takeUnseenExits() {
    const unseen = this.all.filter(
      (job) => job.isRunning && job.isShellDone && !job.hasOutlivedShell && job.isUnwatched,
    );
    for (const job of unseen) job.hasOutlivedShell = true;
    return unseen;
  }
}

module.exports = { Jobs, MOST_RUNNING };
