const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { sandboxExec } = require('../..');
const { fixture } = require('../support/commands');
const { inHost } = require('../support/host');
const { assertResult, printed, resultWith } = require('../support/results');
const { numbers } = require('../support/samples');
const { newTree } = require('../support/tree');

describe('input', () => {
  const moreThanAPipeHolds = numbers(500_000);

  for (const [name, input, stdout] of [
    ['a string, as UTF-8', 'ação\0🦀\n', 'ação\0🦀\n'],
    ['an empty string', '', ''],
    ['a Buffer', Buffer.from('bytes'), 'bytes'],
    ['a view of part of a buffer', new TextEncoder().encode('[inner]').subarray(1, 6), 'inner'],
  ]) {
    test(`can be ${name}`, async () =>
      assert.deepEqual(await printed(input), resultWith({ stdout })));
  }

  test("left out, stdin is at EOF even while the host's own stays open", async (t) => {
    const result = await inHost(
      t,
      async ({ sandboxExec }, command) => sandboxExec(command),
      fixture('cat'),
    );
    assert.deepEqual(result, resultWith({}));
  });

  test('is written while the output is read', async () => {
    const { ok, stdout } = await printed(moreThanAPipeHolds, {
      maxOutput: moreThanAPipeHolds.length,
    });
    assert.ok(ok && stdout === moreThanAPipeHolds);
  });

  test('is taken at the call, so the caller can reuse its buffer', async () => {
    const input = Buffer.from('original');
    const running = printed(input);
    input.fill('x');
    assertResult(await running, { stdout: 'original' });
  });

  test('that the command exits without reading is no error', async () => {
    const result = await sandboxExec(fixture('say', '--out', 'done'), {
      input: moreThanAPipeHolds,
    });
    assert.deepEqual(result, resultWith({ stdout: 'done' }));
  });

  test('that is never read does not hold up the timeout', async (t) => {
    const result = await sandboxExec(newTree(t).command(), {
      input: moreThanAPipeHolds,
      timeout: 200,
    });
    assertResult(result, { timedOut: true, error: undefined });
  });
});
