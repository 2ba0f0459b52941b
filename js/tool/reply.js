'use strict';

// A result as text for the model. The status and the notes come before the streams, so that no
// output can pass for them.

/** @typedef {import('../../index.js').Result} Result */
/** @typedef {{ timeout: number, maxTimeout: number }} Circumstances */

const STREAMS = /** @type {const} */ (['stdout', 'stderr']);
const MOST_PROCESSES_LISTED = 5;

/**
 * @param {Result} result
 * @param {Circumstances} circumstances
 */
function status(result, { timeout, maxTimeout }) {
  if (result.refusedByPolicy) return 'Refused by policy, so nothing ran.';
  if (result.error !== undefined) return 'Could not run the command.';
  if (result.aborted) return 'Cancelled.';
  if (result.timedOut) {
    const advice =
      timeout < maxTimeout
        ? 'If it needs longer, raise "timeout".'
        : 'No longer timeout is allowed.';
    return `Timed out after ${timeout} ms and was stopped. ${advice}`;
  }
  return result.signal ? `Ended by ${result.signal}` : `Exit code ${result.exitCode}`;
}

/**
 * @param {Result} result
 */
function summaryNotes({ truncated }) {
  return STREAMS.flatMap((stream) => {
    if (!truncated?.[stream]) return [];
    const { logFile, logError } = truncated[stream];
    const caveat = logError ? ` (${logError})` : '';
    const log = logFile ? `Grep the full log${caveat}: ${logFile}` : `There is no log${caveat}.`;
    return `${stream} was summarized. ${log}`;
  });
}

/** @param {Result} result */
function maskNotes({ redactions = {} }) {
  const count = Object.values(redactions).reduce((sum, masks) => sum + masks, 0);
  if (count === 0) return [];
  return [`${count} ${count === 1 ? 'secret was' : 'secrets were'} masked as [REDACTED].`];
}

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
  const sections = STREAMS.filter((stream) => result[stream] !== '').map(
    (stream) => `[${stream}]\n${result[stream].replace(/\r?\n$/, '')}`,
  );
  return sections.length > 0 ? sections : ['[no output]'];
}

/**
 * @param {Result} result
 * @param {Circumstances} circumstances
 */
function formatReply(result, circumstances) {
  return [
    status(result, circumstances),
    ...summaryNotes(result),
    ...maskNotes(result),
    ...processNotes(result),
    ...streams(result),
  ].join('\n');
}

module.exports = { formatReply };
