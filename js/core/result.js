'use strict';

// Turns the addon's outcome into a result.

/** @typedef {import('./wire.js').Notice} Notice */
/** @typedef {import('../../index.js').Result} Result */

const MEBIBYTE = 2 ** 20;

/**
 * A job's end before any front end has worded it. `result.stderr` is the command's alone.
 * @typedef {{ result: Result, notices: Notice[] }} Report
 */

/**
 * A reading with what there is to tell a model about it.
 * @typedef {import('../../index.js').Reading & { notices?: Notice[] }} FullReading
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
  const notices = [{ kind: 'failed', message: error, program: null, text: error }];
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
 * The path or host is quoted, since the command chose it.
 * @param {import('../../index.js').Denial} denial
 */
function wordDenial(denial) {
  if (denial.kind === 'network')
    return `connecting to ${JSON.stringify(denial.host)} on port ${denial.port}`;
  return `${denial.kind === 'read' ? 'reading' : 'writing'} ${JSON.stringify(denial.path)}`;
}

/**
 * Our own words go on lines of their own, after whatever the command wrote.
 * @param {string} text
 * @param {string[]} lines
 */
function appendLines(text, lines) {
  const lineEnd = lines.length > 0 && endsMidLine(text) ? '\n' : '';
  return text + lineEnd + lines.join('\n');
}

/** @param {string} text */
const endsMidLine = (text) => text !== '' && !text.endsWith('\n');

/**
 * The engine's words suit every front end, so they leave out an option that only the library has.
 * @param {Notice} notice
 */
const wordForLibrary = ({ kind, text }) =>
  kind === 'outputHeld' ? `${text} Or use background: 'release'.` : text;

/**
 * @param {Report} report
 * @param {(notice: Notice) => string} [word]
 * @returns {Result}
 */
function toResult({ result, notices }, word = wordForLibrary) {
  if (notices.length === 0) return result;
  return { ...result, stderr: appendLines(result.stderr, notices.map(word)) };
}

module.exports = {
  appendLines,
  endsMidLine,
  notStarted,
  toReport,
  toResult,
  wordDenial,
  wordLimit,
};
