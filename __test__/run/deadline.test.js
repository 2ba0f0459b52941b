// A deadline holds whatever else is going on. A marker file that never appears shows that it did.
const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { sandboxExec } = require('../..');
const { fixture } = require('../support/commands');
const { startHost } = require('../support/host');
const needs = require('../support/needs');
const { assertResult, resultWith } = require('../support/results');
const { scratch } = require('../support/scratch');
const { newTree } = require('../support/tree');
const { until, withEnoughTime } = require('../support/wait');

const TIMED_OUT = { ok: false, timedOut: true, error: undefined };

/** The most that a call may have. Their punctuation gives each many forms to look for. */
const manySecrets = (start) =>
  Array.from({ length: 10_000 }, (_, index) => {
    const digest = createHash('sha256').update(`${start}${index}`).digest('hex');
    return `${start} /"&${digest}`;
  });

describe('a command never gets past its timeout', { skip: needs.posixShell }, () => {
  test('while its own rules are being built', async (t) => {
    const cwd = scratch(t);
    const redact = { secrets: manySecrets('own') };
    assertResult(
      await sandboxExec('sleep 0.3; touch late', { cwd, timeout: 20, redact }),
      TIMED_OUT,
    );
    assert.deepEqual(fs.readdirSync(cwd), []);
  });
});

describe('another call', () => {
  const distinctErrors = () =>
    manySecrets('x').flatMap((text) =>
      [8, 28, 48].map(
        (at) =>
          `error: ${text.slice(at, at + 20).replace(/\d/g, (digit) => 'ghijklmnop'[digit])}\n`,
      ),
    );
  const HEAVY = {
    'that ranks 30,000 distinct errors': () => ({
      input: distinctErrors().join(''),
      maxOutput: 500_000,
    }),
    'with 10,000 secrets that start alike': () => ({
      input: 'samehead and no more\n'.repeat(100_000),
      redact: { secrets: manySecrets('samehead') },
    }),
  };
  for (const [name, options] of Object.entries(HEAVY)) {
    test(`${name} delays no stop`, { skip: needs.posixShell }, async (t) => {
      const cwd = scratch(t);
      let isHeavyRunning = true;
      const heavy = sandboxExec(fixture('cat', 'stdout', 1), options()).finally(() => {
        isHeavyRunning = false;
      });
      while (isHeavyRunning) {
        const call = () => sandboxExec('sleep 1.5; touch late', { cwd, timeout: 100 });
        for (const result of await Promise.all(Array.from({ length: 10 }, call))) {
          assertResult(result, TIMED_OUT);
        }
      }
      assertResult(await heavy, { exitCode: 1 });
      assert.deepEqual(fs.readdirSync(cwd), []);
    });
  }

  test('that cannot go on delays no result', { skip: needs.posixShell }, async (t) => {
    // Each of these stays in the middle of its output until it is let go, whatever the machine's speed.
    let letGo;
    const held = new Promise((resolve) => (letGo = resolve));
    t.after(() => letGo());
    let stuck = 0;
    const onOutput = () => {
      stuck++;
      return held;
    };
    const calls = Array.from({ length: 4 }, () => sandboxExec('seq 200000', { onOutput }));
    await until(() => stuck >= calls.length, 'each is held up');
    for (const result of await Promise.all(calls.map(() => sandboxExec('echo hi')))) {
      assertResult(result, { ok: true, stdout: 'hi\n' });
    }
    assert.equal(stuck, calls.length);
    letGo();
    for (const result of await Promise.all(calls)) assertResult(result, { ok: true });
  });
});

describe('while the host is suspended', { skip: needs.signals }, () => {
  async function call({ sandboxExec }, [command, options]) {
    return sandboxExec(command, options);
  }

  for (const background of ['wait', 'release', 'kill']) {
    test(`a command that finishes in time under '${background}' has its real result`, (t) =>
      withEnoughTime(async (timeout) => {
        const cwd = scratch(t);
        const has = (name) => fs.existsSync(path.join(cwd, name));
        const line = 'touch began; until [ -e go ]; do sleep 0.01; done; echo hi; : > finished';
        const host = startHost(t, call, [line, { cwd, timeout, background }]);
        const result = host.heard();
        let hasSettled = false;
        result.then(() => (hasSettled = true));
        await until(() => has('began') || hasSettled, 'the command has begun');
        host.kill('SIGSTOP');
        fs.writeFileSync(path.join(cwd, 'go'), '');
        // This one's deadline comes after the host's.
        await sandboxExec('sleep 600', { timeout });
        host.kill('SIGCONT');
        if (!has('finished')) return result.then(() => false);
        assert.deepEqual(await result, resultWith({ stdout: 'hi\n' }));
        return true;
      }, 1000));
  }

  test('a command is stopped at its timeout', (t) =>
    withEnoughTime(async (timeout) => {
      const tree = newTree(t);
      const host = startHost(t, call, [tree.line('ignore-term'), { timeout, killGrace: 50 }]);
      let result;
      const heard = host.heard().then((settled) => (result = settled));
      await until(() => result || tree.members().length > 0, 'the tree is ready');
      host.kill('SIGSTOP');
      const wasRunning = tree.survivors().length > 0;
      await tree.gone();
      host.kill('SIGCONT');
      assertResult(await heard, TIMED_OUT);
      return wasRunning;
    }, 1000));
});
