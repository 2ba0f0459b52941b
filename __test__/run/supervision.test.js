const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { inHost, startHost } = require('../support/host');
const needs = require('../support/needs');
const { assertError, assertResult } = require('../support/results');
const { newForest } = require('../support/shapes');
const { newTree } = require('../support/tree');
const { USERS } = require('../support/users');
const { until, withEnoughTime } = require('../support/wait');

/** Runs the jobs until their timeout, or until the cue if there is none, and looks for survivors as each settles. */
async function runJobs({ sandboxExec, cue, survivorsIn }, { jobs, timeout }) {
  const controller = new AbortController();
  if (!timeout) cue().then(() => controller.abort());
  const options = { timeout: timeout ?? Infinity, signal: controller.signal, killGrace: 100 };
  return Promise.all(
    jobs.map(async ({ command, folder }) => ({
      result: await sandboxExec(command, options),
      survivors: survivorsIn(folder),
    })),
  );
}

for (const { name, become, skip } of USERS) {
  describe(`as ${name}, the tree is gone when the call settles`, { skip }, () => {
    const assertStopped = (forest, outcomes, cause) =>
      forest.eachShape((tree, job) => {
        assertResult(outcomes[job].result, {
          ok: false,
          exitCode: null,
          error: undefined,
          ...cause,
        });
        assert.deepEqual([outcomes[job].survivors, tree.survivors()], [[], []]);
      });

    test('on timeout', async (t) => {
      const user = become(t);
      const { forest, outcomes } = await withEnoughTime(async (timeout) => {
        const forest = newForest(t, user);
        const outcomes = await inHost(t, runJobs, { jobs: forest.jobs, timeout }, { user });
        return forest.isReady() && { forest, outcomes };
      }, 1500);
      await assertStopped(forest, outcomes, { timedOut: true });
    });

    test('on abort', async (t) => {
      const user = become(t);
      const forest = newForest(t, user);
      const host = startHost(t, runJobs, { jobs: forest.jobs }, { user });
      await forest.ready();
      host.cue();
      await assertStopped(forest, await host.heard(), { aborted: true });
      await host.endsCleanly();
    });
  });
}

// These run in a host of their own, where a stray signal cannot reach the test runner.
describe('a command that turns on its supervisor', { skip: needs.signals }, () => {
  const signalSupervisor = (tree, signal) => [
    { command: `${tree.line('signal', signal)} $PPID & wait`, folder: tree.folder },
  ];

  test('by killing it gets an error, and its group is killed', async (t) => {
    const tree = newTree(t);
    const [{ result }] = await inHost(t, runJobs, {
      jobs: signalSupervisor(tree, 'SIGKILL'),
      timeout: 60_000,
    });
    assertError(result, /supervis/i);
    assert.equal(tree.members().length, 1);
    await tree.gone();
  });

  test('by killing it saves no daemon', {
    skip: needs.linux || needs.orphanTracking,
  }, async (t) => {
    const tree = newTree(t);
    const command = `${tree.line('leave-daemon')}; kill -KILL $PPID; sleep 600`;
    const jobs = [{ command, folder: tree.folder }];
    const [{ result, survivors }] = await inHost(t, runJobs, { jobs, timeout: 60_000 });
    assertError(result, /supervis/i);
    assert.deepEqual([tree.members().length, survivors], [1, []]);
  });

  test('by stopping it still times out', (t) =>
    withEnoughTime(async (timeout) => {
      const tree = newTree(t);
      const [{ result, survivors }] = await inHost(t, runJobs, {
        jobs: signalSupervisor(tree, 'SIGSTOP'),
        timeout,
      });
      assertResult(result, { ok: false, exitCode: null, timedOut: true });
      assert.deepEqual(survivors, []);
      return tree.has('signalled');
    }));

  test('by stopping it can still be aborted', async (t) => {
    const tree = newTree(t);
    const host = startHost(t, runJobs, { jobs: signalSupervisor(tree, 'SIGSTOP') });
    await until(() => tree.has('signalled'), 'the supervisor is stopped');
    host.cue();
    const [{ result, survivors }] = await host.heard();
    assertResult(result, { ok: false, aborted: true });
    assert.deepEqual(survivors, []);
  });

  test('by killing its own process group reaches only itself', async (t) => {
    const result = await inHost(t, async ({ sandboxExec }) => sandboxExec('kill -KILL 0'));
    assertResult(result, { ok: false, signal: 'SIGKILL', error: undefined });
  });
});

describe('the host', () => {
  test('keeps its other commands when one is stopped', async (t) => {
    const [stopped, spared] = [newTree(t), newTree(t)];
    const scenario = async ({ sandboxExec, cue }, [first, second]) => {
      const controller = new AbortController();
      const running = sandboxExec(first, { signal: controller.signal, timeout: Infinity });
      sandboxExec(second, { timeout: Infinity });
      await cue();
      controller.abort();
      return running;
    };
    const host = startHost(t, scenario, [stopped.line(), spared.line()]);
    await Promise.all([stopped.ready(), spared.ready()]);
    host.cue();
    assertResult(await host.heard(), { aborted: true });
    await spared.answers();
  });

  test('still sees the exits of its own children', async (t) => {
    const scenario = async ({ sandboxExec, require }) => {
      const { exec } = require('node:child_process');
      const own = () => new Promise((resolve) => exec('exit 3', (error) => resolve(error.code)));
      const ours = async () => (await sandboxExec('exit 4')).exitCode;
      return Promise.all(Array.from({ length: 20 }, () => Promise.all([own(), ours()])));
    };
    assert.deepEqual(await inHost(t, scenario), Array(20).fill([3, 4]));
  });

  test('is left with no zombie, descriptor or child but the parked supervisor', {
    skip: needs.linux,
  }, async (t) => {
    const scenario = async ({ sandboxExec, require }) => {
      const fs = require('node:fs');
      const descriptors = () => fs.readdirSync('/proc/self/fd').length;
      const children = () => {
        const { pid, stdout } = require('node:child_process').spawnSync('sh', [
          '-c',
          'cat /proc/[0-9]*/stat',
        ]);
        const stats = String(stdout).split('\n');
        return stats.filter(
          (stat) => new RegExp(`\\) \\S ${process.pid} `).test(stat) && !stat.startsWith(`${pid} `),
        );
      };
      const onlyParked = () => /^\d+ \(aioson-superv\w+\) S [^\n]*$/.test(children().join('\n'));
      const mixedRuns = () =>
        Promise.all([
          sandboxExec('cat', { input: 'text' }),
          sandboxExec('exit 1'),
          sandboxExec('sleep 60', { timeout: 10 }),
          sandboxExec('sleep 60 &', { background: 'kill' }),
          sandboxExec('true', { background: 'release' }),
          sandboxExec(['no-such-program-here']),
        ]);
      const { until } = require('../support/wait');

      await mixedRuns();
      await until(() => onlyParked(), 'the first children are reaped');
      const before = descriptors();
      for (let round = 0; round < 10; round++) await mixedRuns();
      await until(() => onlyParked(), 'the children are reaped');
      await until(() => descriptors() <= before, 'the descriptors are closed');
      return { children: children().length, leaked: Math.max(0, descriptors() - before) };
    };
    assert.deepEqual(await inHost(t, scenario), { children: 1, leaked: 0 });
  });
});
