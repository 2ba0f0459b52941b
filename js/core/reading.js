'use strict';

// Reading a job's output, and waiting for something in it. A `RegExp` is matched here and not in the
// addon, so that it means what it does in JavaScript.

const { onAbort } = require('./abort.js');

/** @typedef {InstanceType<typeof import('./engine.js').EngineJob>} EngineJob */
/** @typedef {import('./wire.js').Peek} Peek */

/** A match can span this much of a stream's earlier text. */
const LOOK_BACK = 16 * 1024;
/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** @type {import('./wire.js').Seen} */
const NOTHING_SEEN = { version: 0, decided: [0, 0], waitingForInput: false };

/**
 * Takes what is new since the last read.
 * @param {EngineJob} job
 * @returns {Promise<import('./result.js').FullReading>}
 */
async function takeReading(job) {
  const answer = await job.ask((handle, id) => handle.read(id));
  if (answer) return { ...answer.text, ...answer.value };

  const exitCode = job.lastReading?.exitCode ?? null;
  const nothingNew = { stdout: '', stderr: '', running: false, exitCode };
  const reading = job.lastReading ?? nothingNew;
  job.lastReading = { ...nothingNew };
  return reading;
}

/**
 * Colours count for nothing: Vite prints `Local:` with an escape sequence before its colon.
 * @param {string} text
 * @param {string | RegExp} until
 */
function matches(text, until) {
  /** @param {string} text */
  const isIn = (text) =>
    typeof until === 'string' ? text.includes(until) : text.search(until) >= 0;
  if (isIn(text)) return true;
  return text.includes('\x1b') && isIn(require('node:util').stripVTControlCharacters(text));
}

/**
 * For a text whose start has been cut off. What is left of `not ready` must not pass for `/^ready/m`.
 * @param {string | RegExp} until
 */
const notAtStart = (until) =>
  typeof until === 'string' ? until : new RegExp(`(?<=[^])(?:${until.source})`, until.flags);

/**
 * Resolves when `until` matches the unread text or, without it, when the job waits for input. It
 * also resolves when the job ends, or at the next peek after `isOver` says so.
 * @param {EngineJob} job
 * @param {string | RegExp | undefined} until
 * @param {() => boolean} isOver
 * @returns {Promise<boolean>} Whether `until` matched.
 */
async function watchOutput(job, until, isOver) {
  let seen = NOTHING_SEEN;
  const earlier = ['', ''];
  while (!isOver()) {
    const answer = await job.ask((handle, id) => handle.peek(id, JSON.stringify(seen)));
    if (!answer) break;
    const peek = /** @type {Peek} */ (answer.value);
    seen = peek.seen;
    if (until === undefined) {
      if (seen.waitingForInput) break;
      continue;
    }
    for (const [index, news] of [answer.text.stdout, answer.text.stderr].entries()) {
      const wanted = earlier[index].length < LOOK_BACK ? until : notAtStart(until);
      const decided = earlier[index] + news;
      const text = decided + peek.provisional[index];
      if (text !== '' && matches(text, wanted)) return true;
      earlier[index] = decided.slice(-LOOK_BACK);
    }
  }
  return false;
}

/**
 * @typedef {object} Wait
 * @property {number} wait The most milliseconds.
 * @property {string | RegExp} [until]
 * @property {boolean} [hasTerminal] Only then can a job be seen to wait for input.
 * @property {boolean} [endsWithShell] The shell's exit ends the wait, though other processes run on.
 * @property {AbortSignal} [signal] Ends the wait.
 */

/**
 * Waits as `read` does, and leaves the output unread.
 * @param {EngineJob} job
 * @param {Wait} terms
 * @returns {Promise<boolean>} Whether `until` matched.
 */
async function waitForNews(job, { wait, until, hasTerminal, endsWithShell, signal }) {
  const isDone = () => (endsWithShell ? job.isShellDone : !job.running);
  if (wait === 0 || isDone() || signal?.aborted) return false;

  let isOver = false;
  /** @type {((() => void) | undefined)[]} */
  const cleanUps = [];
  try {
    return await new Promise((resolve, reject) => {
      const end = () => resolve(false);
      const timer = wait <= LONGEST_TIMER ? setTimeout(end, wait) : undefined;
      cleanUps.push(() => clearTimeout(timer));
      cleanUps.push(job.watch(() => isDone() && end()));
      cleanUps.push(signal && onAbort(signal, end));
      if (until !== undefined || hasTerminal) {
        watchOutput(job, until, () => isOver).then(resolve, reject);
      }
    });
  } finally {
    isOver = true;
    for (const cleanUp of cleanUps) cleanUp?.();
  }
}

module.exports = { takeReading, waitForNews };
