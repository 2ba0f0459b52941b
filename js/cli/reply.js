'use strict';

// What a subcommand answers, and how that reaches the user.

const { redactCredentials } = require('../text.js');

/** @typedef {{ status: number, stdout?: string, stderr?: string }} Reply */

/**
 * @param {number} status
 * @param {object} value
 * @returns {Reply}
 */
const jsonReply = (status, value) => ({ status, stdout: `${JSON.stringify(value, null, 2)}\n` });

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
 * @param {unknown} asJson
 * @returns {Reply}
 */
function failure(message, asJson) {
  const error = redactMessage(message);
  if (asJson) return jsonReply(1, { ok: false, error });
  return { status: 1, stderr: `aioson-sandbox: ${error}\n` };
}

/**
 * Resolves once the text is written, or its reader has gone (`| head`), which is no fault.
 * @param {NodeJS.WriteStream} stream
 * @param {string} text
 * @returns {Promise<void>}
 */
function write(stream, text) {
  // A pipe or a file gets the exact text. A terminal gets its prompt on a line of its own.
  const ending = stream.isTTY && !text.endsWith('\n') ? '\n' : '';
  return new Promise((resolve, reject) => {
    /** @param {NodeJS.ErrnoException | null} [error] */
    const settle = (error) => (error && error.code !== 'EPIPE' ? reject(error) : resolve());
    stream.on('error', settle).write(text + ending, settle);
  });
}

/**
 * @param {Reply} reply
 * @returns {Promise<number>} The exit status, which is a failure if output was lost.
 */
async function print({ status, stdout, stderr }) {
  try {
    await Promise.all([
      stdout && write(process.stdout, stdout),
      stderr && write(process.stderr, stderr),
    ]);
    return status;
  } catch (error) {
    console.error(`aioson-sandbox: cannot write output: ${/** @type {Error} */ (error).message}`);
    return status || 1;
  }
}

module.exports = { failure, jsonReply, print };
