const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { createSession } = require('../..');
const { startSession } = require('../support/jobs');
const needs = require('../support/needs');
const { assertError, assertResult } = require('../support/results');
const { TOKEN_BODY } = require('../support/samples');

describe('init', { skip: needs.posixShell }, () => {
  test('runs once, before calls and jobs, and no policy judges it', async (t) => {
    const { session, folder } = startSession(t, {
      init: 'echo ran | tee -a count; mkdir sub; cd sub; export A=1; b=2',
      policy: { shell_whitelist: ['echo *'] },
      onOutput: (text) => assert.doesNotMatch(text, /ran/),
    });
    const line = 'echo $A $b $PWD';
    for (const result of await Promise.all([session.exec(line), session.spawn(line).wait()])) {
      assertResult(result, { stdout: `1 2 ${path.join(folder, 'sub')}\n`, stderr: '' });
    }
    assert.equal(fs.readFileSync(path.join(folder, 'count'), 'utf8'), 'ran\n');
  });

  for (const [init, expected, options] of [
    [`echo token=${TOKEN_BODY} >&2; exit 3`, /init failed.*code 3:\ntoken=\[REDACTED\]$/],
    ['cd /; exec true', /init failed.*`exec`/],
    ['sleep 600', /init failed.*timed out/, { timeout: 100 }],
  ]) {
    test(`that fails stops each call: ${expected}`, async (t) => {
      const { session, folder } = startSession(t, { init, ...options });
      assertError(await session.exec('touch ran', { timeout: Infinity }), expected);
      assertError(await session.exec(['touch', 'ran']), expected);
      assert.deepEqual(fs.readdirSync(folder), []);
    });
  }

  test('that is slow holds no call past its timeout, its signal or close', async (t) => {
    const { session } = startSession(t, { init: 'sleep 600', timeout: Infinity });
    assertError(await session.exec('true', { timeout: 50 }), /init did not end within/);
    assertResult(await session.exec('true', { signal: AbortSignal.timeout(20) }), {
      aborted: true,
    });
    const waiting = session.exec('true');
    await session.close();
    assertResult(await waiting, { ok: false });
  });

  test('has what did not carry over told by the first call', async (t) => {
    const { session } = startSession(t, { init: 'set -e' });
    assert.match((await session.exec('true')).stderr, /`set -e` does not carry over/);
    assertResult(await session.exec('true'), { stderr: '' });
  });

  test('must be text', () => {
    assert.throws(() => createSession({ init: ['a'] }), /init must be a string/);
  });
});
