'use strict';

// How `exec` shows a run without `--json`: the command's text first, and then our own lines.

const { endsMidLine, toResult, wordDenial } = require('../core/result.js');
const { write } = require('./print.js');

/** @typedef {import('../../index.js').Result} Result */
/** @typedef {import('../core/result.js').Report} Report */

/**
 * @typedef {object} TextOutput
 * @property {import('../../index.js').Options['onOutput']} [onOutput]
 * @property {(report: Report) => { stdout?: string, stderr: string }} rest What is left to print.
 */

/**
 * The result with the engine's own words, since the library's advise an option that has no flag.
 * @param {Report} report
 */
const worded = (report) => toResult(report, ({ text }) => text);

/** @param {Result} result */
function logLines({ truncated = {} }) {
  return Object.entries(truncated).flatMap(([stream, { logFile, logError }]) => [
    ...(logFile ? [`aioson-sandbox: ${stream} is saved in ${logFile}`] : []),
    ...(logError ? [`aioson-sandbox: ${stream}: ${logError}`] : []),
  ]);
}

/**
 * What the kernel is too old for is not repeated at every run, but a denied path that stayed open is.
 * @param {Result} result
 */
function confinementLines({ confinement, denials = [] }) {
  const open = confinement?.notEnforced.filter((gap) => gap.startsWith('deny')) ?? [];
  return [
    ...open.map((gap) => `aioson-sandbox: not enforced: ${gap}`),
    ...denials.map((denial) => `aioson-sandbox: blocked ${wordDenial(denial)}`),
  ];
}

/** @param {Result} result */
const ownLines = (result) => [...confinementLines(result), ...logLines(result)];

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
  rest(report) {
    const { stdout, stderr } = worded(report);
    return { stdout, stderr: stderr + linesAfter(stderr, ownLines(report.result)) };
  },
});

/** @returns {TextOutput} */
function streamed() {
  const last = { stdout: '', stderr: '' };
  return {
    onOutput(text, stream) {
      last[stream] = text;
      return write(process[stream], text);
    },
    rest({ result, notices }) {
      const ours = linesAfter(last.stderr, [
        ...notices.map(({ text }) => text),
        ...ownLines(result),
      ]);
      /** @param {'stdout' | 'stderr'} stream */
      const promptBreak = (stream) =>
        process[stream].isTTY && endsMidLine(last[stream]) ? '\n' : '';
      return { stdout: promptBreak('stdout'), stderr: ours || promptBreak('stderr') };
    },
  };
}

module.exports = { streamed, summarized, worded };
