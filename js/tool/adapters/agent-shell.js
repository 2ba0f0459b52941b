'use strict';

// `createAgentShell`: the two tools `shell` and `shell_job`.

const check = require('../../core/checks.js');
const { agents } = require('../../core/defaults.js');
const { NO_TIMEOUT, SESSION_OPTIONS } = require('../../core/options.js');
const { ACCESS } = require('../access.js');
const { defineTool, signalsIn } = require('../define.js');
const { describeGuards, shellName } = require('../description.js');
const { COMMAND, field } = require('../form.js');
const { MOST_RUNNING } = require('../jobs.js');
const { ON_WINDOWS, TOOL_OPTIONS, timeoutFor, toSettings } = require('../settings.js');
const { Shell } = require('../shell.js');

/** @typedef {import('../settings.js').Settings} Settings */
/** @typedef {import('../define.js').Context} Context */

/**
 * An input that has been checked, and so holds no `null`.
 * @template Input
 * @typedef {{ [Name in keyof Input]: Name extends 'access' ? import('../../../index.js').Access : Exclude<Input[Name], null> }} Checked
 */

/** Milliseconds to wait, where the model does not say. */
const WAIT = { usual: 30_000, background: 2000, afterInput: 5000 };

// Whatever a command leaves in the background is a job, and only the model gives a command input.
const { background: _, input: __, ...SHARED_OPTIONS } = SESSION_OPTIONS;

const AGENT_OPTIONS = {
  approve: check.callback,
  approveAccess: check.callback,
  onResult: check.callback,
  ...TOOL_OPTIONS,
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
    cwd: field.path('The directory for this command alone.'),
    timeout: field.timeout('Milliseconds to wait before it is stopped. Rarely needed.'),
    description: field.text('A few words on what the command is for. Optional.'),
  },
};

/** @type {import('../form.js').Form} */
const JOB_FORM = {
  fields: {
    id: field.count("The job's number. Leave it out to list the jobs."),
    wait: field.wait(
      `Milliseconds to wait for the job to end or to prompt. Default 0, or ${WAIT.usual} with "until", or ${WAIT.afterInput} with "input".`,
    ),
    until: field.text('Stop waiting once the new output holds this plain text.'),
    input: field.text(
      'Keys to type into a job that has "tty". End a line with a newline, which presses Enter. \\u0003 is Ctrl-C, which any job takes.',
    ),
    tail: field.count('Return only so many last lines of the new output.'),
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
function describeShell({ options, timeout, approve }) {
  const carried = ON_WINDOWS
    ? 'The directory carries'
    : 'The directory, variables and functions carry';
  const deadline =
    timeout < NO_TIMEOUT ? ` Any other command is stopped after ${timeout / 1000} s.` : '';
  const canType = !ON_WINDOWS && (!options.policy || approve);
  return [
    `Runs a command in ${shellName(options)} and returns its exit code and output.`,
    `${carried} over to later commands, except from a background job.`,
    `A command that outlasts "wait" goes on as a job: see shell_job. Send a server with "background".${deadline}`,
    `Stdin has no input, and there is no editor. ${canType ? 'To answer prompts, send "tty".' : 'Prompts cannot be answered.'}`,
    ...describeGuards(options, approve !== undefined),
    ...(options.confine
      ? ['For what the sandbox blocks, or to let the user open a server, send "access".']
      : []),
  ].join('\n');
}

const JOB_DESCRIPTION = [
  'Reads, waits for, types into or stops a job that the shell tool started.',
  "It returns only the output that is new, and at the job's end the exit code.",
  `You need not poll: the next reply tells you of a job that has ended. At most ${MOST_RUNNING} run at once.`,
].join('\n');

/** @param {Checked<import('../../../tool.js').CommandInput>} input It has no `wait`. */
function waitForCommand({ until, background, timeout }) {
  if (until) return timeout ?? WAIT.usual;
  if (background) return WAIT.background;
  // A model that gives a timeout expects the call to last until the command ends or is stopped.
  return timeout ? Infinity : WAIT.usual;
}

/** @param {Checked<import('../../../tool.js').JobInput>} input It has no `wait`. */
function waitForJob({ until, input }) {
  if (until) return WAIT.usual;
  return input ? WAIT.afterInput : 0;
}

/**
 * @param {number} wait
 * @param {string | undefined} until
 * @param {Context} [context]
 * @returns {import('../shell.js').ToolCall}
 */
const toToolCall = (wait, until, context) => ({
  wait: Math.min(wait, context?.maxWait ?? Infinity),
  until,
  signals: signalsIn(context),
  isFromAgentTools: true,
  askForAccess: context?.askForAccess,
});

/**
 * @param {InstanceType<typeof Shell>} shell
 * @param {Settings['options']['tty']} terminalSize For a command that the model sends with `tty`.
 */
function toTools(shell, terminalSize = {}) {
  const { settings } = shell;
  const close = () => shell.close();
  return {
    shell: defineTool({
      name: 'shell',
      description: describeShell(settings),
      form: settings.options.confine
        ? { fields: { ...COMMAND_FORM.fields, access: ACCESS } }
        : COMMAND_FORM,
      close,
      /** @param {Checked<import('../../../tool.js').CommandInput>} input */
      run(input, context) {
        const { command, background: isBackground, tty: hasTerminal, cwd, description } = input;
        const isEndless = isBackground && !input.timeout;
        const timeout = isEndless ? NO_TIMEOUT : timeoutFor(settings, input.timeout);
        const options = { cwd, intent: description, tty: hasTerminal ? terminalSize : undefined };
        const call = toToolCall(input.wait ?? waitForCommand(input), input.until, context);
        return shell.run(
          { command, timeout, options, isBackground, hasTerminal, access: input.access },
          call,
        );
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
        shell.followJob(input, {
          ...toToolCall(input.wait ?? waitForJob(input), input.until, context),
          tail: input.tail,
        }),
    }),
  };
}

/** @type {WeakMap<object, InstanceType<typeof Shell>>} */
const shells = new WeakMap();

/**
 * @param {unknown} options
 * @param {number} firstId That of its first command.
 */
function openAgentShell(options, firstId) {
  const { tty, ...given } = /** @type {Parameters<typeof toSettings>[0]} */ (
    check.checkOptions(options, AGENT_OPTIONS, 'createAgentShell')
  );
  const defaults = { maxOutput: agents.maxOutput, lineNumbers: true };
  const shell = new Shell(toSettings(given, defaults), firstId);
  const agentShell = { tools: toTools(shell, tty), close: () => shell.close() };
  shells.set(agentShell, shell);
  return agentShell;
}

/** @type {typeof import('../../../tool.js').createAgentShell} */
const createAgentShell = (options) => openAgentShell(options, 1);

/** @param {import('../../../tool.js').AgentShell} agentShell */
function shellOf(agentShell) {
  const shell = shells.get(agentShell);
  if (shell) return shell;
  throw check.wrongType('agentShell', 'what createAgentShell returns', agentShell);
}

module.exports = { createAgentShell, openAgentShell, shellOf };
