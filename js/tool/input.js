'use strict';

// What the model may send to `createShellTool`'s tool.

const check = require('../core/checks.js');
const { NO_TIMEOUT } = require('../core/options.js');
const { checkCommand } = require('./define.js');

const checkTimeout = check.number('a number of milliseconds above 0', (ms) => ms > 0);

/**
 * It sets no maximum: frameworks would refuse a timeout that is only to be capped.
 * @param {import('./settings.js').Settings} settings
 * @returns {import('./define.js').Form<import('../../tool.js').ShellInput>}
 */
function formFor({ timeout, maxTimeout }) {
  const usual = timeout < NO_TIMEOUT ? `Default ${timeout}` : 'No limit by default';
  const most = maxTimeout < NO_TIMEOUT ? `, at most ${maxTimeout}` : '';
  return {
    properties: {
      command: { type: 'string', description: 'The command line to run.' },
      timeout: {
        type: ['number', 'null'],
        description: `Milliseconds until the command is stopped. ${usual}${most}.`,
      },
      intent: { type: ['string', 'null'], description: 'A few words on what the command is for.' },
    },
    required: ['command'],
    check: ({ command, timeout = null, intent = null }) => ({
      command: checkCommand(command),
      timeout: timeout === null ? null : checkTimeout(timeout, 'timeout'),
      intent: intent === null ? null : check.string(intent, 'intent'),
    }),
    usage:
      'Send an object with "command" (a string) and, if needed, "timeout" (milliseconds) and "intent".',
  };
}

module.exports = { formFor };
