'use strict';

// What the model's calls do: each waits for a while, and then tells what is new.

const { anyOf } = require('../../core/signals.js');
const { invalid } = require('../define.js');
const { CANCELLED } = require('../notes.js');
const { Command } = require('./command.js');
const { Jobs, MOST_RUNNING } = require('./jobs.js');
const { MaskGuard } = require('./mask-guard.js');
const words = require('./reply.js');
const { Runner } = require('./runner.js');

/** @typedef {import('./reply.js').Reply} Reply */
/** @typedef {InstanceType<typeof Command>} Started */

/**
 * @typedef {object} Turn One call of a tool.
 * @property {number} wait
 * @property {string} [until]
 * @property {(AbortSignal | null | undefined)[]} signals
 * @property {boolean} hasJobTool Whether the model can ask about a job.
 */

const TOO_MANY_JOBS = `${MOST_RUNNING} jobs are running, which is the limit`;

class Conversation {
  #masks = new MaskGuard();
  #jobs = new Jobs();
  #runner;
  #lastId = 0;
  /** @type {Promise<unknown>} The closing of the sessions that `restart` has replaced. */
  #retired = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  #closed;

  /** @param {import('./settings.js').Settings} settings */
  constructor(settings) {
    this.settings = settings;
    this.#runner = new Runner(settings, this.#masks);
  }

  get isClosed() {
    return this.#closed !== undefined;
  }

  /**
   * Cancelling the turn stops the command.
   * @param {import('./runner.js').Order} order
   * @param {Turn} turn
   */
  run(order, turn) {
    return this.#take(turn, async (signal) => {
      const { background } = order;
      this.#lastId++;
      if (background && this.#jobs.isFull) {
        return this.#runner.turnAway(this.#lastId, order, `${TOO_MANY_JOBS}. Stop one first`);
      }
      const command = await this.#runner.start(this.#lastId, order, signal);
      if (!(command instanceof Command)) return command;

      const { wait, until } = turn;
      await command.wait({ wait, until, signal, endsWithShell: !background && !until });
      const reply = await this.#afterFirstWait(command, turn, signal);
      reply.notes.push(...(await this.#directoryNotes(command)));
      return reply;
    });
  }

  /**
   * Cancelling the turn only ends its wait.
   * @param {import('../../../tool.js').JobInput} request
   * @param {Turn} turn
   */
  attend({ id, input, stop }, turn) {
    return this.#take(turn, async (signal) => {
      const job = this.#jobs.find(id ?? Number.NaN);
      if (!job) {
        const [first, ...others] = words.listJobs(this.#jobs.all);
        if (id === undefined) return words.bare(first, ...others);
        return words.bare(invalid(`there is no job ${id}`), first, ...others);
      }
      job.attendants++;
      try {
        if (stop && !signal.aborted) await job.stop();
        return await this.#visit(job, input ?? undefined, turn, signal);
      } finally {
        job.attendants--;
      }
    });
  }

  /** Stops all that has been started, and forgets the directory and the variables. */
  async restart() {
    const old = this.#runner;
    this.#runner = new Runner(this.settings, this.#masks);
    this.#jobs = new Jobs();
    this.#retired = Promise.all([this.#retired, old.close()]);
    await this.#retired;
  }

  close() {
    this.#closed ??= Promise.all([this.#retired, this.#runner.close()]).then(() => {});
    return this.#closed;
  }

  /**
   * Adds to the turn's reply the jobs that have ended unseen, unless nobody will read it.
   * @param {Turn} turn
   * @param {(signal: AbortSignal) => Promise<Reply>} answer The signal cannot fire after the turn.
   */
  async #take({ signals, hasJobTool }, answer) {
    const { signal, stopListening } = anyOf(signals);
    const reply = await answer(signal).finally(stopListening);
    if (signal.aborted || this.isClosed) return reply;
    for (const job of this.#jobs.takeUnseenEnds()) {
      if (job.unread?.redactions) this.#masks.arm();
      reply.notes.push(...words.unseenEndNotes(job, hasJobTool));
    }
    if (hasJobTool) reply.notes.push(...this.#jobs.takeUnseenExits().map(words.unseenExitNote));
    return reply;
  }

  /**
   * @param {Started} command
   * @param {Turn} turn
   * @param {AbortSignal} signal
   * @returns {Promise<Reply>}
   */
  async #afterFirstWait(command, turn, signal) {
    if (command.isRunning) command.title = words.titleOf(await this.#runner.redact(command.line));
    const hasNoRoom = command.isRunning && this.#jobs.isFull;
    if (hasNoRoom || signal.aborted) await command.stop();
    const isJob = command.isRunning;
    if (isJob) {
      command.disown();
      this.#jobs.add(command);
    }

    command.attendants++;
    const reply = await this.#look(command, turn).finally(() => command.attendants--);
    if (hasNoRoom) reply.notes.unshift(`It could not go on as a job: ${TOO_MANY_JOBS}.`);
    if (!isJob) return { ...reply, status: words.endStatus(command) };
    if (!command.hasOutlivedShell) return reply;
    const [status, note] = words.leftBehind(command, reply.reading, turn.hasJobTool);
    return { ...reply, status, notes: [note, ...reply.notes] };
  }

  /**
   * @param {Started} job
   * @param {string | undefined} input
   * @param {Turn} turn
   * @param {AbortSignal} signal
   * @returns {Promise<Reply>}
   */
  async #visit(job, input, turn, signal) {
    const { wait, until } = turn;
    const deadline = performance.now() + wait;
    const timeLeft = () => Math.max(0, deadline - performance.now());
    let failure;
    if (input && !signal.aborted) {
      const refusal = job.isRunning && (await this.#runner.refuseInput(job, input, signal));
      if (refusal) return refusal;
      failure = await job.type(input, { wait: timeLeft(), signal });
    }
    // A build is over when its shell exits, even if it leaves a daemon.
    const endsWithShell = !job.isShellDone && !until;
    await job.wait({ wait: failure ? 0 : timeLeft(), until, signal, endsWithShell });
    // The output stays unread, since this reply will be thrown away.
    if (signal.aborted) return words.bare(CANCELLED);

    const reply = await this.#look(job, turn);
    if (input) reply.notes.push(...words.inputNotes(input, failure, reply.reading));
    return reply;
  }

  /**
   * Reads a command, and words it as a job.
   * @param {Started} command
   * @param {Turn} turn
   */
  async #look(command, { until }) {
    const reading = await command.read();
    if (reading.redactions) this.#masks.arm();
    command.isEndTold ||= !reading.running;
    return words.jobReply(command, reading, until);
  }

  /** @param {Started} command */
  async #directoryNotes(command) {
    const { cwd } = this.#runner;
    return cwd === command.cwd ? [] : [`The directory is now ${await this.#runner.redact(cwd)}`];
  }
}

module.exports = { Conversation };
