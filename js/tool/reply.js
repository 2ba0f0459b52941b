'use strict';

// A reply to the model. It stays data until an adapter has it worded.

/** @typedef {import('./outcome.js').Outcome} Outcome */

/**
 * @typedef {object} Reply
 * @property {Outcome} outcome
 * @property {string[]} notes
 * @property {{ stdout: string, stderr: string, isMerged: boolean }} [output] Absent if nothing ran.
 */

/**
 * @param {string} problem
 * @param {string[]} notes
 * @returns {Reply}
 */
const invalid = (problem, ...notes) => ({ outcome: { kind: 'invalid', problem }, notes });

/**
 * For a call in which nothing ran.
 * @param {'cancelled' | 'refused' | 'accessRefused' | 'closed'} kind
 * @param {string[]} notes
 * @returns {Reply}
 */
const notRun = (kind, ...notes) => ({ outcome: { kind }, notes });

/**
 * Why a command may not start, or an input not be typed. `reason` is redacted.
 * @typedef {{ kind: 'invalid' | 'refused' | 'accessRefused', reason: string }} Refusal
 */

/** @param {Refusal} refusal */
function replyToRefusal({ kind, reason }) {
  if (kind === 'invalid') return invalid(reason);
  return notRun(kind, kind === 'refused' ? `Reason: ${reason}` : reason);
}

/**
 * @param {Outcome} outcome
 * @returns {string}
 */
function wordOutcome(outcome) {
  switch (outcome.kind) {
    case 'exited':
      return `Exit code ${outcome.exitCode}`;
    case 'signalled':
      return `Ended by ${outcome.signal ?? 'a signal'}`;
    case 'timedOut':
      return `Timed out after ${outcome.timeout} ms and was stopped.${timeoutAdvice(outcome)}`;
    case 'overLimit':
      return `Stopped at the limit on ${outcome.limit}.`;
    case 'cancelled':
      return 'Cancelled.';
    case 'invalid':
      return `Invalid input, so nothing ran: ${outcome.problem}.`;
    case 'refused':
      return 'Refused by policy, so nothing ran.';
    case 'accessRefused':
      return 'Access was not granted, so nothing ran.';
    case 'failed':
      return 'Could not run the command.';
    case 'closed':
      return 'This tool has been closed, so nothing ran. It cannot run any more commands.';
    case 'running': {
      const running = `Running as job ${outcome.id}`;
      if (outcome.isWaitingForInput) return `${running}, waiting for input`;
      if (!outcome.shell) return running;
      return `${running}. ${wordOutcome(outcome.shell)} for its shell, which left processes running.`;
    }
    case 'jobEnded': {
      const ended = `Job ${outcome.id} ended.`;
      if (outcome.end.kind === 'cancelled') return `${ended} Stopped.`;
      // Nobody learns the exit code of a process whose shell has gone.
      const whose = outcome.hasOutlivedShell
        ? " (the shell's, not that of what it left running)"
        : '';
      return `${ended} ${wordOutcome(outcome.end)}${whose}`;
    }
    case 'listed': {
      const lines = outcome.jobs.map(({ id, title }) => `Running as job ${id}: ${title}`);
      return lines.join('\n') || 'No job is running.';
    }
  }
}

/** @param {{ canBeRaised?: boolean }} outcome */
function timeoutAdvice({ canBeRaised }) {
  if (canBeRaised === undefined) return '';
  return canBeRaised ? ' If it needs longer, raise "timeout".' : ' No longer timeout is allowed.';
}

/**
 * The CR stays, so that a CRLF file can be written back as it was. On Windows all output has one.
 * @param {string} text
 */
const withoutLastLineEnd = (text) =>
  text.replace(process.platform === 'win32' ? /\r?\n$/ : /\n$/, '');

/**
 * The outcome and the notes come before the output, so that no output can pass for them.
 * @param {Reply} reply
 * @param {string} [silence] What stands for no output.
 */
function toText({ outcome, notes, output }, silence) {
  const lines = [wordOutcome(outcome), ...notes];
  if (!output) return lines.join('\n');
  const { stdout, stderr, isMerged } = output;
  const sections = Object.entries(isMerged ? { output: stdout } : { stdout, stderr })
    .filter(([, text]) => text !== '')
    .map(([name, text]) => `[${name}]\n${withoutLastLineEnd(text)}`);
  silence ??= outcome.kind === 'running' ? '[no output yet]' : '[no output]';
  return [...lines, sections.join('\n') || silence].join('\n');
}

module.exports = { invalid, notRun, replyToRefusal, toText, wordOutcome };
