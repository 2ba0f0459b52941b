'use strict';

// The one conversation behind every tool. Each of the model's calls waits for a while, and then tells
// what is new.

const { anyOf } = require('../core/abort.js');
const { stayAliveFor } = require('../core/host.js');
const { Jobs, MOST_RUNNING } = require('./jobs.js');
const { Logs } = require('./logs.js');
const { MaskGuard } = require('./mask-guard.js');
const notes = require('./notes.js');
const { invalid, notRun, replyToRefusal, wordOutcome } = require('./reply.js');
const { Runner } = require('./runner.js');
const { StartedCommand } = require('./started-command.js');
const { tailOf } = require('./tail.js');

/** @typedef {import('./started-command.js').CommandRequest} CommandRequest */
/** @typedef {import('./reply.js').Reply} Reply */

/**
 * @typedef {object} ToolCall
 * @property {(AbortSignal | null | undefined)[]} signals Any of them cancels it.
 * @property {number} [wait] Without it, the call lasts until the command's shell exits.
 * @property {string} [until]
 * @property {number} [tail] How many last lines of the new output are wanted.
 * @property {boolean} [isFromAgentTools] Then the model can ask about a job, and for access.
 * @property {import('./define.js').Context['askForAccess']} [askForAccess]
 */

/**
 * A reply about one command, before the news of all the others is added. `startedIn` is the directory of
 * the command that the call started, and `exited` is the command whose shell's exit it tells of.
 * @typedef {Reply & { startedIn?: string, exited?: InstanceType<typeof StartedCommand> }} Draft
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
   * Runs a command. Cancelling the call stops it.
   * @param {CommandRequest} request
   * @param {ToolCall} call
   */
  run(request, call) {
    return this.#answer(call, (signal) =>
      request.access
        ? this.#runWithAccess(request, call, signal)
        : this.#run(request, call, signal),
    );
  }

  /**
   * Reads a job, after typing into it or stopping it, or lists the jobs. Cancelling the call only ends its wait.
   * @param {{ id?: number, input?: string, stop?: boolean }} request
   * @param {ToolCall} call
   */
  followJob({ id, input, stop }, call) {
    return this.#answer(call, async (signal) => {
      if (id === undefined) return { outcome: this.#listJobs(), notes: [] };
      const job = this.#jobs.find(id);
      if (!job) return invalid(`there is no job ${id}`, wordOutcome(this.#listJobs()));
      return job.watchDuring(async () => {
        if (stop && !signal.aborted) await job.stop();
        return this.#typeAndRead(job, input, call, signal);
      });
    });
  }

  /** Stops all that has been started, and forgets the directory and the variables. */
  async restart() {
    const old = this.#runner;
    // The new session needs the ports that the old one has published.
    if (this.settings.options.confine) await old.close();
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
   * Adds to the call's reply what has happened unseen, and lets the state of every shell whose end it tells
   * carry over. For a cancelled call it does neither: the model would not know where its next command runs.
   * @param {ToolCall} call
   * @param {(signal: AbortSignal) => Promise<Draft>} work The signal cannot fire after the call.
   * @returns {Promise<Reply>}
   */
  async #answer({ signals, isFromAgentTools: hasJobTool = false }, work) {
    if (this.isClosed) return notRun('closed');
    const { signal, stopListening } = anyOf(signals);
    const { startedIn, exited, ...reply } = await stayAliveFor(work(signal)).finally(stopListening);
    if (signal.aborted || this.isClosed) return reply;
    const failures = hasJobTool ? await stayAliveFor(this.#unreadFailureNotes()) : [];
    const before = this.#runner.cwd;
    const unseen = this.#unseenNotes(hasJobTool);
    if (startedIn && ![before, startedIn].includes(this.#runner.cwd)) {
      const place = this.#runner.redact(startedIn);
      unseen.push(`This command started in ${place}, before that job's directory took effect.`);
    }
    // After the earlier jobs', so that the `cd` of this call's own command wins.
    reply.notes.push(...(exited?.carryOver() ?? []), ...failures, ...unseen);
    const directory = this.#runner.takeDirectoryNote();
    if (directory) reply.notes.push(directory);
    return reply;
  }

  /**
   * Tells of the shells that have exited with nobody looking, and carries their state over.
   * @param {boolean} hasJobTool
   */
  #unseenNotes(hasJobTool) {
    const told = [];
    for (const job of this.#jobs.takeUnseenEnds()) {
      if (job.unread?.redactions) this.#masks.noteMaskShown();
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
   * @param {CommandRequest} request
   * @param {ToolCall} call
   * @param {AbortSignal} signal
   * @returns {Promise<Draft>}
   */
  async #runWithAccess(request, call, signal) {
    const { notes, refusal } = await this.#runner.seekAccess(request, call.askForAccess, signal);
    if (refusal && signal.aborted) return notRun('cancelled');
    if (refusal) return this.#runner.refuse(this.#nextId++, request, refusal);
    const draft = await this.#run(request, call, signal);
    draft.notes.unshift(...notes);
    return draft;
  }

  /**
   * @param {CommandRequest} request
   * @param {ToolCall} call
   * @param {AbortSignal} signal
   * @returns {Promise<Draft>}
   */
  async #run(request, call, signal) {
    const id = this.#nextId++;
    // A restart may replace these meanwhile.
    const [jobs, runner] = [this.#jobs, this.#runner];
    // Calls can come at once, so its place is taken before anything is awaited.
    if (request.isBackground && !jobs.reserve(id)) {
      return runner.refuse(id, request, {
        kind: 'invalid',
        reason: `${TOO_MANY_JOBS}. Stop one first`,
      });
    }
    try {
      const started = await runner.start(id, request, signal);
      if (!(started instanceof StartedCommand)) return runner.refuse(id, request, started);
      return { ...(await this.#awaitFirstNews(started, call, signal)), startedIn: started.cwd };
    } finally {
      jobs.release(id);
    }
  }

  /**
   * A command that outlasts the wait becomes a job. One that has ended is told of as a command.
   * @param {InstanceType<typeof StartedCommand>} command
   * @param {ToolCall} call
   * @param {AbortSignal} signal
   * @returns {Promise<Draft>}
   */
  async #awaitFirstNews(command, call, signal) {
    const { id, request } = command;
    const { wait = Infinity, until, isFromAgentTools = false } = call;
    const endsWithShell = !request.isBackground && !request.isOneShot && !until;
    const hasAppeared = await command.wait({ wait, until, signal, endsWithShell });

    const hasNoRoom = command.isRunning && !request.isBackground && this.#jobs.isFull;
    if (hasNoRoom || signal.aborted) await command.stop();
    if (command.isRunning) {
      command.title = titleOf(this.#runner.redact(request.command));
      for (const forgotten of this.#jobs.add(command)) this.#logs.add(forgotten.takeLogs());
    }

    const draft = await command.watchDuring(() => this.#read(command, call, hasAppeared));
    const { outcome } = draft;
    if (hasNoRoom) draft.notes.unshift(`It could not go on as a job: ${TOO_MANY_JOBS}.`);
    if (outcome.kind === 'jobEnded') return { ...draft, outcome: outcome.end };
    if (!outcome.shell) return draft;
    draft.notes.unshift(notes.leftBehindNote(id, isFromAgentTools));
    return { ...draft, outcome: outcome.shell };
  }

  /**
   * @param {InstanceType<typeof StartedCommand>} job
   * @param {string | undefined} input
   * @param {ToolCall} call
   * @param {AbortSignal} signal
   * @returns {Promise<Draft>}
   */
  async #typeAndRead(job, input, call, signal) {
    const { wait = Infinity, until } = call;
    const deadline = performance.now() + wait;
    const timeLeft = () => Math.max(0, deadline - performance.now());
    let failure;
    // Models often press Enter after it.
    const isInterrupt = !job.request.hasTerminal && input?.trim() === CTRL_C;
    if (isInterrupt && !signal.aborted) job.interrupt();
    else if (input && !signal.aborted) {
      const refusal = job.isRunning && (await this.#runner.findInputRefusal(job, input, signal));
      if (refusal) return replyToRefusal(refusal);
      failure = await job.type(input, { wait: timeLeft(), signal });
    }
    // A build is over when its shell exits, even if it leaves a daemon.
    const endsWithShell = !job.isShellDone && !until;
    const terms = { wait: failure ? 0 : timeLeft(), until, signal, endsWithShell };
    const hasAppeared = await job.wait(terms);
    // The output stays unread, since this reply will be thrown away.
    if (signal.aborted) return notRun('cancelled');

    const draft = await this.#read(job, call, hasAppeared);
    const isRunning = draft.outcome.kind === 'running';
    if (isInterrupt && isRunning) draft.notes.push(notes.SURVIVED_INTERRUPT);
    if (input) draft.notes.push(...notes.inputNotes(input, failure, isRunning));
    return draft;
  }

  /**
   * Takes what is new of a command, as the reply about a job.
   * @param {InstanceType<typeof StartedCommand>} command
   * @param {ToolCall} call
   * @param {boolean} hasAppeared Whether the wait has seen `until`.
   */
  async #read(command, { until, tail, isFromAgentTools }, hasAppeared) {
    const news = await command.read();
    if (news.redactions) this.#masks.noteMaskShown();
    if (!news.running) {
      command.isEndTold = true;
      this.#logs.add(command.takeLogs());
    }
    const outcome = command.outcome(news);
    const hasRun = outcome.kind === 'running' || !['refused', 'failed'].includes(outcome.end.kind);
    const { stderr } = news;
    const stdout = tail ? tailOf(news, tail) : news.stdout;
    const isMerged = !command.request.splitsStreams;
    const canAskForAccess = isFromAgentTools && this.settings.options.confine;
    const access = canAskForAccess ? this.#runner.suggestAccess(news) : undefined;
    return {
      outcome,
      notes: [
        ...command.takeNotices(news).flatMap(notes.noticeNotes),
        ...notes.guardNotes(news, isMerged, access),
        ...(canAskForAccess ? notes.killNotes(news) : []),
        ...(hasAppeared ? [] : notes.untilNotes(news, until)),
      ],
      output: hasRun || stdout || stderr ? { stdout, stderr, isMerged } : undefined,
      exited: !news.running || command.hasOutlivedShell ? command : undefined,
    };
  }

  /** A watcher's broken build or a server's error must not wait until the model thinks of looking. */
  async #unreadFailureNotes() {
    const unwatched = this.#jobs.all.filter((job) => job.isRunning && job.isUnwatched);
    const told = unwatched.map(async (job) => {
      const line = await job.takeUnreadFailure();
      if (line?.includes('[REDACTED')) this.#masks.noteMaskShown();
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
