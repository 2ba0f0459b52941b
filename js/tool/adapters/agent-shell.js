'use strict';

// `createAgentShell`: the two tools `shell` and `shell_job`.

const check = require('../../core/checks.js');
const { agents } = require('../../core/defaults.js');
const { NO_TIMEOUT, OPTIONS } = require('../../core/options.js');
const { defineTool, signalsIn } = require('../define.js');
const { describeGuards, shellName } = require('../description.js');
const { COMMAND, field } = require('../form.js');
const { MOST_RUNNING } = require('../jobs.js');
const { checkMaxTimeout, toSettings } = require('../settings.js');
const { Shell } = require('../shell.js');
const { ON_WINDOWS } = require('../surroundings.js');

/** @typedef {import('../settings.js').Settings} Settings */
/** @typedef {import('../define.js').Context} Context */

/**
 * An input that has been checked, and so holds no `null`.
 * @template Input
 * @typedef {{ [Name in keyof Input]: Exclude<Input[Name], null> }} Checked
 */

/** Milliseconds to wait, where the model does not say. */
const WAIT = { usual: 30_000, background: 2000, afterInput: 5000 };

// Whatever a command leaves in the background is a job, and only the model gives a command input.
const { background: _, input: __, ...SHARED_OPTIONS } = OPTIONS;

const AGENT_OPTIONS = {
  approve: check.callback,
  onResult: check.callback,
  maxTimeout: checkMaxTimeout,
  ...SHARED_OPTIONS,
};

/** @type {import('../form.js').Form} */
const COMMAND_FORM = {
  fields: {
    command: COMMAND,
    wait: field.wait(`Milliseconds to wait before it goes on as a job. Default ${WAIT.usual}.`),
    until: field.text('Stop waiting once the output holds this plain text, such as "Listening".'),
    background: field.flag('For a server or a watcher: return early, and never time out.'),
    tty: field.flag('Give it a terminal, so that you can answer prompts.'),
  },
};

/** @type {import('../form.js').Form} */
const JOB_FORM = {
  fields: {
    id: field.integer("The job's number. Leave it out to list the jobs."),
    wait: field.wait(
      `Milliseconds to wait for the job to end or to prompt. Default 0, or ${WAIT.usual} with "until", or ${WAIT.afterInput} with "input".`,
    ),
    until: field.text('Stop waiting once the new output holds this plain text.'),
    input: field.text(
      'Keys to type into a job that has "tty". End a line with a newline, which presses Enter. \\u0003 is Ctrl-C.',
    ),
    stop: field.flag('End the job and all that it started.'),
  },
  checkTogether({ id, stop, input, until }) {
    if (id === undefined && (stop || input || until)) {
      throw new TypeError('"stop", "input" and "until" need an "id"');
    }
    if (stop && input) throw new TypeError('"stop" and "input" exclude each other');
  },
};

/** @param {Settings} settings */
function describeShell({ call, timeout, approve }) {
  const carried = ON_WINDOWS
    ? 'The directory carries'
    : 'The directory and exported variables carry';
  const deadline =
    timeout < NO_TIMEOUT ? ` Any other command is stopped after ${timeout / 1000} s.` : '';
  const canType = !ON_WINDOWS && (!call.policy || approve);
  return [
    `Runs a command in ${shellName(call)} and returns its exit code and output.`,
    `${carried} over to later commands, except from a job.`,
    `A command that outlasts "wait" goes on as a job: see shell_job. Send a server with "background".${deadline}`,
    `Stdin is empty, and there is no editor. ${canType ? 'To answer prompts, send "tty".' : 'Prompts cannot be answered.'}`,
    ...describeGuards(call, approve !== undefined),
  ].join('\n');
}

const JOB_DESCRIPTION = [
  'Reads, waits for, types into or stops a job that the shell tool started.',
  "It returns only the output that is new, and at the job's end the exit code.",
  `You need not poll: the next reply tells you of a job that has ended. At most ${MOST_RUNNING} run at once.`,
].join('\n');

/**
 * @param {{ wait?: number, until?: string }} input
 * @param {number} usualWait Where the model gives neither `wait` nor `until`.
 * @param {Context} [context]
 * @returns {import('../shell.js').Turn}
 */
const toTurn = ({ wait, until }, usualWait, context) => ({
  wait: Math.min(wait ?? (until ? WAIT.usual : usualWait), context?.maxWait ?? Infinity),
  until,
  signals: signalsIn(context),
  hasJobTool: true,
});

/** @param {InstanceType<typeof Shell>} shell */
function toTools(shell) {
  const { settings } = shell;
  const close = () => shell.close();
  return {
    shell: defineTool({
      name: 'shell',
      description: describeShell(settings),
      form: COMMAND_FORM,
      close,
      /** @param {Checked<import('../../../tool.js').CommandInput>} input */
      run(input, context) {
        const { command, background: isBackground, tty: hasTerminal } = input;
        const timeout = isBackground ? NO_TIMEOUT : settings.timeout;
        const turn = toTurn(input, isBackground ? WAIT.background : WAIT.usual, context);
        return shell.run({ command, timeout, isBackground, hasTerminal }, turn);
      },
    }),
    shell_job: defineTool({
      name: 'shell_job',
      description: JOB_DESCRIPTION,
      form: JOB_FORM,
      close,
      silence: '[no new output]',
      /** @param {Checked<import('../../../tool.js').JobInput>} input */
      run: (input, context) =>
        shell.attend(input, toTurn(input, input.input ? WAIT.afterInput : 0, context)),
    }),
  };
}

/** @type {WeakMap<object, InstanceType<typeof Shell>>} */
const shells = new WeakMap();

/** @type {typeof import('../../../tool.js').createAgentShell} */
function createAgentShell(options) {
  const { tty, ...given } = /** @type {Parameters<typeof toSettings>[0]} */ (
    check.checkOptions(options, AGENT_OPTIONS, 'createAgentShell')
  );
  const defaults = { maxOutput: agents.maxOutput, lineNumbers: true };
  const shell = new Shell(toSettings({ ...defaults, ...given }, tty));
  const agentShell = { tools: toTools(shell), close: () => shell.close() };
  shells.set(agentShell, shell);
  return agentShell;
}

/** @param {import('../../../tool.js').AgentShell} agentShell */
function shellOf(agentShell) {
  const shell = shells.get(agentShell);
  if (shell) return shell;
  throw check.wrongType('agentShell', 'what createAgentShell returns', agentShell);
}

module.exports = { createAgentShell, shellOf };
