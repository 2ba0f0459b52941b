'use strict';

// What the agent's shell tells the model. The status and the notes come before the output, so that no
// output can pass for them.

const { wordNotice } = require('../../core/result.js');
const { guardNotes, section, statusOf, summaryNotes } = require('../notes.js');

/** @typedef {InstanceType<typeof import('./command.js').Command>} Command */
/** @typedef {import('../../../index.js').Reading} Reading */

/**
 * @typedef {object} Reply
 * @property {string} status
 * @property {string[]} notes
 * @property {Reading} [reading] Absent if nothing ran.
 * @property {import('../../../index.js').Result} [result] There once the command has ended.
 */

/** How much of its output comes with the news that a job has ended. */
const LAST = { lines: 12, characters: 1000 };
const LONGEST_TITLE = 80;

/**
 * @param {string} status
 * @param {string[]} notes
 * @returns {Reply}
 */
const bare = (status, ...notes) => ({ status, notes });

/** @param {string} line Redacted. */
function titleOf(line) {
  const oneLine = line.trim().replace(/\s+/g, ' ');
  if (oneLine.length <= LONGEST_TITLE) return oneLine;
  return `${oneLine.slice(0, LONGEST_TITLE).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** @param {Command} command One that has ended. */
function endStatus({ timeout, report }) {
  const { result } = /** @type {import('../../core/result.js').Report} */ (report);
  return statusOf(result, `Timed out after ${timeout} ms and was stopped.`);
}

/** @param {Command} job One that has ended. */
function jobEndStatus(job) {
  if (job.report?.result.aborted) return `Job ${job.id} ended. Stopped.`;
  // Nobody learns the exit code of a process whose shell has gone.
  const whose = job.hasOutlivedShell ? " (the shell's, not that of what it left running)" : '';
  return `Job ${job.id} ended. ${endStatus(job)}${whose}`;
}

/** @param {Reading} reading */
const shellExit = ({ exitCode }) => (exitCode === null ? 'No exit code' : `Exit code ${exitCode}`);

/**
 * @param {Command} job
 * @param {Reading} reading
 */
function runningStatus({ id, hasOutlivedShell }, reading) {
  if (reading.waitingForInput) return `Running as job ${id}, waiting for input`;
  if (!hasOutlivedShell) return `Running as job ${id}`;
  return `Running as job ${id}. ${shellExit(reading)} for its shell, which left processes running.`;
}

/**
 * The status and the note for a command whose shell has exited within its call, leaving processes.
 * @param {Command} command
 * @param {Reading} reading
 * @param {boolean} hasJobTool
 */
function leftBehind({ id }, reading, hasJobTool) {
  const note = hasJobTool
    ? `Running as job ${id}: what the command left in the background.`
    : `What the command left in the background keeps running, as job ${id}. To see its later output, redirect it to a file.`;
  return [reading.exitCode === null ? 'Ended by a signal' : shellExit(reading), note];
}

/** @param {import('../../core/wire.js').Notice} notice */
function noticeNotes(notice) {
  // The status tells of a timeout.
  if (notice.kind === 'timedOut') return [];
  return notice.kind === 'refused' ? `Reason: ${notice.reason}` : wordNotice(notice, '');
}

/**
 * @param {Command} job
 * @param {Reading} reading
 * @param {string} [until]
 */
function jobReply(job, reading, until) {
  const { running, stdout, truncated, redactions, denials } = reading;
  const result = running ? undefined : job.report?.result;
  const notes = [
    ...job.takeNotices().flatMap(noticeNotes),
    ...summaryNotes('The output', truncated?.stdout),
    ...summaryNotes('stderr', truncated?.stderr),
    // The result counts the masks and denials of earlier readings too.
    ...guardNotes({ ...result, redactions, denials }),
  ];
  if (running && until && !truncated && !stdout.includes(until)) {
    notes.push('The text of "until" has not appeared.');
  }
  const status = running ? runningStatus(job, reading) : jobEndStatus(job);
  return { status, notes, reading, result };
}

/**
 * @param {string} input
 * @param {string | undefined} failure
 * @param {Reading} reading
 */
function inputNotes(input, failure, { running }) {
  if (failure) return [`Not all of the input was typed: ${failure}`];
  // A single key or a control sequence is meant as it is.
  const looksLikeALine = /^\P{Cc}{2,}$/u.test(input);
  return running && looksLikeALine ? ['The input had no newline, so Enter was not pressed.'] : [];
}

/**
 * The news that a job has ended. Its lines are quoted, since they stand among the notes.
 * @param {Command} job
 * @param {boolean} hasJobTool
 */
function unseenEndNotes(job, hasJobTool) {
  const heading = [jobEndStatus(job), `  It ran: ${job.title}`];
  const unread = `${job.unread?.stdout ?? ''}${job.unread?.stderr ?? ''}`.trimEnd();
  if (unread === '') return heading;
  const end = unread.slice(-LAST.characters).replace(/^[\udc00-\udfff]/, '');
  const lines = end.split('\n').slice(-LAST.lines);
  const hasMore = hasJobTool && lines.join('\n').length < unread.length;
  const lead = hasMore ? 'Its last lines (shell_job has more):' : 'Its last lines:';
  return [...heading, `  ${lead}`, ...lines.map((line) => `  > ${line}`)];
}

/** @param {Command} job */
const unseenExitNote = ({ id }) =>
  `The shell of job ${id} has exited, and left processes running. shell_job has its exit code.`;

/** @param {Command[]} jobs */
function listJobs(jobs) {
  const running = jobs.filter((job) => !job.report);
  const lines = running.map(({ id, title }) => `Running as job ${id}: ${title}`);
  return lines.length > 0 ? lines : ['No job is running.'];
}

/**
 * @param {Reply} reply
 * @param {string} [silence] What stands for no output.
 */
function toText({ status, notes, reading, result }, silence = '[no output]') {
  const lines = [status, ...notes];
  if (reading?.stdout) lines.push(section('output', reading.stdout));
  else if (reading && !result?.refusedByPolicy && result?.error === undefined) lines.push(silence);
  return lines.join('\n');
}

module.exports = {
  bare,
  endStatus,
  inputNotes,
  jobReply,
  leftBehind,
  listJobs,
  titleOf,
  toText,
  unseenEndNotes,
  unseenExitNote,
};
