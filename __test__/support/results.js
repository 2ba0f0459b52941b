const assert = require('node:assert/strict');
const { sandboxExec } = require('../..');
const { fixture } = require('./commands');

const SIX_KEYS = ['ok', 'stdout', 'stderr', 'exitCode', 'timedOut', 'signal'];
const MARKER = /\n\n\[\.\.\. (\d+) bytes omitted(?: \((.*)\))? \.\.\.\]\n\n/;

/** The whole result of a quiet, successful run, but for `changes`. */
const resultWith = (changes) => ({
  ok: true,
  stdout: '',
  stderr: '',
  exitCode: 0,
  timedOut: false,
  signal: null,
  ...changes,
});

/** Asserts that a result starts with the six keys, in order, and has the values in `expected`. */
function assertResult(result, expected) {
  assert.deepEqual(Object.keys(result).slice(0, 6), SIX_KEYS);
  // The rest of the result stands on both sides, so that a failure shows all of it.
  const absent = Object.fromEntries(Object.keys(expected).map((key) => [key, undefined]));
  assert.deepEqual({ ...absent, ...result }, { ...result, ...expected });
}

/** Asserts that a command did not start or lost its supervision, for the given cause. */
function assertError(result, cause) {
  assertResult(result, { ok: false, exitCode: null, timedOut: false });
  assert.match(result.error, cause);
  assert.ok(
    result.stderr.includes(result.error),
    `stderr does not repeat the error: ${result.stderr}`,
  );
}

/** Asserts a rejection for the caller's own mistake, and returns the error. */
async function assertMistake(promise, message) {
  const error = await promise.then(
    (result) => assert.fail(`resolved with ${JSON.stringify(result)}`),
    (reason) => reason,
  );
  assert.ok(error instanceof TypeError || error instanceof RangeError, error);
  assert.match(error.message, message);
  return error;
}

/** Takes a summary with exactly one marker apart. */
function splitSummary(summary) {
  const [start, omitted, label, end, ...more] = summary.split(MARKER);
  assert.ok(
    end !== undefined && more.length === 0,
    `expected one marker in: ${summary.slice(0, 6000)}`,
  );
  return { start, omitted: Number(omitted), label, end };
}

/** Asserts that `summary` is the true start and end of `text`, within budget and exactly counted. */
function assertTwoEnds(summary, text, budget = 5120) {
  const parts = splitSummary(summary);
  const { start, omitted, end } = parts;
  assert.ok(
    Buffer.byteLength(summary) <= budget,
    `${Buffer.byteLength(summary)} bytes exceed ${budget}`,
  );
  assert.ok(start && end, 'one end is missing');
  assert.equal(start, text.slice(0, start.length));
  assert.equal(end, text.slice(-end.length));
  assert.equal(
    Buffer.byteLength(start) + omitted + Buffer.byteLength(end),
    Buffer.byteLength(text),
  );
  return parts;
}

/** The result of a successful command that prints exactly `input`. */
const printed = (input, options, stream = 'stdout') =>
  sandboxExec(fixture('cat', stream), { input, ...options });

/** What fixtures/report.js printed. */
function reportOf(result) {
  assertResult(result, { ok: true, stderr: '' });
  return JSON.parse(result.stdout);
}

module.exports = {
  SIX_KEYS,
  assertError,
  assertMistake,
  assertResult,
  assertTwoEnds,
  printed,
  reportOf,
  resultWith,
  splitSummary,
};
