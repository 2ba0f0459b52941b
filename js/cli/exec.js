'use strict';

// `aioson-sandbox exec`

const { addAbortSignal } = require('node:stream');
const { execToReport } = require('../core/exec.js');
const { MAX_BYTES } = require('../core/options.js');
const { endOf, exitStatusOf, STATUS, statusOfSignal } = require('../tool/outcome.js');
const { showElapsed } = require('./elapsed.js');
const { toOptions } = require('./flags.js');
const { USAGE } = require('./help.js');
const { onInterrupt } = require('./interrupts.js');
const { asJson, WriteError } = require('./print.js');
const { streamed, summarized, worded } = require('./text-output.js');

/** @typedef {import('./arguments.js').Arguments} Arguments */
/** @typedef {import('./print.js').Printout} Printout */

/** What a shell reports for a program that SIGPIPE ended. Windows has no such signal. */
const BROKEN_PIPE = 141;

/**
 * @param {Arguments} args
 * @returns {string | string[] | undefined}
 */
function findCommand({ operands, verbatim, flags }) {
  /** @type {(string | string[])[]} */
  const commands = [...operands];
  if (typeof flags.command === 'string') commands.push(flags.command);
  if (verbatim.length > 0) commands.push(verbatim);
  // Running only the first word of `exec rm -- old` or `exec npm test` would be a surprise.
  if (commands.length > 1) {
    throw new Error('exec takes one command: put all of it in quotes, or all of it after --');
  }
  const [command] = commands;
  return typeof command === 'string' && command.trim() === '' ? undefined : command;
}

/** @param {AbortSignal} signal */
async function readStdin(signal) {
  const chunks = [];
  let size = 0;
  try {
    for await (const chunk of addAbortSignal(signal, process.stdin)) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new RangeError('--stdin takes at most 256 MiB');
      chunks.push(chunk);
    }
  } catch (error) {
    // After an interrupt `sandboxExec` runs nothing and reports it, like any other abort.
    if (!signal.aborted) throw error;
  }
  return Buffer.concat(chunks);
}

/**
 * Turns Ctrl-C and its kin into an abort, so that the tree is gone before this process is.
 * @param {string | string[]} command
 * @param {Arguments['flags']} flags
 * @param {import('../../index.js').Options['onOutput']} [onOutput]
 */
async function runUntilInterrupted(command, flags, onOutput) {
  const controller = new AbortController();
  const { signal } = controller;
  const stopListening = onInterrupt((name) => controller.abort(statusOfSignal(name)));
  try {
    const input = flags.stdin ? await readStdin(signal) : undefined;
    const options = { ...toOptions(flags), input, signal, onOutput };
    const hideElapsed = flags.json || flags.stream ? undefined : showElapsed();
    const report = await execToReport(command, options).finally(hideElapsed);
    const status = signal.aborted
      ? Number(signal.reason)
      : exitStatusOf(endOf(report.result, report.notices));
    return { report, status };
  } finally {
    stopListening();
  }
}

/**
 * @param {Arguments} args
 * @returns {Promise<Printout>}
 */
async function exec(args) {
  const { flags } = args;
  const command = findCommand(args);
  if (command === undefined) {
    if (flags.json) return asJson(STATUS.notRun, { ok: false, error: 'missing_command' });
    return {
      status: STATUS.notRun,
      stderr: `${USAGE}\nSee aioson-sandbox --help for flags and examples.\n`,
    };
  }

  if (flags.json) {
    if (flags.stream) throw new Error('--stream and --json both need stdout: choose one');
    const { report, status } = await runUntilInterrupted(command, flags);
    return asJson(status, worded(report));
  }

  const output = flags.stream ? streamed() : summarized();
  try {
    const { report, status } = await runUntilInterrupted(command, flags, output.onOutput);
    return { status, ...output.rest(report) };
  } catch (error) {
    // The reader of `--stream` has gone, and the command has been stopped.
    if (error instanceof WriteError && error.isReaderGone) return { status: BROKEN_PIPE };
    throw error;
  }
}

module.exports = { exec };
