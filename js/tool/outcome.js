'use strict';

// How a call turned out, as data. Each adapter reads this, and never the words that the model gets.

const { constants } = require('node:os');

/**
 * How a command ended, or why it never started.
 * @typedef {{ kind: 'exited', exitCode: number }
 *   | { kind: 'signalled', signal: string | null }
 *   | { kind: 'timedOut', timeout: number, canBeRaised?: boolean }
 *   | { kind: 'overLimit', limit: string }
 *   | { kind: 'invalid', problem: string }
 *   | { kind: 'failed', program?: 'notFound' | 'cannotRun' | null }
 *   | { kind: 'cancelled' | 'refused' | 'accessRefused' | 'closed' }} End
 */

/**
 * A running job has `shell` once its shell has exited and left processes.
 * @typedef {End
 *   | { kind: 'running', id: number, isWaitingForInput: boolean, shell?: End }
 *   | { kind: 'jobEnded', id: number, end: End, hasOutlivedShell: boolean }
 *   | { kind: 'listed', jobs: { id: number, title: string }[] }} Outcome
 */

/** The exit statuses of `timeout(1)`, for what has no exit code of its own. */
const STATUS = { timedOut: 124, notRun: 125, cannotRun: 126, notFound: 127, signalled: 128 };

/**
 * @param {Pick<import('../../index.js').Result, 'exitCode'> & Partial<import('../../index.js').Result>} result
 * @param {import('../core/wire.js').Notice[]} [notices]
 * @returns {End}
 */
function endOf(result, notices = []) {
  if (result.refusedByPolicy) return { kind: 'refused' };
  if (result.error !== undefined) {
    return { kind: 'failed', program: notices.find((notice) => notice.kind === 'failed')?.program };
  }
  if (result.aborted) return { kind: 'cancelled' };
  const timedOut = notices.find((notice) => notice.kind === 'timedOut');
  if (timedOut) return { kind: 'timedOut', timeout: timedOut.timeout };
  if (result.limitExceeded) return { kind: 'overLimit', limit: result.limitExceeded };
  if (result.exitCode === null) return { kind: 'signalled', signal: result.signal ?? null };
  return { kind: 'exited', exitCode: result.exitCode };
}

/**
 * A job that was stopped has not failed: somebody asked for that.
 * @param {Outcome} outcome
 * @returns {boolean}
 */
function isFailure(outcome) {
  switch (outcome.kind) {
    case 'exited':
      return outcome.exitCode !== 0;
    case 'running':
      return outcome.shell !== undefined && isFailure(outcome.shell);
    case 'jobEnded':
      return outcome.end.kind !== 'cancelled' && isFailure(outcome.end);
    default:
      return outcome.kind !== 'listed';
  }
}

/** @param {string | null} signal */
const statusOfSignal = (signal) =>
  STATUS.signalled + (constants.signals[/** @type {NodeJS.Signals} */ (signal)] ?? 0);

/**
 * One number for an outcome. It is 0 only for a command that exited with 0 by itself.
 * @param {Outcome} outcome
 */
function exitStatusOf(outcome) {
  switch (outcome.kind) {
    case 'exited':
      return outcome.exitCode;
    case 'signalled':
      return statusOfSignal(outcome.signal);
    case 'overLimit':
      return statusOfSignal('SIGKILL');
    case 'cancelled':
      return statusOfSignal('SIGTERM');
    case 'timedOut':
      return STATUS.timedOut;
    case 'failed':
      return STATUS[outcome.program ?? 'notRun'];
    default:
      return STATUS.notRun;
  }
}

module.exports = { endOf, exitStatusOf, isFailure, STATUS, statusOfSignal };
