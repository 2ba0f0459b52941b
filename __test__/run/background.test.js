const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { setTimeout: pause } = require('node:timers/promises');
const { sandboxExec } = require('../..');
const { fixture, quote, shellLine } = require('../support/commands');
const { inHost, startHost } = require('../support/host');
const needs = require('../support/needs');
const { assertResult, resultWith } = require('../support/results');
const { MASKED_TOKEN, TOKEN, TOKEN_BODY, numbers } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { newForest } = require('../support/shapes');
const { abortWhenReady, newTree } = require('../support/tree');
const { withEnoughTime } = require('../support/wait');

const ORPHANS = { skip: needs.orphanTracking };

/** Asserts a successful result whose only leftover is the tree's one member. */
function assertLeftover(result, tree, killed) {
  assertResult(result, { ok: true, stderr: '', exitCode: 0 });
  // On Windows a console's helper process may be listed too.
  const leftovers = result.leftovers.filter(({ command }) => !/conhost/i.test(command));
  assert.deepEqual(leftovers, [{ pid: tree.members()[0], command: leftovers[0].command, killed }]);
  assert.match(leftovers[0].command, /node/);
}

describe("background: 'wait', the default,", () => {
  test('finishes work that still holds the output', { skip: needs.posixShell }, async () => {
    const afterTheShell = 'while kill -0 $$ 2>/dev/null; do sleep 0.01; done; sleep 0.3';
    const result = await sandboxExec(`(${afterTheShell}; echo build-a) & echo build-b; exit 3`);
    assert.deepEqual(result, resultWith({ ok: false, exitCode: 3, stdout: 'build-b\nbuild-a\n' }));
  });

  test('lists a daemon that redirected its output, which outlives the host', ORPHANS, async (t) => {
    const tree = newTree(t);
    const result = await inHost(
      t,
      async ({ sandboxExec }, command) => sandboxExec(command, { killGrace: 0 }),
      tree.line('leave-daemon'),
    );
    assertLeftover(result, tree, false);
    await tree.answers();
  });

  test('explains a timeout that comes after the shell has exited', ORPHANS, (t) =>
    withEnoughTime(async (timeout) => {
      const tree = newTree(t);
      const exited = path.join(tree.folder, 'exiting');
      const halfTime = Date.now() + timeout / 2;
      const result = await sandboxExec(
        `${tree.line('leave-holder', TOKEN)} && echo > ${quote(exited)}`,
        { timeout },
      );
      if (!tree.has('exiting') || fs.statSync(exited).mtimeMs > halfTime) return false;

      assertResult(result, { ok: false, exitCode: null, timedOut: true });
      assert.match(result.stderr, /exited/);
      assert.match(result.stderr, new RegExp(`\\b${tree.members()[0]}\\b`), 'names the holder');
      assert.match(result.stderr, /redirect its output.*background: 'release'/, 'says what to do');
      assert.ok(result.stderr.endsWith(`\nCommand timed out after ${timeout}ms`), result.stderr);
      assert.ok(!JSON.stringify(result).includes(TOKEN_BODY));
      assert.deepEqual(tree.survivors(), []);
      return true;
    }, 800),
  );

  test('can be aborted while it waits for the output', ORPHANS, async (t) => {
    const { result, tree } = await abortWhenReady(t, (tree, signal) =>
      sandboxExec(tree.line('leave-holder'), { signal }),
    );
    assertResult(result, { ok: false, aborted: true });
    assert.deepEqual(tree.survivors(), []);
  });
});

describe("background: 'release'", ORPHANS, () => {
  test('returns while the rest runs on, and reads what that writes', async (t) => {
    const tree = newTree(t);
    assertLeftover(
      await sandboxExec(tree.line('leave-holder'), { background: 'release' }),
      tree,
      false,
    );
    await tree.answers();
  });

  test('puts the rest beyond the timeout and the signal', (t) =>
    withEnoughTime(async (timeout) => {
      const tree = newTree(t);
      const controller = new AbortController();
      const options = { background: 'release', timeout, killGrace: 0, signal: controller.signal };
      if ((await sandboxExec(tree.line('leave-holder'), options)).timedOut) return false;
      controller.abort();
      // A later call with the same timeout ends after the first one's would have fired.
      await sandboxExec(newTree(t).line(), { timeout });
      await tree.answers();
      return true;
    }, 600));

  const release = async ({ sandboxExec, cue, say }, command) => {
    say(await sandboxExec(command, { background: 'release' }));
    await cue();
  };
  for (const [name, end] of Object.entries({
    'does not keep the host alive, and stops the rest when it ends': (host) => {
      host.cue();
      return host.endsCleanly();
    },
    'stops the rest when the host is killed': (host) => host.kill('SIGKILL'),
  })) {
    test(name, async (t) => {
      const tree = newTree(t);
      const host = startHost(t, release, tree.line('leave-daemon'));
      assertLeftover(await host.heard(), tree, false);
      await tree.answers();
      await end(host);
      await tree.gone();
    });
  }
});

describe("background: 'kill'", ORPHANS, () => {
  for (const role of ['leave-holder', 'leave-daemon']) {
    test(`lists and ends what ${role} left, and the run is still ok`, async (t) => {
      const tree = newTree(t);
      const result = await sandboxExec(tree.line(role), { background: 'kill' });
      assert.deepEqual(tree.survivors(), []);
      assertLeftover(result, tree, true);
    });
  }

  test('leaves nothing of any shape', { skip: needs.posixShell }, async (t) => {
    const forest = newForest(t);
    const leave = path.join(scratch(t), 'leave');
    const calls = forest.jobs.map(({ command }) =>
      sandboxExec(`sh -c ${quote(command)} & until [ -e ${quote(leave)} ]; do sleep 0.1; done`, {
        background: 'kill',
        killGrace: 100,
        timeout: Infinity,
      }),
    );
    await forest.ready().finally(() => fs.writeFileSync(leave, ''));
    const results = await Promise.all(calls);
    await forest.eachShape((tree, job) => {
      assertResult(results[job], { ok: true });
      assert.deepEqual(tree.survivors(), []);
    });
  });

  test("redacts the leftovers' command lines", { skip: needs.posixShell }, async (t) => {
    const { folder } = newTree(t);
    const holder = `sh -c ': > $$.pid; sleep 60; :' ${TOKEN}`;
    const result = await sandboxExec(`${holder} & until [ -e $!.pid ]; do sleep 0.01; done`, {
      background: 'kill',
      cwd: folder,
    });
    assert.ok(
      result.leftovers.some(({ command }) => command.includes(MASKED_TOKEN)),
      JSON.stringify(result),
    );
    assert.ok(!JSON.stringify(result).includes(TOKEN_BODY));
  });
});

for (const background of ['wait', 'release', 'kill']) {
  describe(`under '${background}'`, () => {
    test('a command that leaves nothing has an ordinary result', async () => {
      const result = await sandboxExec(shellLine(fixture('say', '--out', 'hi', '--exit', 2)), {
        background,
      });
      assert.deepEqual(result, resultWith({ ok: false, stdout: 'hi', exitCode: 2 }));
    });

    test('output written just before the exit is complete', async () => {
      const { stdout } = await sandboxExec(fixture('seq', 100_000), { background });
      assert.ok(stdout.endsWith('\n99999\n100000\n'));
    });

    test('an abort stops the whole tree', async (t) => {
      const { tree } = await abortWhenReady(
        t,
        (tree, signal) => sandboxExec(tree.line('with-setsid-child'), { background, signal }),
        2,
      );
      assert.deepEqual(tree.survivors(), []);
    });

    test('exec > >(tee log) loses nothing to a slow onOutput', {
      skip: needs.posixShell || needs.program('bash'),
    }, async (t) => {
      let heard = '';
      const onOutput = (text) => {
        heard += text;
        return pause(200);
      };
      const options = { background, shell: 'bash', cwd: scratch(t), onOutput };
      const result = await sandboxExec('exec > >(tee log); seq 60000', options);
      assert.ok(result.ok && result.stdout.endsWith('\n60000\n'), result.stdout.slice(-50));
      assert.ok(heard === numbers(60_000), `heard ${heard.length} bytes`);
    });

    test('exec > >(tee log) keeps its output 20 times in a row', {
      skip: needs.posixShell || needs.program('bash'),
    }, async (t) => {
      const options = { background, shell: 'bash', cwd: scratch(t) };
      // Only 'wait' waits for tee. The others give it a moment, which a busy machine can miss.
      let lossesAllowed = background === 'wait' ? 0 : 30;
      for (let inARow = 0; inARow < 20; ) {
        const { stdout } = await sandboxExec('exec > >(tee log); echo last words', options);
        if (stdout === 'last words\n') {
          inARow++;
        } else {
          assert.ok(lossesAllowed-- > 0, 'the output keeps getting lost');
          inARow = 0;
        }
      }
    });
  });
}
