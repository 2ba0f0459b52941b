const assert = require('node:assert/strict');
const { getEventListeners } = require('node:events');
const fs = require('node:fs/promises');
const { describe, test } = require('node:test');
const { sandboxExec } = require('../..');
const { fixture } = require('../support/commands');
const needs = require('../support/needs');
const { SIX_KEYS, assertResult, resultWith } = require('../support/results');
const { numbers } = require('../support/samples');
const { tripwire } = require('../support/scratch');
const { abortWhenReady, newTree, timeOutWhenReady } = require('../support/tree');
const { PATIENCE, until, withEnoughTime } = require('../support/wait');

const TIMED_OUT = {
  ok: false,
  exitCode: null,
  timedOut: true,
  aborted: undefined,
  error: undefined,
};
const ABORTED = { ok: false, exitCode: null, timedOut: false, aborted: true, error: undefined };
// Timers and performance.now() may round differently.
const CLOCK_SLACK = 20;

const notice = (timeout) => `Command timed out after ${timeout}ms`;
const timeOutAfterPrinting = (t, stream, input, options) =>
  timeOutWhenReady(t, (tree, timeout) =>
    sandboxExec(tree.command('echo', stream), { input, timeout, ...options }),
  );

describe('timeout', () => {
  test('of a silent command leaves the notice as all of stderr', async (t) => {
    const started = performance.now();
    const result = await sandboxExec(newTree(t).line(), { timeout: 500 });
    assert.ok(performance.now() - started >= 500 - CLOCK_SLACK, 'it fired early');
    assertResult(result, { ...TIMED_OUT, stdout: '', stderr: notice(500) });
    const isLinuxWithoutSubreaper = needs.orphanTracking && process.platform === 'linux';
    const more = isLinuxWithoutSubreaper ? ['daemonsMaySurvive'] : [];
    assert.deepEqual(Object.keys(result), [...SIX_KEYS, ...more]);
  });

  test('that fires while the command is starting still ends it', async (t) => {
    const tree = newTree(t);
    for (const timeout of [1, 2, 3, 5, 8])
      assertResult(await sandboxExec(tree.line(), { timeout }), TIMED_OUT);
    assert.deepEqual(tree.survivors(), []);
  });

  test('keeps the output so far, with its unfinished line', async (t) => {
    const { result } = await timeOutAfterPrinting(t, 'stdout', 'one\ntwo');
    assertResult(result, { ...TIMED_OUT, stdout: 'one\ntwo' });
  });

  for (const own of ['first\n', 'first']) {
    test(`puts the notice on a line after the command's own ${JSON.stringify(own)}`, async (t) => {
      const { result, timeout } = await timeOutAfterPrinting(t, 'stderr', own);
      assert.equal(result.stderr, `first\n${notice(timeout)}`);
    });
  }

  test('keeps the notice outside the budget', async (t) => {
    const own = numbers(100);
    const { result, timeout } = await timeOutAfterPrinting(t, 'stderr', own, {
      maxOutput: own.length,
    });
    assertResult(result, { stderr: own + notice(timeout), truncated: undefined });
  });

  test('keeps the notice outside the counts', async (t) => {
    const own = numbers(5000);
    const { result, timeout } = await timeOutAfterPrinting(t, 'stderr', own);
    assert.equal(result.truncated.stderr.totalBytes, own.length);
    assert.ok(result.stderr.endsWith(`\n5000\n${notice(timeout)}`));
  });

  test('has no exit code even if the command traps TERM and exits 0', {
    skip: needs.signals,
  }, async (t) => {
    const { result } = await timeOutWhenReady(t, (tree, timeout) =>
      sandboxExec(tree.command('trap-term'), { timeout, killGrace: PATIENCE }),
    );
    assertResult(result, { ...TIMED_OUT, stdout: 'cleaned up\n', signal: null });
  });

  test('ends a command that has closed its output', { skip: needs.posixShell }, async (t) => {
    const { result, tree } = await timeOutWhenReady(t, (tree, timeout) =>
      sandboxExec(`exec >/dev/null 2>&1; ${tree.line()}`, { timeout }),
    );
    assertResult(result, TIMED_OUT);
    assert.deepEqual(tree.survivors(), []);
  });

  test('ends a command that never stops printing', async () => {
    assertResult(
      await sandboxExec(fixture('flood', Infinity, 'first', 'more\n', 'last'), { timeout: 500 }),
      TIMED_OUT,
    );
  });

  test('holds while the JavaScript thread is blocked', (t) =>
    withEnoughTime(async (timeout) => {
      const tree = newTree(t);
      let result;
      const running = sandboxExec(tree.line(), { timeout }).then((settled) => {
        result = settled;
      });
      await until(() => result || tree.members().length > 0, 'the tree is ready');
      if (tree.survivors().length === 0) return false;

      const giveUp = Date.now() + timeout + PATIENCE;
      const cell = new Int32Array(new SharedArrayBuffer(4));
      while (tree.survivors().length > 0 && Date.now() < giveUp) Atomics.wait(cell, 0, 0, 20);
      assert.deepEqual(tree.survivors(), []);
      await running;
      assertResult(result, TIMED_OUT);
      return true;
    }));
});

describe('killGrace', { skip: needs.signals }, () => {
  for (const [killGrace, expected] of [
    [undefined, 500],
    [900, 900],
  ]) {
    test(`of ${killGrace} gives ${expected} ms between TERM and KILL`, async (t) => {
      const { result, stoppingTime, tree } = await abortWhenReady(t, (tree, signal) =>
        sandboxExec(tree.command('ignore-term'), { signal, killGrace }),
      );
      assertResult(result, { ...ABORTED, signal: 'SIGKILL' });
      assert.ok(stoppingTime >= expected - CLOCK_SLACK, `killed after ${stoppingTime} ms`);
      assert.deepEqual(tree.survivors(), []);
    });
  }

  test('of 0 leaves no time to clean up, and one that is longer does', async (t) => {
    const hasCleanedUp = async (killGrace) => {
      const line = `trap 'sleep 0.4; : > cleaned; exit' TERM; : > $$.pid; sleep 600 & wait`;
      const run = (tree, signal) => sandboxExec(line, { cwd: tree.folder, signal, killGrace });
      return (await abortWhenReady(t, run)).tree.has('cleaned');
    };
    assert.deepEqual([await hasCleanedUp(0), await hasCleanedUp(PATIENCE)], [false, true]);
  });

  // The grace outlasts the test, so only TERM can have ended these trees.
  for (const role of ['with-child', 'with-stopped-child', 'with-setsid-child']) {
    test(`is not waited out when TERM is enough for a process ${role}`, {
      timeout: PATIENCE,
    }, async (t) => {
      const run = (tree, signal) =>
        sandboxExec(tree.command(role), { signal, killGrace: 2 * PATIENCE });
      const { result, tree } = await abortWhenReady(t, run, 2);
      assertResult(result, { ...ABORTED, signal: 'SIGTERM' });
      assert.deepEqual(tree.survivors(), []);
    });
  }
});

describe('signal', () => {
  test('stops the command and keeps the output so far', async (t) => {
    const { result, tree } = await abortWhenReady(t, (tree, signal) =>
      sandboxExec(tree.command('echo', 'stdout'), { input: 'so far', signal }),
    );
    assertResult(result, { ...ABORTED, stdout: 'so far' });
    assert.deepEqual(tree.survivors(), []);
  });

  test('is not ok even if the command traps TERM and exits 0', {
    skip: needs.signals,
  }, async (t) => {
    const { result } = await abortWhenReady(t, (tree, signal) =>
      sandboxExec(tree.command('trap-term'), { signal, killGrace: PATIENCE }),
    );
    assertResult(result, { ...ABORTED, stdout: 'cleaned up\n' });
  });

  test('that has already fired runs nothing', async (t) => {
    const { file, tripped } = tripwire(t);
    assertResult(
      await sandboxExec(fixture('say', '--touch', file), { signal: AbortSignal.abort() }),
      { ...ABORTED, signal: null },
    );
    assert.equal(tripped(), false);
  });

  test('that fires right after the call is not missed', async (t) => {
    const controller = new AbortController();
    const running = sandboxExec(newTree(t).line(), { signal: controller.signal });
    controller.abort();
    assertResult(await running, ABORTED);
  });

  test('that fires first wins over a timeout during the grace', { skip: needs.signals }, (t) =>
    withEnoughTime(async (timeout) => {
      const tree = newTree(t);
      const controller = new AbortController();
      const started = performance.now();
      const running = sandboxExec(tree.command('ignore-term'), {
        signal: controller.signal,
        timeout,
        killGrace: timeout,
      });
      const halfTimeIsUp = () => performance.now() - started > timeout / 2;
      await until(() => halfTimeIsUp() || tree.members().length > 0, 'the tree is ready');
      controller.abort();
      const wasInTime = !halfTimeIsUp();
      const result = await running;
      if (wasInTime) assertResult(result, ABORTED);
      return wasInTime;
    }, 600),
  );

  test("stops every call that shares it, none of which ties up libuv's threads", async (t) => {
    const tree = newTree(t);
    const controller = new AbortController();
    const calls = Array.from({ length: 6 }, () =>
      sandboxExec(tree.command(), { signal: controller.signal, timeout: PATIENCE }),
    );
    await tree.ready(calls.length);
    await fs.stat(__filename);
    controller.abort();
    for (const result of await Promise.all(calls)) assertResult(result, ABORTED);
  });

  test("leaves the caller's onabort alone", async (t) => {
    const controller = new AbortController();
    const onabort = t.mock.fn();
    controller.signal.onabort = onabort;
    const running = sandboxExec(newTree(t).line(), { signal: controller.signal });
    controller.abort();
    await running;
    assert.equal(onabort.mock.callCount(), 1);
  });

  test('that never fires leaves no trace in the result or on the signal', async () => {
    const { signal } = new AbortController();
    assert.deepEqual(await sandboxExec(fixture('say'), { signal }), resultWith({}));
    assert.deepEqual(getEventListeners(signal, 'abort'), []);
  });
});
