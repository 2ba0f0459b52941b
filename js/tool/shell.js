'use strict';

// The one conversation behind every tool. Each of the model's calls waits for a while, and then tells
// what is new.

const { stayAliveFor } = require('../core/host.js');
const { anyOf } = require('../core/abort.js');
const { grantNotes } = require('./access.js');
const { Command } = require('./command.js');
const { Jobs, MOST_RUNNING } = require('./jobs.js');
const { Logs } = require('./logs.js');
const { MaskGuard } = require('./mask-guard.js');
const notes = require('./notes.js');
const { invalid, wordOutcome } = require('./reply.js');
const { Runner } = require('./runner.js');
const { tailOf } = require('./tail.js');

/** @typedef {import('./command.js').Order} Order */
/** @typedef {import('./reply.js').Reply} Reply */
/** @typedef {InstanceType<typeof Command>} Started */

/**
 * @typedef {object} Turn One call of a tool.
 * @property {(AbortSignal | null | undefined)[]} signals
 * @property {number} [wait] Without it, the call lasts until the command's shell exits.
 * @property {string} [until]
 * @property {number} [tail] How many last lines of the new output are wanted.
 * @property {boolean} [hasJobTool] Whether the model can ask about a job.
 * @property {boolean} [hasAccessField] Whether the model can ask for access.
 * @property {import('./define.js').Context['askForAccess']} [askForAccess]
 */

const TOO_MANY_JOBS = `${MOST_RUNNING} jobs are running, which is the limit`;
const LONGEST_TITLE = 80;
const CTRL_C = '\u0003';

/** @param {string} line Redacted. */
function titleOf(line) {
  const oneLine = line.trim().replace(/\s+/g, ' ');
  if (oneLine.length <= LONGEST_TITLE) return oneLine;
  return `${oneLine.slice(0, LONGEST_TITLE).replace(/[\ud800-\udbff]$/, '')}…`;
}

class Shell {
  #masks = new MaskGuard();
  #jobs = new Jobs();
  #logs = new Logs();
  #runner;
  #nextId;
  /** @type {Promise<unknown>} The closing of the sessions that `restart` has replaced. */
  #retired = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  #closed;

  /** @param {import('./settings.js').Settings} settings */
  constructor(settings, firstId = 1) {
    this.settings = settings;
    this.#nextId = firstId;
    this.#runner = new Runner(settings, this.#masks);
  }

  get isClosed() {
    return this.#closed !== undefined;
  }

  /**
   * Runs a command. Cancelling the turn stops it.
   * @param {Order} order
   * @param {Turn} turn
   */
  run(order, turn) {
    return this.#take(turn, (signal) =>
      order.access ? this.#runWithAccess(order, turn, signal) : this.#run(order, turn, signal),
    );
  }

  /**
   * Looks at a job, or lists them. Cancelling the turn only ends its wait.
   * @param {{ id?: number, input?: string, stop?: boolean }} request
   * @param {Turn} turn
   */
  attend({ id, input, stop }, turn) {
    return this.#take(turn, async (signal) => {
      if (id === undefined) return { outcome: this.#listJobs(), notes: [] };
      const job = this.#jobs.find(id);
      if (!job) return invalid(`there is no job ${id}`, wordOutcome(this.#listJobs()));
      job.attendants++;
      try {
        if (stop && !signal.aborted) await job.stop();
        return await this.#visit(job, input, turn, signal);
      } finally {
        job.attendants--;
      }
    });
  }

  /** Stops all that has been started, and forgets the directory and the variables. */
  async restart() {
    const old = this.#runner;
    // The new session needs the ports that the old one has published.
    if (this.settings.call.confine) await old.close();
    if (this.isClosed || this.#runner !== old) return;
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
   * Adds to the turn's reply what has happened unseen, and lets the state of every shell whose end it tells
   * carry over. For a cancelled turn it does neither: the model would not know where its next command runs.
   * @param {Turn} turn
   * @param {(signal: AbortSignal) => Promise<Reply>} answer The signal cannot fire after the turn.
   * @returns {Promise<Reply>}
   */
  async #take({ signals, hasJobTool = false }, answer) {
    if (this.isClosed) return { outcome: { kind: 'closed' }, notes: [] };
    const { signal, stopListening } = anyOf(signals);
    const reply = await stayAliveFor(answer(signal)).finally(stopListening);
    if (signal.aborted || this.isClosed) return reply;
    const failures = hasJobTool ? await stayAliveFor(this.#unreadFailureNotes()) : [];
    const before = this.#runner.cwd;
    const unseen = this.#unseenNotes(hasJobTool);
    const { startedIn } = reply;
    if (startedIn && ![before, startedIn].includes(this.#runner.cwd)) {
      const place = this.#runner.redact(startedIn);
      unseen.push(`This command started in ${place}, before that job's directory took effect.`);
    }
    // After the earlier jobs', so that the `cd` of this call's own command wins.
    reply.notes.push(...(reply.carryOver?.() ?? []), ...failures, ...unseen);
    const gone = this.#runner.leaveMissingDirectory();
    const directory = this.#runner.takeNewDirectory();
    if (gone || directory) reply.notes.push(gone ?? `The directory is now ${directory}`);
    return reply;
  }

  /**
   * Tells of the shells that have exited with nobody looking, and carries their state over.
   * @param {boolean} hasJobTool
   */
  #unseenNotes(hasJobTool) {
    const told = [];
    for (const job of this.#jobs.takeUnseenEnds()) {
      if (job.unread?.redactions) this.#masks.arm();
      const details = [`It ran: ${job.title}`, ...notes.lastLines(job.unread, hasJobTool)];
      told.push(
        wordOutcome(job.outcome()),
        ...[...details, ...job.carryOver()].map((line) => `  ${line}`),
      );
    }
    for (const job of hasJobTool ? this.#jobs.takeUnseenExits() : []) {
      told.push(notes.unseenExitNote(job), ...job.carryOver());
    }
    return told;
  }

  /**
   * Over MCP a call that has a question is cancelled and made again, so nothing happens before the answer.
   * @param {Order} order
   * @param {Turn} turn
   * @param {AbortSignal} signal
   * @returns {Promise<Reply>}
   */
  async #runWithAccess(order, turn, signal) {
    const { granted, refusal } = await this.#runner.seekAccess(order, turn.askForAccess, signal);
    if (refusal && signal.aborted) return { outcome: { kind: 'cancelled' }, notes: [] };
    if (refusal) return this.#runner.refuseAccess(this.#nextId++, order, refusal);
    const reply = await this.#run(order, turn, signal);
    if (granted)
      reply.notes.unshift(...grantNotes(granted).map((note) => this.#runner.redact(note)));
    return reply;
  }

  /**
   * @param {Order} order
   * @param {Turn} turn
   * @param {AbortSignal} signal
   * @returns {Promise<Reply>}
   */
  async #run(order, turn, signal) {
    const id = this.#nextId++;
    if (!order.isBackground) return this.#start(id, order, turn, signal);
    const jobs = this.#jobs;
    if (jobs.isFull) return this.#runner.turnAway(id, order, `${TOO_MANY_JOBS}. Stop one first`);
    // Calls can come at once, so its place is taken before anything is awaited.
    jobs.reserve(id);
    return this.#start(id, order, turn, signal).finally(() => jobs.release(id));
  }

  /**
   * @param {number} id
   * @param {Order} order
   * @param {Turn} turn
   * @param {AbortSignal} signal
   * @returns {Promise<Reply>}
   */
  async #start(id, order, turn, signal) {
    const command = await this.#runner.start(id, order, signal);
    if (!(command instanceof Command)) return command;

    const { wait = Infinity, until } = turn;
    const endsWithShell = !order.isBackground && !order.isOneShot && !until;
    if (await command.wait({ wait, until, signal, endsWithShell }))
      turn = { ...turn, until: undefined };
    return { ...(await this.#afterFirstWait(command, turn, signal)), startedIn: command.cwd };
  }

  /**
   * A command that still runs becomes a job. One that has ended is told of as a command.
   * @param {Started} command
   * @param {Turn} turn
   * @param {AbortSignal} signal
   * @returns {Promise<Reply>}
   */
  async #afterFirstWait(command, turn, signal) {
    const { id, order } = command;
    if (command.isRunning) command.title = titleOf(this.#runner.redact(order.command));
    const hasNoRoom = command.isRunning && !order.isBackground && this.#jobs.isFull;
    if (hasNoRoom || signal.aborted) await command.stop();
    const isJob = command.isRunning;
    if (isJob) {
      for (const forgotten of this.#jobs.add(command)) this.#logs.add(forgotten.takeLogs());
    }

    command.attendants++;
    const reply = await this.#look(command, turn).finally(() => command.attendants--);
    const { outcome } = reply;
    if (hasNoRoom) reply.notes.unshift(`It could not go on as a job: ${TOO_MANY_JOBS}.`);
    if (outcome.kind === 'jobEnded') return { ...reply, outcome: outcome.end };
    if (!outcome.shell) return reply;
    reply.notes.unshift(notes.leftBehindNote(id, turn.hasJobTool ?? false));
    return { ...reply, outcome: outcome.shell };
  }

  /**
   * @param {Started} job
   * @param {string | undefined} input
   * @param {Turn} turn
   * @param {AbortSignal} signal
   * @returns {Promise<Reply>}
   */
  async #visit(job, input, turn, signal) {
    const { wait = Infinity, until } = turn;
    const deadline = performance.now() + wait;
    const timeLeft = () => Math.max(0, deadline - performance.now());
    let failure;
    // Models often press Enter after it.
    const isInterrupt = !job.order.hasTerminal && input?.trim() === CTRL_C;
    if (isInterrupt && !signal.aborted) job.interrupt();
    else if (input && !signal.aborted) {
      const refusal = job.isRunning && (await this.#runner.refuseInput(job, input, signal));
      if (refusal) return refusal;
      failure = await job.type(input, { wait: timeLeft(), signal });
    }
    // A build is over when its shell exits, even if it leaves a daemon.
    const endsWithShell = !job.isShellDone && !until;
    if (await job.wait({ wait: failure ? 0 : timeLeft(), until, signal, endsWithShell }))
      turn = { ...turn, until: undefined };
    // The output stays unread, since this reply will be thrown away.
    if (signal.aborted) return { outcome: { kind: 'cancelled' }, notes: [] };

    const reply = await this.#look(job, turn);
    const isRunning = reply.outcome.kind === 'running';
    if (isInterrupt && isRunning) reply.notes.push(notes.SURVIVED_INTERRUPT);
    if (input) reply.notes.push(...notes.inputNotes(input, failure, isRunning));
    return reply;
  }

  /**
   * Takes what is new of a command, as the reply about a job.
   * @param {Started} command
   * @param {Turn} turn
   */
  async #look(command, { until, tail, hasAccessField }) {
    const news = await command.read();
    if (news.redactions) this.#masks.arm();
    if (!news.running) {
      command.isEndTold = true;
      this.#logs.add(command.takeLogs());
    }
    const outcome = command.outcome(news);
    const hasRun = outcome.kind === 'running' || !['refused', 'failed'].includes(outcome.end.kind);
    const notices = command.takeNotices(news);
    const tellsOfExit = !news.running || command.hasOutlivedShell;
    const { stderr } = news;
    const stdout = tail ? tailOf(news, tail) : news.stdout;
    const isMerged = !command.order.splitsStreams;
    return {
      outcome,
      notes: [
        ...notices.flatMap(notes.noticeNotes),
        ...notes.guardNotes(
          news,
          isMerged,
          hasAccessField ? this.#runner.suggestAccess(news) : undefined,
        ),
        ...(hasAccessField && this.settings.call.confine ? notes.killNotes(news) : []),
        ...notes.untilNotes(news, until),
      ],
      output: hasRun || stdout || stderr ? { stdout, stderr, isMerged } : undefined,
      carryOver: tellsOfExit ? () => command.carryOver() : undefined,
    };
  }

  /** A watcher's broken build or a server's error must not wait until the model thinks of looking. */
  async #unreadFailureNotes() {
    const unattended = this.#jobs.all.filter((job) => job.isRunning && job.attendants === 0);
    const told = unattended.map(async (job) => {
      const line = await job.takeUnreadFailure();
      if (line?.includes('[REDACTED')) this.#masks.arm();
      return line ? notes.unreadFailureNotes(job, line) : [];
    });
    return (await Promise.all(told)).flat();
  }

  /** @returns {Reply['outcome']} */
  #listJobs() {
    return { kind: 'listed', jobs: this.#jobs.all.filter((job) => !job.report) };
  }
}

module.exports = { Shell };
