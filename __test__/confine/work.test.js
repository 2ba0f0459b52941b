// Ordinary work must pass confined.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { describe, test } = require('node:test');
const { sandboxExec } = require('../..');
const { fixture } = require('../support/commands');
const { callsAs, folderOf, needsConfined } = require('../support/confined');
const { assertResult, assertTwoEnds } = require('../support/results');
const { MASKED_TOKEN, TOKEN, numbers } = require('../support/samples');
const { abortWhenReady } = require('../support/tree');
const { USERS } = require('../support/users');
const { PATIENCE } = require('../support/wait');

const GIT = 'git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false';

const PYTHON = `
import asyncio, multiprocessing, os, pty
if __name__ == '__main__':
    with multiprocessing.Pool(2) as pool, multiprocessing.Manager() as manager:
        print(list(manager.list(pool.map(abs, [-1, -2]))), asyncio.run(asyncio.sleep(0, 'async')))
    leader, follower = pty.openpty()
    os.write(follower, b'pty')
    print(os.read(leader, 3).decode())
`;

const JOBS = [
  {
    program: 'git',
    files: { file: 'text' },
    line: `git init -q && git add file && ${GIT} commit -qm first && git log --format=%s`,
    stdout: 'first\n',
  },
  {
    program: 'npm',
    files: {
      'package.json': JSON.stringify({ scripts: { test: 'node test.js' } }),
      'test.js': "process.stdout.write(require('child_process').execFileSync('echo', ['passed']));",
    },
    line: 'npm test --silent --no-update-notifier',
    stdout: 'passed\n',
  },
  {
    program: 'cargo',
    files: {
      'Cargo.toml': '[package]\nname = "app"\nedition = "2021"\n[workspace]\n',
      'src/main.rs': 'fn main() { println!("built"); }',
    },
    line: 'cargo build --offline --quiet --target-dir target && target/debug/app',
    stdout: 'built\n',
  },
  {
    program: 'gcc',
    files: { 'main.c': '#include <stdio.h>\nint main(void) { puts("compiled"); }' },
    line: 'gcc main.c && ./a.out',
    stdout: 'compiled\n',
  },
  {
    program: 'python3',
    files: { 'main.py': PYTHON },
    line: 'python3 main.py',
    stdout: '[1, 2] async\npty\n',
  },
];

/** Skips the test unless `user` can run `program`, which may be installed for one user alone. */
function canRun(t, { uid, gid }, program, env) {
  const options = { uid, gid, cwd: '/', env: { ...process.env, ...env } };
  const { status } = spawnSync(program, ['--version'], options);
  if (status !== 0) t.skip(`needs ${program}`);
  return status === 0;
}

for (const { name, become, skip } of USERS) {
  describe(`confined as ${name}`, { skip: skip || needsConfined.writes }, () => {
    function setUp(t, files) {
      const user = become(t);
      const env = user.uid ? { HOME: folderOf(t, user) } : {};
      return { user, options: { cwd: folderOf(t, user, files), env, timeout: PATIENCE } };
    }

    for (const { program, files, line, stdout } of JOBS) {
      test(`${program} works`, async (t) => {
        const { user, options } = setUp(t, files);
        if (!canRun(t, user, program, options.env)) return;
        const [result] = await callsAs(t, user, [[line, { ...options, confine: true }]]);
        assertResult(result, { ok: true, stdout });
      });
    }

    test('git commits in a worktree once the common folder is allowed', async (t) => {
      const { user, options } = setUp(t);
      if (!canRun(t, user, 'git', options.env)) return;
      const commit = `${GIT} commit -q --allow-empty -m work`;
      const inTree = { ...options, cwd: path.join(options.cwd, 'tree') };
      const results = await callsAs(t, user, [
        [`git init -q main && cd main && ${commit} && git worktree add -q ../tree`, options],
        [commit, { ...inTree, confine: true }],
        [commit, { ...inTree, confine: { allowWrite: ['.', '../main/.git'] } }],
      ]);
      assert.deepEqual(
        results.map(({ ok }) => ok),
        [true, false, true],
      );
    });
  });
}

for (const [network, skip] of [
  ['none', needsConfined.writes],
  ['loopback', needsConfined.loopback],
]) {
  describe(`confined with network ${network}`, { skip }, () => {
    const confine = { network };

    test('input arrives, and output is redacted and summarized', async (t) => {
      const options = { cwd: folderOf(t), confine, input: `${TOKEN}\n${numbers(5000)}` };
      const { stdout } = await sandboxExec(fixture('cat'), options);
      assertTwoEnds(stdout, `${MASKED_TOKEN}\n${numbers(5000)}`);
    });

    test('the timeout fires', async (t) => {
      const result = await sandboxExec('sleep 60', { cwd: folderOf(t), confine, timeout: 200 });
      assertResult(result, { timedOut: true, stderr: 'Command timed out after 200ms' });
    });

    test('stopping reaches a daemon', async (t) => {
      const run = (tree, signal) =>
        sandboxExec(tree.command('with-daemon'), { cwd: tree.folder, confine, signal });
      const { result, tree } = await abortWhenReady(t, run, 2);
      assertResult(result, { aborted: true });
      assert.deepEqual(tree.survivors(), []);
    });
  });
}
