const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: pause } = require('node:timers/promises');
const { sandboxExec } = require('../..');
const { fixture, shellLine } = require('../support/commands');
const { inHost, startHost } = require('../support/host');
const { assertResult, printed, resultWith } = require('../support/results');
const { MASKED_TOKEN, TOKEN, numbers } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { isAlive, newTree } = require('../support/tree');
const { until, withEnoughTime } = require('../support/wait');

function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

test('each stream arrives whole and in order, and the result is as without it', async () => {
  const text = numbers(100_000);
  for (const stream of ['stdout', 'stderr']) {
    const live = { stdout: '', stderr: '' };
    const onOutput = (chunk, name) => (live[name] += chunk);
    assert.deepEqual(await printed(text, { onOutput }, stream), await printed(text, {}, stream));
    assert.deepEqual(live, { stdout: '', stderr: '', [stream]: text });
  }
});

test('a line arrives while the command waits', async (t) => {
  const file = path.join(scratch(t), 'go');
  const chunks = [];
  const onOutput = (text) => {
    chunks.push(text);
    fs.writeFileSync(file, '');
  };
  assertResult(await sandboxExec(fixture('wait-for', file), { onOutput }), { ok: true });
  assert.match(chunks[0], /^waiting as \d+\n$/);
  assert.deepEqual(chunks.slice(1), ['done']);
});

test('a secret written byte by byte is in no chunk', async () => {
  const chunks = [];
  const onOutput = (text) => chunks.push(text);
  await sandboxExec(fixture('drip'), { input: `é ${TOKEN}\n😀 ${TOKEN}`, onOutput });
  assert.equal(chunks.join(''), `é ${MASKED_TOKEN}\n😀 ${MASKED_TOKEN}`);
});

test('a promise is awaited before the next call, and before settling', async () => {
  const events = [];
  await sandboxExec(fixture('say', '--out', 'a\n', '--err', 'b\n'), {
    async onOutput() {
      events.push('call');
      await pause(50);
      events.push('return');
    },
  });
  assert.deepEqual(events, ['call', 'return', 'call', 'return']);
});

test('a stuck callback holds a flood back, so memory does not grow', async (t) => {
  const scenario = async ({ sandboxExec, require }, command) => {
    let [bytes, growth] = [0];
    const { ok } = await sandboxExec(command, {
      timeout: Infinity,
      async onOutput(text) {
        if (bytes === 0) {
          const before = process.memoryUsage.rss();
          await require('node:timers/promises').setTimeout(1000);
          growth = process.memoryUsage.rss() - before;
        }
        bytes += text.length;
      },
    });
    return { ok, bytes, growth };
  };
  const { growth, ...rest } = await inHost(t, scenario, fixture('flood', 64, '', 'a line.\n', ''));
  assert.deepEqual(rest, { ok: true, bytes: 64 * 2 ** 20 });
  assert.ok(growth < 16 * 2 ** 20, `grew by ${growth} bytes`);
});

test('the timeout stops the command while the callback is stuck; settling waits', async (t) => {
  const never = path.join(scratch(t), 'never');
  const result = await withEnoughTime(async (timeout) => {
    let hasReturned = false;
    const outcome = await sandboxExec(fixture('wait-for', never), {
      timeout,
      async onOutput(text) {
        await until(() => !isAlive(Number(/\d+/.exec(text))), 'the command is gone');
        await pause(50);
        hasReturned = true;
      },
    });
    return outcome.stdout && { ...outcome, hasReturned };
  });
  assertResult(result, { timedOut: true, hasReturned: true });
});

test('a slow callback does not make a finished command time out', async () => {
  const timeout = 3000;
  const late = pause(timeout + 300);
  const command = fixture('say', '--out', 'a\nb', '--err', 'c\n');
  const result = await sandboxExec(command, { timeout, onOutput: () => late });
  assert.deepEqual(result, resultWith({ stdout: 'a\nb', stderr: 'c\n' }));
});

const FAILURES = {
  throws: (value) => {
    throw value;
  },
  rejects: (value) => Promise.reject(value),
};

for (const [name, fail] of Object.entries(FAILURES)) {
  test(`a callback that ${name} stops the command, and the call rejects with that value`, async (t) => {
    const never = path.join(scratch(t), 'never');
    for (const value of [
      Object.assign(new Error('mine'), { code: 'TypeError' }),
      undefined,
      null,
      0,
    ]) {
      const chunks = [];
      const onOutput = (text) => {
        chunks.push(text);
        return fail(value);
      };
      const [outcome] = await Promise.allSettled([
        sandboxExec(fixture('wait-for', never), { onOutput, timeout: Infinity }),
      ]);
      assert.equal(outcome.status, 'rejected');
      assert.equal(outcome.reason, value);
      assert.equal(isAlive(Number(/\d+/.exec(chunks[0]))), false);
    }
  });

  test(`a callback that ${name} is not called again`, async (t) => {
    const onOutput = t.mock.fn(() => fail(new Error('mine')));
    await assert.rejects(printed(numbers(200_000), { onOutput }), /^Error: mine$/);
    assert.equal(onOutput.mock.callCount(), 1);
  });
}

test('an abort stops the tree while the callback is stuck', async (t) => {
  const tree = newTree(t);
  const [called, released] = [gate(), gate()];
  const controller = new AbortController();
  const running = sandboxExec(
    `${shellLine(fixture('say', '--out', 'a'))} && echo b&& ${tree.line()}`,
    {
      signal: controller.signal,
      onOutput() {
        called.open();
        return released.opened;
      },
    },
  );
  await Promise.all([called.opened, tree.ready()]);
  controller.abort();
  await tree.gone().finally(released.open);
  assertResult(await running, { aborted: true });
});

test('terminating a worker during a pending callback stops the command', async (t) => {
  const scenario = async ({ cue, require, say }, command) => {
    const { once } = require('node:events');
    const { Worker } = require('node:worker_threads');
    const script = `
      const { parentPort, workerData } = require('node:worker_threads');
      require(workerData.entry).sandboxExec(workerData.command, {
        timeout: Infinity,
        onOutput: (text) => new Promise(() => parentPort.postMessage(text)),
      });`;
    const worker = new Worker(script, {
      eval: true,
      workerData: { entry: require.resolve('../..'), command },
    });
    const [text] = await once(worker, 'message');
    await worker.terminate();
    say(text);
    await cue();
  };
  const host = startHost(t, scenario, fixture('wait-for', path.join(scratch(t), 'never')));
  const pid = Number(/\d+/.exec(await host.heard()));
  await until(() => !isAlive(pid), 'the command is gone');
  host.cue();
  await host.endsCleanly();
});
