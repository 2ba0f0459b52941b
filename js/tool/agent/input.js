'use strict';

// What the model may send to `shell` and to `shell_job`. The types are plain, since Gemini refuses a
// list of them.

const check = require('../../core/checks.js');
const { checkCommand } = require('../define.js');

/** @typedef {import('../../../tool.js').CommandInput} CommandInput */
/** @typedef {import('../../../tool.js').JobInput} JobInput */

/** Milliseconds to wait, where the model does not say. */
const WAIT = { usual: 30_000, background: 2000, afterInput: 5000 };

const flag = check.oneOf(true, false);
const milliseconds = check.number('a number of milliseconds, 0 or more', (ms) => ms >= 0);

/**
 * Some models fill in every field, with `null` or `""` for those that they have no use for.
 * @param {Record<string, unknown>} fields
 * @param {Record<string, check.Check>} checks
 */
function checkGiven(fields, checks) {
  const given = Object.entries(fields).filter(([, value]) => value !== null && value !== '');
  return check.checkOptions(Object.fromEntries(given), checks, 'the tool');
}

/** @type {import('../define.js').Form<CommandInput>} */
const COMMAND_FORM = {
  properties: {
    command: { type: 'string', description: 'The command line to run.' },
    wait: {
      type: 'number',
      description: `Milliseconds to wait before it goes on as a job. Default ${WAIT.usual}.`,
    },
    until: {
      type: 'string',
      description: 'Stop waiting once the output holds this plain text, such as "Listening".',
    },
    background: {
      type: 'boolean',
      description: 'For a server or a watcher: return early, and never time out.',
    },
    tty: { type: 'boolean', description: 'Give it a terminal, so that you can answer prompts.' },
  },
  required: ['command'],
  check: ({ command, ...others }) => ({
    command: checkCommand(command),
    ...checkGiven(others, { wait: milliseconds, until: check.string, background: flag, tty: flag }),
  }),
  usage:
    'Send an object with "command" (a string) and, if needed, "wait" (milliseconds), "until", "background" and "tty".',
};

/** @type {import('../define.js').Form<JobInput>} */
const JOB_FORM = {
  properties: {
    id: { type: 'integer', description: "The job's number. Leave it out to list the jobs." },
    wait: {
      type: 'number',
      description: `Milliseconds to wait for the job to end or to prompt. Default 0, or ${WAIT.usual} with "until", or ${WAIT.afterInput} with "input".`,
    },
    until: {
      type: 'string',
      description: 'Stop waiting once the new output holds this plain text.',
    },
    input: {
      type: 'string',
      description:
        'Keys to type into a job that has "tty". End a line with a newline, which presses Enter. \\u0003 is Ctrl-C.',
    },
    stop: { type: 'boolean', description: 'End the job and all that it started.' },
  },
  required: [],
  check(fields) {
    const id = check.number('a whole number', Number.isInteger);
    const checks = { id, wait: milliseconds, until: check.string, input: check.string, stop: flag };
    const given = /** @type {JobInput} */ (checkGiven(fields, checks));
    if (given.id === undefined && (given.stop || given.input || given.until)) {
      throw new TypeError('"stop", "input" and "until" need an "id"');
    }
    if (given.stop && given.input) throw new TypeError('"stop" and "input" exclude each other');
    return given;
  },
  usage:
    'Send {} to list the jobs, or "id" (an integer) and, if needed, "wait" (milliseconds), "until", "input" or "stop".',
};

/** @param {CommandInput} input */
const waitForCommand = ({ wait, until, background }) =>
  wait ?? (background && !until ? WAIT.background : WAIT.usual);

/** @param {JobInput} input */
function waitForJob({ wait, until, input }) {
  if (until) return wait ?? WAIT.usual;
  return wait ?? (input ? WAIT.afterInput : 0);
}

module.exports = { COMMAND_FORM, JOB_FORM, waitForCommand, waitForJob };
