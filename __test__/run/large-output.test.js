const assert = require('node:assert/strict');
const { test } = require('node:test');
const { fixture } = require('../support/commands');
const { inHost } = require('../support/host');
const needs = require('../support/needs');
const { assertResult, splitSummary } = require('../support/results');

const MEBIBYTE = 2 ** 20;
const MEBIBYTES = needs.notWine('its pipes are slow') ? 128 : 1024;
const [FIRST, LAST] = ['<the true start>', '<the true end>'];

async function measure({ sandboxExec }, command) {
  await sandboxExec('exit 0');
  const before = process.memoryUsage.rss();
  let peak = before;
  const sample = () => {
    peak = Math.max(peak, process.memoryUsage.rss());
  };
  const sampler = setInterval(sample, 5);
  const result = await sandboxExec(command, { timeout: 600_000 });
  clearInterval(sampler);
  sample();
  return { result, growth: peak - before };
}

// The length of each unit divides a mebibyte.
for (const [name, unit] of Object.entries({
  'in lines': 'compiled module 1234 in 56.7 ms\n',
  'as one line': 'compiled module 1234 in 56.7 ms;',
  'as one word': 'x',
})) {
  test(`${MEBIBYTES} MiB ${name} keeps its true ends and an exact count in under 32 MB`, async (t) => {
    const { result, growth } = await inHost(
      t,
      measure,
      fixture('flood', MEBIBYTES, FIRST, unit, LAST),
    );
    const totalBytes = FIRST.length + MEBIBYTES * MEBIBYTE + LAST.length;
    const { start, omitted, end } = splitSummary(result.stdout);
    const filler = unit.repeat(5120);

    assertResult(result, {
      ok: true,
      truncated: { stdout: { totalBytes, omittedBytes: omitted } },
    });
    assert.ok(start.length > FIRST.length && (FIRST + filler).startsWith(start), start);
    assert.ok(end.length > LAST.length && (filler + LAST).endsWith(end), end);
    assert.equal(start.length + omitted + end.length, totalBytes);
    assert.ok(result.stdout.length <= 5120);
    assert.ok(growth < 32e6, `the host grew by ${growth} bytes`);
  });
}

test('95 MB of NULs, whose JSON no string could hold, come back whole', {
  skip: needs.posixShell,
}, async (t) => {
  const scenario = async ({ sandboxExec }) => {
    const { ok, stdout } = await sandboxExec('head -c 95000000 /dev/zero', {
      maxOutput: 1e8,
      timeout: 600_000,
    });
    return { ok, isWhole: stdout === '\0'.repeat(95e6) };
  };
  assert.deepEqual(await inHost(t, scenario), { ok: true, isWhole: true });
});
