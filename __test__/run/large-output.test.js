const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { fixture } = require('../support/commands');
const { inHost } = require('../support/host');
const { readUntil, startJob } = require('../support/jobs');
const needs = require('../support/needs');
const { assertResult, splitSummary } = require('../support/results');
const { MASKED_TOKEN, TOKEN, numbers } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { until } = require('../support/wait');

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

describe('a flood, which a second thread redacts', { skip: needs.posixShell }, () => {
  const text = (token) => `${numbers(300_000)}using ${token}\n`.repeat(2);

  /** A folder with the flood in the file `flood`. Its commands stay until their input ends. */
  function folderWithFlood(t) {
    const cwd = scratch(t);
    fs.writeFileSync(path.join(cwd, 'flood'), `${text(TOKEN)}the end\n`);
    return cwd;
  }
  const REDACTED = `${text(MASKED_TOKEN)}the end\n`;

  test('reaches a listener and the log, whole and in order, while its command still runs', async (t) => {
    const [cwd, logDir] = [folderWithFlood(t), scratch(t)];
    let heard = '';
    const onOutput = (piece) => {
      heard += piece;
    };
    startJob(t, 'cat flood -', { cwd, logDir, onOutput });
    await until(() => heard.length >= REDACTED.length, 'all of it is heard');
    assert.ok(heard === REDACTED);
    const [log] = fs.readdirSync(logDir);
    assert.ok(fs.readFileSync(path.join(logDir, log), 'utf8') === REDACTED);
  });

  test('can be read to its end while its command still runs', async (t) => {
    const job = startJob(t, 'cat flood -', { cwd: folderWithFlood(t) });
    const { running, redactions } = await readUntil(job, /the end\n$/);
    assert.deepEqual([running, Object.values(redactions)], [true, [2]]);
  });

  test('is redacted all the same when no thread can be started', async (t) => {
    const scenario = async ({ sandboxSpawn, require }, cwd) => {
      const fs = require('node:fs');
      const job = sandboxSpawn('echo ready; read go; cat flood', { cwd });
      await job.read({ wait: 60_000, until: /ready/ });
      // A thread's runtime needs descriptors.
      const held = [];
      require('node:assert').throws(() => {
        for (;;) held.push(fs.openSync('/dev/null'));
      });
      await job.write('\n');
      const result = await job.wait();
      for (const descriptor of held) fs.closeSync(descriptor);
      return result;
    };
    const launcher = ['/bin/sh', '-c', 'ulimit -n 128 && exec "$@"', 'sh'];
    const { ok, stdout, redactions } = await inHost(t, scenario, folderWithFlood(t), { launcher });
    assert.deepEqual([ok, Object.values(redactions)], [true, [2]]);
    assert.ok(stdout.endsWith(`using ${MASKED_TOKEN}\nthe end\n`), stdout);
  });
});
