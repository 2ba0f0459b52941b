'use strict';

// Tells the model how a tool behaves under the options that it was made with.

const { ON_WINDOWS } = require('./surroundings.js');

/** @typedef {import('../core/engine-session.js').CallOptions} CallOptions */

/** A longer list is cut short, since the description goes with every request. */
const MOST_LISTED = 30;

const BACKGROUND = {
  release:
    'A process started in the background keeps running for later calls. Its later output is discarded, so redirect it to a file.',
  wait: 'A call waits for processes started in the background, unless their output is redirected.',
  kill: 'Processes started in the background are stopped when the call ends.',
};

const NETWORK = {
  none: 'There is no network.',
  loopback: 'There is no network beyond localhost.',
  all: 'The network is open.',
};

/** @param {CallOptions} call */
const shellName = ({ shell }) => shell ?? (ON_WINDOWS ? 'cmd.exe' : '/bin/sh');

/** @param {string[]} items */
function list(items) {
  const listed = items.slice(0, MOST_LISTED).map((item) => JSON.stringify(item));
  if (items.length > MOST_LISTED) listed.push(`and ${items.length - MOST_LISTED} more`);
  return listed.join(', ');
}

/** @param {CallOptions} call */
function describeConfinement({ confine }) {
  if (!confine) return [];
  const { allowWrite, network = 'none' } = confine;
  const folders = allowWrite ? list(allowWrite) : 'the starting directory';
  return [`You can write only in ${folders && `${folders} and `}$TMPDIR. ${NETWORK[network]}`];
}

/**
 * @param {CallOptions} call
 * @param {boolean} canAsk Whether somebody is asked about what the whitelist lacks.
 */
function describePolicy({ policy }, canAsk) {
  const { shell_whitelist: whitelist, shell_blacklist: blacklist } = policy ?? {};
  const lines = [];
  if (whitelist?.length) {
    const others = canAsk ? "need the user's approval" : 'are refused';
    lines.push(`A policy allows these commands, and others ${others}: ${list(whitelist)}.`);
  }
  if (blacklist?.length) lines.push(`A policy refuses these commands: ${list(blacklist)}.`);
  return lines;
}

/**
 * What the sandbox's guards will do to a command. Each guard's line belongs in this list.
 * @param {CallOptions} call
 * @param {boolean} [canAsk]
 */
const describeGuards = (call, canAsk = false) => [
  'Long output is summarized, and the reply names a full log: read that instead of running the command again.',
  'Secrets in the output show as [REDACTED]. The real values are unchanged, so never write that mask into a file.',
  ...describeConfinement(call),
  ...describePolicy(call, canAsk),
];

/** @param {import('./settings.js').Settings} settings */
function describeTool({ call }) {
  return [
    `Runs a command in ${shellName(call)} and returns its exit status, stdout and stderr.`,
    'Each call starts a new shell in the same directory: cd and variables do not carry over. Nobody is there to answer, so prompts and editors fail.',
    'At the timeout, the command and all that it started are stopped.',
    BACKGROUND[call.background ?? 'wait'],
    ...describeGuards(call),
  ].join('\n');
}

module.exports = { describeGuards, describeTool, shellName };
