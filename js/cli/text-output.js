'use strict';

// How `exec` shows a run without `--json`: the command's text first, and then our own lines.

const { write } = require('./reply.js');

/** @typedef {import('../../index.js').Result} Result */

/**
 * @typedef {object} TextOutput
 * @property {import('../../index.js').Options['onOutput']} [onOutput]
 * @property {(result: Result) => { stdout?: string, stderr: string }} rest What is left to print.
 */

/** @param {string} text */
const endsMidLine = (text) => text !== '' && !text.endsWith('\n');

/** @param {Result} result */
function logLines({ truncated = {} }) {
  return Object.entries(truncated).flatMap(([stream, { logFile, logError }]) => [
    ...(logFile ? [`aioson-sandbox: ${stream} is saved in ${logFile}`] : []),
    ...(logError ? [`aioson-sandbox: ${stream}: ${logError}`] : []),
  ]);
}

/**
 * The lines at the end of `stderr` that the command did not write.
 * @param {Result} result
 */
function notices({ error, timedOut, leftovers, stderr }) {
  if (error) return [error];
  // With leftovers, the line before the timeout's names the one that held the output.
  return timedOut ? stderr.split('\n').slice(leftovers ? -2 : -1) : [];
}

/**
 * @param {string} earlier The last text on stderr.
 * @param {string[]} lines
 */
function linesAfter(earlier, lines) {
  if (lines.length === 0) return '';
  return `${endsMidLine(earlier) ? '\n' : ''}${lines.join('\n')}\n`;
}

/** @returns {TextOutput} */
const summarized = () => ({
  rest: (result) => ({
    stdout: result.stdout,
    stderr: result.stderr + linesAfter(result.stderr, logLines(result)),
  }),
});

/** @returns {TextOutput} */
function streamed() {
  const last = { stdout: '', stderr: '' };
  return {
    onOutput(text, stream) {
      last[stream] = text;
      return write(process[stream], text).catch((error) => {
        throw Object.assign(error, { message: `cannot write output: ${error.message}` });
      });
    },
    rest(result) {
      const ours = linesAfter(last.stderr, [...notices(result), ...logLines(result)]);
      /** @param {'stdout' | 'stderr'} stream */
      const promptBreak = (stream) =>
        process[stream].isTTY && endsMidLine(last[stream]) ? '\n' : '';
      return { stdout: promptBreak('stdout'), stderr: ours || promptBreak('stderr') };
    },
  };
}

module.exports = { streamed, summarized };
