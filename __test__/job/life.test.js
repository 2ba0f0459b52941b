const assert = require('node:assert/strict');
const path = require('node:path');
const { describe, test } = require('node:test');
const { sandboxSpawn } = require('../..');
const { fixture } = require('../support/commands');
const { startHost } = require('../support/host');
const { readUntil, startJob } = require('../support/jobs');
const needs = require('../support/needs');
const { assertError, assertResult, resultWith } = require('../support/results');
const { scratch } = require('../support/scratch');
const { newTree, timeOutWhenReady } = require('../support/tree');
const { PATIENCE, until } = require('../support/wait');

test('a job gives the result that sandboxExec would, as often as it is asked', async (t) => {
  const job = startJob(t, fixture('say', '--out', 'a', '--err', 'b', '--exit', 3));
  assert.equal(job.running, true);
  const expected = resultWith({ ok: false, stdout: 'a', stderr: 'b', exitCode: 3 });
  assert.deepEqual(await job.wait(), expected);
  assert.equal(job.running, false);
  assert.deepEqual([await job.wait(), await job.stop()], [expected, expected]);
});

test('a mistake throws', () => {
  assert.throws(() => sandboxSpawn(''), TypeError);
  assert.throws(() => sandboxSpawn('exit 0', { timeout: 0 }), RangeError);
  assert.throws(() => sandboxSpawn('exit 0', { background: 'kill' }), /unknown option/);
  assert.throws(() => sandboxSpawn('exit 0', { redact: { patterns: ['('] } }), /not compile/);
});

test('a command that cannot start gives a job that ends with the error', async (t) => {
  for (const [command, options, cause] of [
    [['no-such-program-here'], {}, /program not found/],
    ['exit 0', { cwd: path.join(scratch(t), 'missing') }, /does not exist/],
  ]) {
    const job = startJob(t, command, options);
    const nothing = { stdout: '', stderr: '', running: false, exitCode: null };
    assert.deepEqual(await job.read({ wait: PATIENCE }), nothing);
    assertError(await job.wait(), cause);
  }
});

test('a policy can refuse it', async (t) => {
  const job = startJob(t, 'exit 0', { policy: { shell_blacklist: ['exit *'] } });
  assertResult(await job.wait(), { ok: false, refusedByPolicy: true });
});

test('stop ends the whole tree', async (t) => {
  const tree = newTree(t);
  const job = startJob(t, tree.line('with-setsid-child'));
  await tree.ready(2);
  assertResult(await job.stop(), { ok: false, aborted: true, exitCode: null });
  assert.deepEqual([tree.survivors(), job.running], [[], false]);
});

test('a signal stops it', async (t) => {
  const tree = newTree(t);
  const controller = new AbortController();
  const job = startJob(t, tree.line(), { signal: controller.signal });
  await tree.ready();
  controller.abort();
  await tree.gone();
  assertResult(await job.wait(), { aborted: true });
});

test('it runs until its last process has gone', { skip: needs.orphanTracking }, async (t) => {
  const tree = newTree(t);
  const job = startJob(t, tree.line('leave-daemon'));
  let reading;
  do reading = await job.read({ wait: 20 });
  while (reading.exitCode === null);
  assert.deepEqual(reading, { stdout: '', stderr: '', running: true, exitCode: 0 });
  await tree.answers();
  process.kill(tree.members()[0], 'SIGKILL');
  assert.deepEqual(await job.wait(), resultWith({}));
});

test('its timeout also ends what outlived the shell', { skip: needs.orphanTracking }, async (t) => {
  const { result, tree, timeout } = await timeOutWhenReady(t, (tree, timeout) =>
    startJob(t, tree.line('leave-daemon'), { timeout }).wait(),
  );
  assertResult(result, { timedOut: true, stderr: `Command timed out after ${timeout}ms` });
  assert.deepEqual(tree.survivors(), []);
});

test('what onOutput throws stops it, and is what wait rejects with', async (t) => {
  const onOutput = () => Promise.reject(new Error('mine'));
  const job = startJob(t, fixture('wait-for', path.join(scratch(t), 'never')), { onOutput });
  await until(() => !job.running, 'it is stopped');
  await assert.rejects(job.wait(), /mine/);
});

test('onOutput may wait for stop', async (t) => {
  const command = fixture('wait-for', path.join(scratch(t), 'never'));
  const job = startJob(t, command, { onOutput: () => job.stop() });
  assertResult(await job.wait(), { aborted: true });
});

describe('the host', () => {
  test('is not kept alive by a job, which ends with it', async (t) => {
    const tree = newTree(t);
    const scenario = async ({ sandboxSpawn, cue }, command) => {
      const job = sandboxSpawn(command, { onOutput() {} });
      await job.read({ wait: 1, until: 'never' });
      await cue();
    };
    const host = startHost(t, scenario, tree.line('with-setsid-child'));
    await tree.ready(2);
    host.cue();
    await host.endsCleanly();
    await tree.gone();
  });

  test('is kept alive by each pending call', async (t) => {
    const scenario = async ({ sandboxSpawn }, command) => {
      const job = sandboxSpawn(command);
      await job.write('a line\n'.repeat(200_000));
      await job.read({ wait: Infinity, until: 'a line' });
      job.closeInput();
      return (await job.wait()).truncated.stdout.totalBytes;
    };
    const host = startHost(t, scenario, fixture('cat'));
    assert.equal(await host.heard(), 1_400_000);
    await host.endsCleanly();
  });
});

describe('input', () => {
  test('stays open, and takes text and bytes in order', async (t) => {
    const job = startJob(t, fixture('cat'));
    await job.write('one\n');
    await readUntil(job, /^one\n$/);
    const writes = [job.write('twö '), job.write(Buffer.from('three\n'))];
    job.closeInput();
    await Promise.all(writes);
    assertResult(await job.wait(), { ok: true, stdout: 'one\ntwö three\n' });
  });

  test('cannot be written once it is closed, or the job has ended', async (t) => {
    const job = startJob(t, newTree(t).command());
    job.closeInput();
    await assert.rejects(job.write('x'), /input is closed/);
    await job.stop();
    await assert.rejects(job.write('x'), /has ended/);
    await assert.rejects(job.write(1), TypeError);
  });

  test('given as an option is all of it', async (t) => {
    const tree = newTree(t);
    const job = startJob(t, tree.command('echo', 'stdout'), { input: 'given\n' });
    await readUntil(job, /^given\n$/);
    await assert.rejects(job.write('more'), /input is closed/);
  });

  test('that nobody reads does not keep the job from being stopped', async (t) => {
    const job = startJob(t, newTree(t).command());
    const refused = assert.rejects(job.write(Buffer.alloc(2 ** 22)), /cannot write to the job/);
    assertResult(await job.stop(), { aborted: true });
    await refused;
  });
});
