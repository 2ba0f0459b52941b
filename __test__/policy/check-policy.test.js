const assert = require('node:assert/strict');
const { test } = require('node:test');
const { checkPolicy, sandboxExec } = require('../..');
const { EngineSession } = require('../../js/core/engine-session.js');
const { fixture } = require('../support/commands');
const needs = require('../support/needs');
const { MASKED_TOKEN, TOKEN } = require('../support/samples');
const { tripwire } = require('../support/scratch');

const ECHO = { shell_whitelist: ['echo *'] };

test('it gives a verdict, and runs nothing', async (t) => {
  const { file, tripped } = tripwire(t);
  const command = fixture('say', '--touch', file);
  assert.deepEqual(await checkPolicy(command, { shell_whitelist: ['*'] }), { allowed: true });
  assert.equal(tripped(), false);
});

test('its reason is that of a run', async () => {
  const reason = 'it is not in shell_whitelist: git push';
  assert.deepEqual(await checkPolicy('git push', ECHO), { allowed: false, reason });
  const { stderr } = await sandboxExec('git push', { policy: ECHO });
  assert.equal(stderr, `[autonomy-policy] command refused: ${reason}`);
});

test("its reason is redacted, of the host's secrets too", async (t) => {
  const password = ['plum', 'Harbor', '71'].join('');
  process.env.POLICY_TEST_PASSWORD = password;
  t.after(() => delete process.env.POLICY_TEST_PASSWORD);
  const { reason } = await checkPolicy(`login ${TOKEN} ${password}`, ECHO);
  assert.equal(reason, `it is not in shell_whitelist: login ${MASKED_TOKEN} [REDACTED]`);
});

test('it judges a line of 16 MiB, and rejects a longer one', {
  skip: needs.longLines,
}, async () => {
  const line = (bytes) => `echo <<'E'\n${'$(a)\n'.repeat(bytes / 5)}E\ngit push`;
  const { reason } = await checkPolicy(line(2 ** 24 - 100), ECHO, { shell: 'bash' });
  assert.match(reason, /: git push$/);
  await assert.rejects(checkPolicy(line(2 ** 24), ECHO, { shell: 'bash' }), RangeError);
});

for (const [mistake, args, message] of [
  ['no policy', ['ls'], /policy must be/],
  ['a policy with no list', ['ls', { whitelist: [] }], /must have shell_whitelist/],
  ['an empty command', ['', ECHO], /command must not be empty/],
  ['an option of a run', ['ls', ECHO, { cwd: '.' }], /cwd/],
  ['a shell for an array', [['ls'], ECHO, { shell: 'bash' }], /only to a string command/],
]) {
  test(`it rejects ${mistake}`, () =>
    assert.rejects(checkPolicy(...args), { name: 'TypeError', message }));
}

test("a front end learns which of a session's lists refused", async (t) => {
  const policy = { ...ECHO, shell_blacklist: ['rm *'] };
  const session = new EngineSession({ policy, shell: 'bash', redact: { secrets: ['quince'] } });
  t.after(() => session.close());
  const ask = (command) => session.findRefusal(command);
  assert.equal(await ask('[[ a && b ]] && echo a'), undefined);
  assert.equal((await ask('ls; rm a')).list, 'blacklist');
  assert.deepEqual(await ask('ls quince'), {
    list: 'whitelist',
    reason: 'it is not in shell_whitelist: ls [REDACTED]',
  });
});
