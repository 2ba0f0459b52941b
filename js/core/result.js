'use strict';

// Turns the addon's outcome into a result, with its notices in the library's words.

/** @typedef {import('./wire.js').Notice} Notice */
/** @typedef {import('../../index.js').Result} Result */

const MEBIBYTE = 2 ** 20;

/**
 * A job's end before any front end has worded it. `result.stderr` is the command's alone.
 * @typedef {{ result: Result, notices: Notice[] }} Report
 */

/**
 * @param {import('./wire.js').Outcome} outcome
 * @param {string} stdout
 * @param {string} stderr
 * @returns {Report}
 */
function toReport({ ok, notices, ...rest }, stdout, stderr) {
  return { result: { ok, stdout, stderr, ...rest }, notices };
}

/**
 * For a command that never reached the addon.
 * @param {string} error
 */
function notStarted(error) {
  /** @type {Notice[]} */
  const notices = [{ kind: 'failed', message: error }];
  const outcome = { ok: false, exitCode: null, timedOut: false, signal: null, error, notices };
  return toReport(outcome, '', '');
}

/**
 * @param {import('./wire.js').Limit} limit
 * @param {number} most
 */
function wordLimit(limit, most) {
  if (limit === 'processes') return `${most} ${most === 1 ? 'process' : 'processes'}`;
  return `${most % MEBIBYTE === 0 ? `${most / MEBIBYTE} MiB` : `${most} bytes`} of memory`;
}

/**
 * @param {Notice} notice
 * @param {string} [otherWay] How else this front end's user can leave a process running.
 */
function wordNotice(notice, otherWay = " or use background: 'release'") {
  switch (notice.kind) {
    case 'directoryGone':
      return `The directory ${notice.missing} no longer exists, so the command ran in ${notice.instead}.`;
    case 'outputHeld': {
      const status = notice.exitCode === null ? '' : ` with code ${notice.exitCode}`;
      return (
        `The shell had exited${status}, but process ${notice.pid} (${notice.command}) still held its output open. ` +
        `To leave a process running, redirect its output (command >log 2>&1 &)${otherWay}.`
      );
    }
    case 'timedOut':
      return `Command timed out after ${notice.timeout}ms`;
    case 'limitExceeded':
      return `Command stopped: it passed its limit of ${wordLimit(notice.limit, notice.most)}`;
    case 'refused':
      return `[autonomy-policy] command refused: ${notice.reason}`;
    case 'failed':
      return notice.message;
  }
}

/**
 * The path or host is quoted, since the command chose it.
 * @param {import('../../index.js').Denial} denial
 */
function wordDenial(denial) {
  if (denial.kind === 'network')
    return `connecting to ${JSON.stringify(denial.host)} on port ${denial.port}`;
  return `${denial.kind === 'read' ? 'reading' : 'writing'} ${JSON.stringify(denial.path)}`;
}

/**
 * Our own words go on lines of their own, after whatever the command wrote to stderr.
 * @param {Report} report
 * @param {(notice: Notice) => string} [word]
 * @returns {Result}
 */
function toResult({ result, notices }, word = wordNotice) {
  if (notices.length === 0) return result;
  const { stderr } = result;
  const lineEnd = stderr === '' || stderr.endsWith('\n') ? '' : '\n';
  return { ...result, stderr: stderr + lineEnd + notices.map((notice) => word(notice)).join('\n') };
}

module.exports = { notStarted, toReport, toResult, wordDenial, wordLimit, wordNotice };
