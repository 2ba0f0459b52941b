const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { createSession, sandboxExec } = require('../..');
const { fixture, shellLine } = require('../support/commands');
const { folderOf, needsConfined } = require('../support/confined');
const needs = require('../support/needs');
const { assertError, assertMistake, assertResult } = require('../support/results');
const { newTree } = require('../support/tree');
const { PATIENCE } = require('../support/wait');

const MIB = 2 ** 20;
const macOS = process.platform === 'darwin';
const run = (command, limits, options) =>
  sandboxExec(command, { limits, timeout: PATIENCE, ...options });

for (const limits of [5, { memory: '1G' }, { memory: 0 }, { processes: 1.5 }, { cpu: 1 }]) {
  test(`limits: ${JSON.stringify(limits)} is a mistake`, () =>
    assertMistake(run('exit 0', limits), /limits/));
}

test('macOS runs nothing under limits', { skip: !macOS && 'needs macOS' }, async () =>
  assertError(await run('exit 0', { processes: 9 }), /only on Linux and Windows/),
);

describe('limits', { skip: macOS && 'needs Linux or Windows' }, () => {
  test('a command within them runs as ever', async () => {
    const result = await run(fixture('hog', 100, 200), { memory: 512 * MIB, processes: 2 });
    assertResult(result, { ok: true, limitExceeded: undefined });
  });

  test('too much memory stops it', async () => {
    assertResult(await run(fixture('hog', 300), { memory: 200 * MIB }), {
      ok: false,
      exitCode: null,
      timedOut: false,
      aborted: undefined,
      limitExceeded: 'memory',
      stderr: 'Command stopped: it passed its limit of 200 MiB of memory',
    });
  });

  test('too many processes stop it, daemons and all', async (t) => {
    const tree = newTree(t);
    assertResult(await run(tree.command('with-daemon'), { processes: 1 }), {
      limitExceeded: 'processes',
    });
    assert.deepEqual(tree.survivors(), []);
  });

  const hogs = `for _ in 1 2 3; do ${shellLine(fixture('hog', 90))} & done; wait`;
  test('memory is counted over the whole tree', { skip: needs.linux }, async () =>
    assertResult(await run(hogs, { memory: 200 * MIB }), { limitExceeded: 'memory' }),
  );

  test('they hold under confinement, and in its session', {
    skip: needsConfined.writes,
  }, async (t) => {
    const options = {
      cwd: folderOf(t),
      confine: true,
      limits: { memory: 200 * MIB },
      timeout: PATIENCE,
    };
    const session = createSession(options);
    t.after(session.close);
    assertResult(await sandboxExec(hogs, options), { limitExceeded: 'memory' });
    assertResult(await session.exec(hogs), { limitExceeded: 'memory' });
    assertResult(await session.exec('sleep 0.1'), { ok: true });
  });

  test('they hold for a daemon after its call', { skip: needs.linux }, async (t) => {
    const tree = newTree(t);
    const daemon = `: > $$.pid; until [ -e go ]; do sleep 0.02; done; exec ${shellLine(fixture('hog', 300))}`;
    const line = `${shellLine(['sh', '-c', daemon])} >/dev/null 2>&1 &`;
    assertResult(await run(line, { memory: 200 * MIB }, { cwd: tree.folder }), { ok: true });
    await tree.ready();
    await sandboxExec(': > go', { cwd: tree.folder });
    await tree.gone();
  });

  test('pages that forks share count once', {
    skip: needs.linux || needs.program('perl'),
  }, async () => {
    const script = '$x = "a"; $x x= 100e6; fork or last for 1..5; select undef, undef, undef, 0.5';
    assertResult(await run(['perl', '-e', script], { memory: 300 * MIB }), { ok: true });
  });

  for (const [program, line, files] of [
    [
      'java',
      'java Main.java',
      { 'Main.java': 'class Main { public static void main(String[] a) {} }' },
    ],
    ['go', 'go run main.go', { 'main.go': 'package main\nfunc main() {}\n' }],
  ]) {
    test(`${program} runs in 512 MB`, { skip: needs.linux || needs.program(program) }, async (t) =>
      assertResult(await run(line, { memory: 512e6 }, { cwd: folderOf(t, undefined, files) }), {
        ok: true,
      }),
    );
  }
});

test("a command is the kernel's first choice when memory runs out", {
  skip: needs.linux,
}, async (t) => {
  const line = 'cat /proc/self/oom_score_adj';
  assertResult(await sandboxExec(line), { stdout: '1000\n' });
  if (needsConfined.writes) return;
  const session = createSession({ confine: true });
  t.after(session.close);
  assertResult(await session.exec(line), { stdout: '1000\n' });
  assertResult(await sandboxExec(line, { confine: true }), { stdout: '1000\n' });
});
