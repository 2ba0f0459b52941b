'use strict';

// What the model is told of `shell` and of `shell_job`.

const { NO_TIMEOUT } = require('../../core/options.js');
const { describeGuards, shellName } = require('../description.js');
const { ON_WINDOWS } = require('../surroundings.js');
const { MOST_RUNNING } = require('./jobs.js');

/** @param {import('./settings.js').Settings} settings */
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

module.exports = { describeShell, JOB_DESCRIPTION };
