'use strict';

// What a subcommand has to print at its end, and how any output reaches the user.

const { redactCredentials } = require('../core/text.js');

/** @typedef {{ status: number, stdout?: string, stderr?: string }} Printout */

/**
 * @param {number} status
 * @param {object} value
 * @returns {Printout}
 */
function asJson(status, value) {
  try {
    return { status, stdout: `${JSON.stringify(value, null, 2)}\n` };
  } catch (cause) {
    // Each control character takes six in JSON, which can pass the length of a string.
    throw new Error('the result is too long to print as JSON: lower --max-output', { cause });
  }
}

/**
 * A message may quote an unknown flag or subcommand, which could be a pasted token.
 * @param {string} message
 */
function redactMessage(message) {
  try {
    return redactCredentials(message);
  } catch (error) {
    // The addon is missing, which is the greater problem.
    return /** @type {Error} */ (error).message;
  }
}

/**
 * @param {string} message
 * @param {{ status?: number, isJson?: boolean }} [form]
 * @returns {Printout}
 */
function failure(message, { status = 1, isJson } = {}) {
  const error = redactMessage(message);
  if (isJson) return asJson(status, { ok: false, error });
  return { status, stderr: `aioson-sandbox: ${error}\n` };
}

class WriteError extends Error {
  /** @param {NodeJS.ErrnoException} cause */
  constructor(cause) {
    super(`cannot write output: ${cause.message}`);
    /** As under `| head`, which is no fault. */
    this.isReaderGone = cause.code === 'EPIPE';
  }
}

/**
 * Rejects with a `WriteError`.
 * @param {NodeJS.WriteStream} stream
 * @param {string | Buffer} data
 * @returns {Promise<void>}
 */
function write(stream, data) {
  // The callback gets the error. With no listener, the event that repeats it would be fatal.
  if (!stream.listeners('error').includes(ignore)) stream.on('error', ignore);
  return new Promise((resolve, reject) => {
    stream.write(data, (error) => (error ? reject(new WriteError(error)) : resolve()));
  });
}

function ignore() {}

/**
 * Resolves once the text is written, or its reader has gone.
 * @param {NodeJS.WriteStream} stream
 * @param {string} text
 */
function show(stream, text) {
  // A pipe or a file gets the exact text. A terminal gets its prompt on a line of its own.
  const ending = stream.isTTY && !text.endsWith('\n') ? '\n' : '';
  return write(stream, text + ending).catch((error) => {
    if (!error.isReaderGone) throw error;
  });
}

/**
 * @param {Printout} reply
 * @param {number} [lostStatus] In place of 0, if output was lost.
 * @returns {Promise<number>} The exit status.
 */
async function print({ status, stdout, stderr }, lostStatus = 1) {
  try {
    await Promise.all([
      stdout && show(process.stdout, stdout),
      stderr && show(process.stderr, stderr),
    ]);
    return status;
  } catch (error) {
    console.error(`aioson-sandbox: ${/** @type {Error} */ (error).message}`);
    return status || lostStatus;
  }
}

module.exports = { asJson, failure, print, WriteError, write };
