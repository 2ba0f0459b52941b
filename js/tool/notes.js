'use strict';

// The notes of a reply, which stand between its outcome and its output. Advice names only what the
// model can do.

const fs = require('node:fs');
const { wordDenial } = require('../core/result.js');

/**
 * What is new of a command.
 * @typedef {import('../core/result.js').FullReading & Pick<import('../../index.js').Result, 'leftovers'>
 *   & Pick<import('../core/wire.js').Reading, 'lastLines'>} News
 */

/** How many denials or processes one note names. */
const MOST_LISTED = 5;
/** How much of its output comes with the news that a job has ended. */
const LAST = { lines: 12, characters: 1000 };

const SURVIVED_INTERRUPT = 'It was sent Ctrl-C, and has not ended yet. "stop" ends it for certain.';

/** Git goes on after this, and may even exit with 0. */
const GIT_LEFT_A_FILE = /^(error|warning): unable to (unlink|create file) /m;
const OUT_OF_STEP =
  'Git could not update those files, so the working tree is out of step: do not commit it. To repair it, with that access, `git restore` what `git status` shows that this command left changed, delete what it left untracked, and then repeat it.';

/** @param {string[]} items */
function list(items, most = MOST_LISTED) {
  const more = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...more].join(', ');
}

/** @param {import('../core/wire.js').Notice} notice */
function noticeNotes(notice) {
  // The outcome tells of a timeout.
  if (notice.kind === 'timedOut') return [];
  return notice.kind === 'refused' ? `Reason: ${notice.reason}` : notice.text;
}

/**
 * What the sandbox's guards did to a command. Each guard's note belongs in this list.
 * @param {News} news
 * @param {boolean} isMerged
 * @param {string} [access] What the model can ask for to lift its denials, as JSON.
 */
const guardNotes = (news, isMerged, access) => [
  ...summaryNotes(isMerged ? 'The output' : 'stdout', news.truncated?.stdout),
  ...summaryNotes('stderr', news.truncated?.stderr),
  ...maskNotes(news),
  ...lineEndNotes(news),
  ...denialNotes(news, access),
  ...leftoverNotes(news),
];

/**
 * @param {string} name The stream's.
 * @param {import('../../index.js').Truncation | undefined} truncation
 */
function summaryNotes(name, truncation) {
  if (!truncation) return [];
  const { logFile, logError } = truncation;
  const caveat = logError ? ` (${logError})` : '';
  const summarized = `${name} was summarized.`;
  if (!logFile) return [`${summarized} There is no log${caveat}.`];
  if (!fs.existsSync(logFile)) return [`${summarized} Its full log is lost: it has been deleted.`];
  return [`${summarized} Grep the full log${caveat}: ${logFile}`];
}

/** @param {News} news */
function maskNotes({ redactions = {} }) {
  const count = Object.values(redactions).reduce((sum, masks) => sum + masks, 0);
  if (count === 0) return [];
  return [`${count} ${count === 1 ? 'secret was' : 'secrets were'} masked.`];
}

/**
 * A file with masks may be written back, and a CR is easy to overlook. HTTP's headers always have one,
 * and so has all output on Windows.
 * @param {News} news
 */
function lineEndNotes({ redactions, stdout }) {
  if (!redactions || process.platform === 'win32') return [];
  const hasCrlf = (/** @type {string} */ line) => line.includes('[REDACTED') && line.endsWith('\r');
  const isWorthTelling = stdout.split('\n').some(hasCrlf) && !/\bHTTP\/\d/.test(stdout);
  return isWorthTelling ? ['Lines end in CRLF. Keep the CRs if you write them back.'] : [];
}

/**
 * @param {News} news
 * @param {string} [access]
 */
function denialNotes({ denials = [], stdout, stderr }, access) {
  if (denials.length === 0) return [];
  const remedy = access
    ? `send the command again with "access": ${access}`
    : 'ask the user to allow it.';
  return [
    `Blocked by the sandbox: ${list(denials.map(wordDenial))}.`,
    `That is its rule, so retrying, sudo, chmod and chown cannot help. Do without, or ${remedy}`,
    ...(GIT_LEFT_A_FILE.test(stdout + stderr) ? [OUT_OF_STEP] : []),
  ];
}

/**
 * For a confined command. The kernel cannot widen a process's rules, so new paths bring a new set of them.
 * @param {News} news
 */
function killNotes({ stdout }) {
  if (!/kill(ing pid \d+ failed)?:.{0,20} Operation not permitted/.test(stdout)) return [];
  return [
    'The sandbox lets kill reach only what was started in it since its paths last changed. Stop an older job with shell_job.',
  ];
}

/** @param {News} news */
function leftoverNotes({ leftovers = [] }) {
  return [false, true].flatMap((killed) => {
    const processes = leftovers
      .filter((leftover) => leftover.killed === killed)
      .map(({ pid, command }) => `pid ${pid} ${JSON.stringify(command)}`);
    if (processes.length === 0) return [];
    return `${killed ? 'Stopped in the background' : 'Still running'}: ${list(processes)}`;
  });
}

/**
 * @param {News} news
 * @param {string | undefined} until
 */
function untilNotes({ running, truncated, stdout }, until) {
  const isMissing = running && until && !truncated && !stdout.includes(until);
  return isMissing ? ['The text of "until" has not appeared.'] : [];
}

/**
 * @param {string} input
 * @param {string | undefined} failure
 * @param {boolean} isRunning
 */
function inputNotes(input, failure, isRunning) {
  if (failure) return [`Not all of the input was typed: ${failure}`];
  // A single key or a control sequence is meant as it is.
  const looksLikeALine = /^\P{Cc}{2,}$/u.test(input);
  return isRunning && looksLikeALine ? ['The input had no newline, so Enter was not pressed.'] : [];
}

/**
 * For a command whose shell has exited within its call, leaving processes.
 * @param {number} id
 * @param {boolean} hasJobTool
 */
const leftBehindNote = (id, hasJobTool) =>
  hasJobTool
    ? `Running as job ${id}: what the command left in the background.`
    : `What the command left in the background keeps running, as job ${id}. To see its later output, redirect it to a file.`;

/** @param {{ id: number }} job */
const unseenExitNote = ({ id }) =>
  `The shell of job ${id} has exited, and left processes running. shell_job has its exit code.`;

/**
 * @param {{ id: number, title: string }} job
 * @param {string} line It is quoted, since it stands among the notes.
 */
const unreadFailureNotes = ({ id, title }, line) => [
  `Job ${id} has unread output with a failure in it. Read it with shell_job.`,
  `  It runs: ${title}`,
  `  > ${line}`,
];

/**
 * The end of what a job printed unread. The lines are quoted, since they stand among the notes.
 * @param {News | undefined} unread
 * @param {boolean} hasJobTool
 */
function lastLines(unread, hasJobTool) {
  const text =
    `${unread?.lastLines?.text ?? unread?.stdout ?? ''}${unread?.stderr ?? ''}`.trimEnd();
  if (text === '') return [];
  const end = text.slice(-LAST.characters).replace(/^[\udc00-\udfff]/, '');
  const lines = end.split('\n').slice(-LAST.lines);
  const hasMore = hasJobTool && lines.join('\n').length < text.length;
  const lead = hasMore ? 'Its last lines (shell_job has more):' : 'Its last lines:';
  return [lead, ...lines.map((line) => `> ${line}`)];
}

module.exports = {
  guardNotes,
  inputNotes,
  killNotes,
  lastLines,
  leftBehindNote,
  list,
  noticeNotes,
  unreadFailureNotes,
  SURVIVED_INTERRUPT,
  unseenExitNote,
  untilNotes,
};
