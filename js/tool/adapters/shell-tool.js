'use strict';

// `createShellTool`: a preset of the shell with one tool, no jobs and no state between its calls.

const check = require('../../core/checks.js');
const DEFAULTS = require('../../core/defaults.js');
const { NO_TIMEOUT, SESSION_OPTIONS } = require('../../core/options.js');
const { defineTool, signalsIn } = require('../define.js');
const { describeGuards, shellName } = require('../description.js');
const { COMMAND, field } = require('../form.js');
const { TOOL_OPTIONS, timeoutFor, toSettings } = require('../settings.js');
const { Shell } = require('../shell.js');

/** @typedef {import('../settings.js').Settings} Settings */

const SHELL_TOOL_OPTIONS = {
  name: check.filledOsString,
  description: check.filledOsString,
  ...TOOL_OPTIONS,
  ...SESSION_OPTIONS,
};

const BACKGROUND = {
  release:
    'A process started in the background keeps running for later calls. Its later output is discarded, so redirect it to a file.',
  wait: 'A call waits for processes started in the background, unless their output is redirected.',
  kill: 'Processes started in the background are stopped when the call ends.',
};

/** @param {Settings} settings */
const describeTool = ({ options }) =>
  [
    `Runs a command in ${shellName(options)} and returns its exit status, stdout and stderr.`,
    'Each call starts a new shell in the same directory: cd and variables do not carry over. Nobody is there to answer, so prompts and editors fail.',
    'At the timeout, the command and all that it started are stopped.',
    BACKGROUND[options.background ?? 'wait'],
    ...describeGuards(options),
  ].join('\n');

/** @param {Settings} settings */
function formFor({ timeout, maxTimeout }) {
  const usual = timeout < NO_TIMEOUT ? `Default ${timeout}` : 'No limit by default';
  const most = maxTimeout < NO_TIMEOUT ? `, at most ${maxTimeout}` : '';
  const fields = {
    command: COMMAND,
    timeout: field.timeout(`Milliseconds until the command is stopped. ${usual}${most}.`),
    intent: field.text('A few words on what the command is for.'),
  };
  return { fields };
}

/** With no `cwd`, a call starts wherever the host is by then. */
function hostDirectory() {
  try {
    return process.cwd();
  } catch {
    // The host's directory has been deleted.
    return undefined;
  }
}

/** @type {typeof import('../../../tool.js').createShellTool} */
function createShellTool(options) {
  const { name, description, ...given } =
    /** @type {Parameters<typeof toSettings>[0] & { name?: string, description?: string }} */ (
      check.checkOptions(options, SHELL_TOOL_OPTIONS, 'createShellTool')
    );
  const settings = toSettings(given, { background: 'release', timeout: DEFAULTS.timeout });
  // Given with each call and not to the session, so that each has a confinement to itself.
  const { confine, ...shared } = settings.options;
  const shell = new Shell({ ...settings, options: shared });

  const tool = defineTool({
    name: name ?? 'shell',
    description: description ?? describeTool(settings),
    form: formFor(settings),
    close: () => shell.close(),
    /** @param {{ command: string, timeout?: number, intent?: string }} input */
    async run({ command, timeout, intent }, context) {
      /** @type {unknown[]} */
      const faults = [];
      /** @type {import('../started-command.js').CommandRequest} */
      const request = {
        command,
        timeout: timeoutFor(settings, timeout),
        options: { intent, confine, cwd: shared.cwd ? undefined : hostDirectory() },
        isOneShot: true,
        splitsStreams: true,
        onFault: (error) => faults.push(error),
      };
      const reply = await shell.run(request, { signals: signalsIn(context) });
      if (faults.length > 0) throw faults[0];
      const { outcome } = reply;
      if (outcome.kind === 'timedOut') outcome.canBeRaised = request.timeout < settings.maxTimeout;
      return reply;
    },
  });
  return /** @type {ReturnType<typeof createShellTool>} */ (tool);
}

module.exports = { createShellTool };
