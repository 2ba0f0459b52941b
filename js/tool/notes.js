'use strict';

// What both tools tell the model of a result. Advice names only what the model can do.

const { wordDenial } = require('../core/result.js');

/** @typedef {import('../../index.js').Result} Result */

const REFUSED = 'Refused by policy, so nothing ran.';
const CANCELLED = 'Cancelled.';
const MOST_DENIALS_LISTED = 5;

/**
 * @param {Result} result
 * @param {string} timedOut What to say if it did.
 */
function statusOf(result, timedOut) {
  if (result.refusedByPolicy) return REFUSED;
  if (result.error !== undefined) return 'Could not run the command.';
  if (result.aborted) return CANCELLED;
  if (result.timedOut) return timedOut;
  if (result.limitExceeded) return `Stopped at the limit on ${result.limitExceeded}.`;
  return result.signal ? `Ended by ${result.signal}` : `Exit code ${result.exitCode}`;
}

/**
 * @param {string} name The stream's.
 * @param {import('../../index.js').Truncation | undefined} truncation
 */
function summaryNotes(name, truncation) {
  if (!truncation) return [];
  const { logFile, logError } = truncation;
  const caveat = logError ? ` (${logError})` : '';
  const log = logFile ? `Grep the full log${caveat}: ${logFile}` : `There is no log${caveat}.`;
  return [`${name} was summarized. ${log}`];
}

/**
 * What the sandbox's guards did to a command. Each guard's note belongs in this list.
 * @param {Partial<Result>} result For a job that still runs, a reading.
 */
const guardNotes = (result) => [...maskNotes(result), ...denialNotes(result)];

/** @param {Partial<Result>} result */
function denialNotes({ denials = [] }) {
  if (denials.length === 0) return [];
  const listed = denials.slice(0, MOST_DENIALS_LISTED).map(wordDenial);
  if (denials.length > listed.length) listed.push(`and ${denials.length - listed.length} more`);
  return [
    `Blocked by the sandbox: ${listed.join(', ')}.`,
    'That is its rule, so retrying, sudo, chmod and chown cannot help. Do without, or ask the user to allow it.',
  ];
}

/** @param {Partial<Result>} result */
function maskNotes({ redactions = {} }) {
  const count = Object.values(redactions).reduce((sum, masks) => sum + masks, 0);
  if (count === 0) return [];
  return [`${count} ${count === 1 ? 'secret was' : 'secrets were'} masked as [REDACTED].`];
}

/**
 * @param {string} name
 * @param {string} text
 */
const section = (name, text) => `[${name}]\n${text.replace(/\r?\n$/, '')}`;

module.exports = { CANCELLED, guardNotes, REFUSED, section, statusOf, summaryNotes };
