'use strict';

// A result of `createShellTool`'s as text for the model. The status and the notes come before the
// streams, so that no output can pass for them.

const { toResult, wordNotice } = require('../core/result.js');
const { guardNotes, section, statusOf, summaryNotes } = require('./notes.js');

/** @typedef {import('../../index.js').Result} Result */

const STREAMS = /** @type {const} */ (['stdout', 'stderr']);
const MOST_PROCESSES_LISTED = 5;

/** @param {Result} result */
function processNotes({ leftovers = [] }) {
  return [false, true].flatMap((killed) => {
    const processes = leftovers.filter((leftover) => leftover.killed === killed);
    if (processes.length === 0) return [];
    const listed = processes
      .slice(0, MOST_PROCESSES_LISTED)
      .map(({ pid, command }) => `pid ${pid} ${JSON.stringify(command)}`);
    if (processes.length > listed.length) listed.push(`${processes.length - listed.length} more`);
    return `${killed ? 'Stopped in the background' : 'Still running'}: ${listed.join(', ')}`;
  });
}

/** @param {Result} result */
function streams(result) {
  const filled = STREAMS.filter((stream) => result[stream] !== '');
  if (filled.length === 0) return ['[no output]'];
  return filled.map((stream) => section(stream, result[stream]));
}

/**
 * @param {import('../core/result.js').Report} report
 * @param {{ timeout: number, maxTimeout: number }} circumstances
 */
function formatReply(report, { timeout, maxTimeout }) {
  // The status tells of a timeout.
  const notices = report.notices.filter(({ kind }) => kind !== 'timedOut');
  const result = toResult({ ...report, notices }, (notice) => wordNotice(notice, ''));
  const advice =
    timeout < maxTimeout ? 'If it needs longer, raise "timeout".' : 'No longer timeout is allowed.';
  return [
    statusOf(result, `Timed out after ${timeout} ms and was stopped. ${advice}`),
    ...STREAMS.flatMap((stream) => summaryNotes(stream, result.truncated?.[stream])),
    ...guardNotes(result),
    ...processNotes(result),
    ...streams(result),
  ].join('\n');
}

module.exports = { formatReply };
