// Keeps docs/redaction.md true to the code.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { redactCredentials } = require('../..');
const { ROOT } = require('../support/commands');
const { assertResult, printed } = require('../support/results');

const PAGE = fs.readFileSync(path.join(ROOT, 'docs', 'redaction.md'), 'utf8');

/** The rows of the table under a heading, as cells. A cell that is all code loses its backticks. */
function tableUnder(heading) {
  const [section] = PAGE.split(`\n## ${heading}\n`)[1].split('\n#');
  const rows = section.split('\n').filter((line) => line.startsWith('|'));
  const cells = (row) => row.split('|').map((cell) => cell.trim().replace(/^`([^`]*)`$/, '$1'));
  return rows.slice(2).map((row) => cells(row).slice(1, -1));
}

for (const [id, , before, after] of tableUnder('Rules').filter((row) => row[2])) {
  test(`the example of ${id} is that rule's work`, async () =>
    assertResult(await printed(before), { stdout: after, redactions: { [id]: 1 } }));
}

test('the examples of what is not caught are not', () => {
  const examples = tableUnder('What is not caught').flatMap(([, example]) => example || []);
  assert.ok(examples.length > 0);
  assert.deepEqual(
    examples.map((example) => redactCredentials(example)),
    examples,
  );
});
