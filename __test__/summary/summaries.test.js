const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { sandboxExec, summarizeOutput } = require('../..');
const { fixture, shellLine } = require('../support/commands');
const needs = require('../support/needs');
const {
  assertResult,
  assertTwoEnds,
  printed,
  resultWith,
  splitSummary,
} = require('../support/results');
const { MASKED_TOKEN, TOKEN, numbers } = require('../support/samples');

const LONG = numbers(5000);

describe('sandboxExec', () => {
  test('keeps the true start and end of seq 1 200000, and counts the rest', async () => {
    const text = numbers(200_000);
    const result = await sandboxExec(fixture('seq', 200_000), { intent: 'npm test' });
    const { start, omitted, end } = assertTwoEnds(result.stdout, text);
    const stdout = `${start}\n\n[... ${omitted} bytes omitted (npm test) ...]\n\n${end}`;
    assert.deepEqual(
      result,
      resultWith({
        stdout,
        truncated: { stdout: { totalBytes: text.length, omittedBytes: omitted } },
      }),
    );
  });

  test('returns 5120 bytes whole, and summarizes 5121', async () => {
    assert.deepEqual(
      await printed(LONG.slice(0, 5120)),
      resultWith({ stdout: LONG.slice(0, 5120) }),
    );
    assertTwoEnds((await printed(LONG.slice(0, 5121))).stdout, LONG.slice(0, 5121));
  });

  for (const maxOutput of [300, 20_000]) {
    test(`fills most of a maxOutput of ${maxOutput}`, async () => {
      const { stdout } = await printed(LONG, { maxOutput, intent: 'numbers' });
      assertTwoEnds(stdout, LONG, maxOutput);
      assert.ok(stdout.length > maxOutput * 0.75, `only ${stdout.length} bytes`);
    });
  }

  test('gives each stream a budget of its own', async () => {
    const seq = shellLine(fixture('seq', 5000));
    const result = await sandboxExec(`${seq} && ${seq} 1>&2`);
    assertTwoEnds(result.stdout, LONG);
    assert.equal(result.stderr, result.stdout);
    assert.deepEqual(result.truncated.stderr, result.truncated.stdout);
  });

  test('lists only the streams that it cut', async () => {
    const { stderr, truncated } = await printed(LONG, {}, 'stderr');
    assert.deepEqual(truncated, {
      stderr: { totalBytes: LONG.length, omittedBytes: assertTwoEnds(stderr, LONG).omitted },
    });
  });

  test('keeps both ends of a failing command too', async () => {
    const result = await sandboxExec(`${shellLine(fixture('seq', 5000))} && exit 1`);
    assertResult(result, { exitCode: 1 });
    assert.match(result.stdout, /^1\n2\n.* bytes omitted .*\n4999\n5000\n$/s);
  });

  test('gives the same summary however the bytes arrive', async () => {
    const input = 'ação 🦀\n'.repeat(25);
    const options = { input, intent: 'same', maxOutput: 150 };
    const results = await Promise.all(
      ['cat', 'drip'].map((name) => sandboxExec(fixture(name), options)),
    );
    assertTwoEnds(results[0].stdout, input, 150);
    for (const { stdout } of results) assert.equal(stdout, summarizeOutput(input, 'same', 150));
  });

  test('measures invalid bytes as the characters that replace them', {
    skip: needs.noCodePage,
  }, async () => {
    const { stdout, truncated } = await printed(
      Buffer.concat([Buffer.from('start '), Buffer.alloc(3000, 0xff)]),
    );
    assertTwoEnds(stdout, `start ${'\ufffd'.repeat(3000)}`);
    assert.equal(truncated.stdout.totalBytes, 3006);
  });
});

describe("the marker's label", () => {
  const labelOf = async (running) => splitSummary((await running).stdout).label;

  test('is by default the first 60 characters of the command, redacted first', async () => {
    const command = (token) =>
      `echo ${'x'.repeat(30)} ${token} ${'y'.repeat(30)} && ${shellLine(fixture('seq', 5000))}`;
    assert.equal(await labelOf(sandboxExec(command(TOKEN))), command(MASKED_TOKEN).slice(0, 60));
  });

  test('is by default an array command joined by spaces', async () => {
    const command = fixture('seq', 5000);
    assert.equal(
      (await labelOf(sandboxExec(command))).trim(),
      command.join(' ').slice(0, 60).trim(),
    );
  });

  for (const [name, intent, label] of [
    ['is redacted', `deploy with ${TOKEN}`, `deploy with ${MASKED_TOKEN}`],
    ['is put on one line', 'first\nsecond', 'first second'],
    ['is cut to 120 bytes', 'x'.repeat(500), 'x'.repeat(120)],
    ['is cut between characters', `x${'日'.repeat(100)}`, `x${'日'.repeat(39)}`],
    [
      'is redacted before it is cut',
      `${'x'.repeat(99)} u:${'p4ss'.repeat(10)}@host`,
      `${'x'.repeat(99)} u:[REDACTED]@host`,
    ],
  ]) {
    test(name, async () => assert.equal(await labelOf(printed(LONG, { intent })), label));
  }
});

describe('summarizeOutput', () => {
  test('returns what fits as it is', () => {
    for (const text of ['short\n', 'x'.repeat(5120), 'é'.repeat(2560)])
      assert.equal(summarizeOutput(text, 'label'), text);
  });

  test('measures in UTF-8 bytes, with 5120 as the default', () => {
    assert.equal(
      assertTwoEnds(summarizeOutput('é'.repeat(2561), 'label'), 'é'.repeat(2561)).label,
      'label',
    );
  });

  test('drops the parentheses when there is no intent', () => {
    for (const intent of ['', undefined])
      assert.match(summarizeOutput(LONG, intent), /\n\n\[\.\.\. \d+ bytes omitted \.\.\.\]\n\n/);
  });

  test('does not redact', () =>
    assert.ok(summarizeOutput(`${TOKEN}\n${LONG}`, 'label').startsWith(TOKEN)));

  test('gives a budget too small for the marker the marker anyway', () => {
    assert.equal(
      summarizeOutput(LONG, 'label', 10).trim(),
      `[... ${LONG.length} bytes omitted (label) ...]`,
    );
  });

  const BUDGETS = Array.from({ length: 60 }, (_, extra) => 1000 + extra);

  test('cuts at line ends where one is near', () => {
    const text = 'a line of ordinary length\n'.repeat(500);
    for (const budget of BUDGETS) {
      const { start, end } = assertTwoEnds(summarizeOutput(text, 'label', budget), text, budget);
      for (const kept of [start, end]) assert.match(kept.trim(), /^a line.*length$/s);
    }
  });

  for (const unit of ['é', '日', '🦀', '[REDACTED]']) {
    test(`never cuts inside ${unit} in one long line`, () => {
      const text = unit.repeat(3000);
      for (const budget of BUDGETS) {
        const { start, end } = assertTwoEnds(summarizeOutput(text, 'label', budget), text, budget);
        assert.deepEqual([start.replaceAll(unit, ''), end.replaceAll(unit, '')], ['', '']);
      }
    });
  }
});
