// Masks with names.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { createSession, redactCredentials, sandboxExec, summarizeOutput } = require('../..');
const { fixture } = require('../support/commands');
const needs = require('../support/needs');
const { TOKEN, keyRows } = require('../support/samples');

const VALUE = ['k7Qm', '2xVb', '9RtL', 'w4Zp', 'H6ns'].join('');
const OTHER = [...VALUE].reverse().join('');
const names = true;
const masksIn = (text) => text.match(/\[REDACTED:[a-z2-7]{6}\]/g) ?? [];
const named = (text) => redactCredentials(text, { names });

function sessionOf(t) {
  const session = createSession({ redact: { names } });
  t.after(() => session.close());
  return async (input) => (await session.exec(fixture('cat'), { input })).stdout;
}

test('a name tells whether two values are equal', () => {
  const [one, same, coloured, other] = masksIn(
    named(
      `password=${VALUE}\nsecret: "${VALUE}"\npassword=\x1b[1m${VALUE.replace('2', '\x1b[0m2')}\npassword=${OTHER}\n`,
    ),
  );
  assert.deepEqual([same, coloured], [one, one]);
  assert.ok(other && other !== one);
});

test('a session has names of its own, and the rest of a process shares its names', async (t) => {
  const input = `password=${VALUE}\n`;
  const [first, second] = [sessionOf(t), sessionOf(t)];
  const outside = (await sandboxExec(fixture('cat'), { input, redact: { names } })).stdout;
  assert.equal(outside, named(input));
  assert.equal(await first(input), await first(input));
  assert.equal(new Set(masksIn(outside + (await first(input)) + (await second(input)))).size, 3);
});

test('a named mask is never masked again', () => {
  const fence = (edge) => `-----${edge} PRIVATE KEY-----\n`;
  const once = named(
    [
      `password=${VALUE}`,
      `{"token":"${TOKEN}"}`,
      `postgres://app:${OTHER}@db/shop`,
      `https://${VALUE}${OTHER}@example.com/a.git`,
      `Authorization: Bearer ${VALUE}9`,
      `Cookie: sid=${OTHER}7; a=b`,
      `curl -u ann:${VALUE}1 example.com`,
      `${fence('BEGIN')}${keyRows(4)}${fence('END')}`,
    ].join('\n'),
  );
  assert.equal(masksIn(once).length, 8, once);
  assert.equal(named(once), once);
  assert.equal(redactCredentials(once), once);
  assert.equal(
    redactCredentials(once, { secrets: ['DACT', masksIn(once)[0].slice(10, 16)] }),
    once,
  );
});

test('a secret that is longer than the text held back is named by all of it', () => {
  const half = keyRows(300).replaceAll('\n', '');
  const [one, same, other] = ['A', 'A', 'B'].map((middle, index) =>
    masksIn(named(`${' '.repeat(index * 999)}secret="${half}${middle}${half}"\n`)).join(),
  );
  assert.equal(one.length, 17);
  assert.equal(same, one);
  assert.notEqual(other, one);
});

test('no summary cuts through a named mask', () => {
  const [mask] = masksIn(named(`password=${VALUE}`));
  for (let budget = 200; budget < 240; budget++) {
    const rest = summarizeOutput(mask.repeat(100), '', budget).replaceAll(mask, '');
    assert.match(rest, /^\s*\[\.\.\. \d+ bytes omitted \.\.\.\]\s*$/);
  }
});

test('a password that was put back is masked inside a flag or a path too', {
  skip: needs.posixShell,
}, async (t) => {
  for (const password of ['Sunflower77', 'Vault9.key', 'sunflowerseed']) {
    const session = createSession({ redact: { names }, env: { DB_PASSWORD: password } });
    t.after(() => session.close());
    const [mask] = masksIn((await session.exec('printenv DB_PASSWORD')).stdout);
    const words = `${mask} -p${mask} /login/${mask}`;
    assert.equal((await session.exec(`echo ${words}`)).stdout, `${words}\n`);
  }
});
