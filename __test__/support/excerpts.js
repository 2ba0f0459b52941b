const assert = require('node:assert/strict');
const { sandboxExec } = require('../..');
const { fixture } = require('./commands');

const MARKER = /\n\n\[\.\.\. (\d+) bytes omitted(?: \((.*)\))? \.\.\.\]\n\n/;

/** The result of a command that prints exactly `input` and fails. */
const failedWith = (input, options) =>
  sandboxExec(fixture('cat', 'stdout', 1), { input, ...options });

/**
 * Asserts that `summary` is within budget, and that each piece is verbatim at the very place in `text`
 * that the counts before it give. Returns the counts.
 */
function assertExcerpts(summary, text, budget = 5120) {
  assert.ok(Buffer.byteLength(summary) <= budget, `over the budget of ${budget}`);
  const whole = Buffer.from(text);
  const parts = summary.split(MARKER);
  const counts = [];
  let position = 0;
  for (let i = 0; i < parts.length; i += 3) {
    const [piece, omitted, label] = parts.slice(i, i + 3);
    const end = position + Buffer.byteLength(piece);
    assert.equal(piece, whole.toString('utf8', position, end));
    if (i > 0) assert.equal(label, undefined, 'only the first marker has a label');
    if (omitted) counts.push(Number(omitted));
    position = end + Number(omitted ?? 0);
  }
  assert.equal(position, whole.length);
  if (text) assert.ok(parts[0] && parts.at(-1), 'one end is missing');
  return counts;
}

/** Lines of a test run in which all is well. */
const passing = (count, from = 0) =>
  Array.from({ length: count }, (_, i) => `ok ${from + i} - handles case ${from + i}\n`).join('');

module.exports = { assertExcerpts, failedWith, passing };
