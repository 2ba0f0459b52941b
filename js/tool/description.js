'use strict';

// Tells the model how the tool behaves under the options that it was made with.

const ON_WINDOWS = process.platform === 'win32';

const BACKGROUND = {
  release:
    'A process started in the background keeps running for later calls. Its later output is discarded, so redirect it to a file.',
  wait: 'A call waits for processes started in the background, unless their output is redirected.',
  kill: 'Processes started in the background are stopped when the call ends.',
};

/** @param {import('./settings.js').Settings} settings */
function describeTool({ call }) {
  const shell = call.shell ?? (ON_WINDOWS ? 'cmd.exe' : '/bin/sh');
  return [
    `Runs a command in ${shell} and returns its exit status, stdout and stderr.`,
    'Each call starts a new shell in the same directory: cd and variables do not carry over. There is no terminal, so prompts and editors fail.',
    'At the timeout, the command and all that it started are stopped.',
    BACKGROUND[call.background ?? 'wait'],
    'Long output is summarized, and the result names a full log: grep that instead of running the command again.',
    'Secrets in the output show as [REDACTED]. The real values are unchanged, so never write that mask into a file.',
    call.policy && 'A policy refuses some commands.',
    call.confine && 'Writing files and using the network are restricted.',
  ]
    .filter(Boolean)
    .join('\n');
}

module.exports = { describeTool };
