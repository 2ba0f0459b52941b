// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { createSession } = require('../..');
const { fixture } = require('../support/commands');
const { startSession } = require('../support/jobs');
const needs = require('../support/needs');
const { assertError, assertMistake, assertResult, resultWith } = require('../support/results');
const { newTree } = require('../support/tree');

const POSIX = { skip: needs.posixShell };

test('its options are defaults, which a call may change', async (t) => {
  const { session } = startSession(t, { maxOutput: 200 });
  assert.ok((await session.exec(fixture('seq', 100))).truncated);
  assert.ok((await session.spawn(fixture('seq', 100)).wait()).truncated);
  assertResult(await session.exec(fixture('seq', 100), { maxOutput: 999 }), {
    truncated: undefined,
  });
  assert.deepEqual(await session.exec('exit 0'), resultWith({}));
});

test("policy, confine and redact are the session's alone", async (t) => {
  const policy = { shell_blacklist: ['exit 1'] };
  const { session } = startSession(t, { policy, redact: { secrets: ['sesame'] } });
  for (const options of [{ policy }, { confine: false }, { redact: {} }]) {
    await assertMistake(session.exec('exit 0', options), /is the session's/);
    assert.throws(() => session.spawn('exit 0', options), /is the session's/);
  }
  assertResult(await session.exec('exit 1'), { refusedByPolicy: true });
  assertResult(await session.exec(fixture('say', '--out', 'sesame')), { stdout: '[REDACTED]' });
});

test('a mistake in its options throws', () => {
  assert.throws(() => createSession({ timeout: -1 }), RangeError);
  assert.throws(() => createSession({ redact: { patterns: ['('] } }), /does not compile/);
});

test("a call's cwd and env are for that call alone", POSIX, async (t) => {
  const { session, folder } = startSession(t, { env: { A: 'session' } });
  await session.exec('mkdir sub; export A=carried');
  const once = await session.exec('echo "$A ${PWD##*/}"', { cwd: 'sub', env: { A: 'call' } });
  assert.equal(once.stdout, 'call sub\n');
  assert.deepEqual([(await session.exec('echo $A')).stdout, session.cwd], ['carried\n', folder]);
});

test("inheritEnv filters only the host's variables", POSIX, async (t) => {
  const { session } = startSession(t, { inheritEnv: false });
  await session.exec('export A=1');
  assertResult(await session.exec('echo "$A ${HOME-none}"'), { stdout: '1 none\n' });
});

test('calls in a deleted directory are refused, and the session moves', POSIX, async (t) => {
  const { session, folder } = startSession(t);
  await session.exec('touch kept.txt; mkdir sub && cd sub && rmdir ../sub');
  assertResult(await session.exec('pwd', { cwd: folder }), { stdout: `${folder}\n` });
  assertError(await session.spawn('rm -f ./*.txt').wait(), /directory does not exist/);
  // Neither caller can have heard of the move.
  for (const result of await Promise.all([1, 2].map(() => session.exec('rm -f ./*.txt')))) {
    assertError(result, /sub no longer exists, so the command did not run/);
    assert.ok(result.error.endsWith(`The session is now in ${folder}`));
  }
  assertResult(await session.exec('ls'), { stdout: 'kept.txt\n', stderr: '' });
});

test('a session can leave a first directory that is gone', POSIX, async (t) => {
  const { session: outer, folder } = startSession(t);
  await outer.exec('mkdir -p a/b');
  const { session } = startSession(t, { cwd: path.join(folder, 'a', 'b') });
  await outer.exec('rm -r a');
  assertError(await session.exec('true'), /no longer exists/);
  assert.equal(session.cwd, folder);
  await session.exec('cd /');
  assert.equal(session.cwd, '/');
});

test('a first directory that never was has no stand-in', async (t) => {
  const { session } = startSession(t, { cwd: path.join(__dirname, 'mistyped') });
  for (const call of [1, 2]) assertError(await session.exec(`exit ${call}`), /does not exist/);
});

test('a directory whose name is not UTF-8 carries over', { skip: needs.linux }, async (t) => {
  const { session } = startSession(t);
  await session.exec('name=$(printf "caf\\351"); mkdir "$name"; cd "$name"; touch here');
  assertResult(await session.exec('ls; cd ..; rm -r caf*'), { stdout: 'here\n', stderr: '' });
});

test('a changed PATH does not change the shell', {
  skip: needs.posixShell || needs.program('bash'),
}, async (t) => {
  const { session, folder } = startSession(t, { shell: 'bash' });
  fs.writeFileSync(path.join(folder, 'bash'), '#!/bin/sh\necho impostor', { mode: 0o755 });
  await session.exec('export PATH="$PWD"');
  assertResult(await session.exec('echo real'), { stdout: 'real\n' });
});

test('a command over 16 MiB is refused', async (t) => {
  const { session } = startSession(t);
  await assertMistake(session.exec('x'.repeat(2 ** 24 + 1)), /command is too long/);
});

test('close stops calls, jobs and daemons', { skip: needs.orphanTracking }, async (t) => {
  const { session } = startSession(t);
  const tree = newTree(t);
  assertResult(await session.exec(tree.line('leave-daemon')), { ok: true });
  await session.exec(tree.line('leave-holder'), { background: 'release' });
  const job = session.spawn(tree.line());
  const call = session.exec(tree.line(), { timeout: Infinity });
  await tree.ready(4);
  await session.close();
  assert.deepEqual([tree.survivors(), job.running], [[], false]);
  assertResult(await call, { aborted: true });
  assertError(await session.exec('exit 0'), /session is closed/);
  assertError(await session.spawn('exit 0').wait(), /session is closed/);
});
