const assert = require('node:assert/strict');
const { text: collect } = require('node:stream/consumers');
const { describe, test } = require('node:test');
const { inspect } = require('node:util');
const { runInNewContext } = require('node:vm');
const { createRedactor, executeInSandbox, redactCredentials, sandboxExec } = require('../..');
const { fixture } = require('../support/commands');
const { assertMistake, assertResult, printed } = require('../support/results');
const { MASKED_TOKEN, TOKEN, numbers, privateKey } = require('../support/samples');
const { tripwire } = require('../support/scratch');

/** Everything that takes the options, as a function from text to redacted text. */
const TAKERS = {
  sandboxExec: async (text, redact) => (await printed(text, { redact })).stdout,
  redactCredentials: async (text, options) => redactCredentials(text, options),
  createRedactor: async (text, options) => collect(createRedactor(options).end(text)),
};

const many = (count) => Array.from({ length: count }, (_, index) => `item-${index}-x`);

// Each is the options, a text, and what becomes of it, with # for a mask.
const EFFECTS = {
  'no options': [{}, 'secret=xyz plum', 'secret=# plum'],
  'empty lists': [{ secrets: [], patterns: [], allow: undefined }, 'secret=xyz', 'secret=#'],
  'a secret of four characters': [{ secrets: ['plum'] }, 'a plum, a Plum', 'a #, a Plum'],
  'a secret is text, not a pattern': [{ secrets: ['a.c+d'] }, 'a.c+d abccd', '# abccd'],
  'secrets that overlap': [{ secrets: ['plum-or', 'orchard'] }, 'a plum-orchard!', 'a #!'],
  'a secret with a lone surrogate': [{ secrets: ['plum\ud800'] }, 'a plum\ud800 b', 'a # b'],
  'a secret that spells an escape': [{ secrets: ['a\\ud800'] }, 'x a\\ud800 y', 'x # y'],
  'a secret inside the mask': [{ secrets: ['DACT'] }, 'DACT [REDACTED]', '# #'],
  '10,000 secrets': [{ secrets: many(10_000) }, 'item-9999-x item-10000-x!', '# item-10000-x!'],
  'a string pattern': [{ patterns: ['acme-\\d+'] }, 'acme-1 acme-22 ACME-3', '# # ACME-3'],
  'a RegExp': [{ patterns: [/acme\/\d+/] }, 'acme/1 acme/22 ACME/3', '# # ACME/3'],
  "another realm's RegExp": [{ patterns: [runInNewContext('/acme/')] }, 'an acme', 'an #'],
  'the flag i': [{ patterns: [/acme-\d+/i] }, 'ACME-3', '#'],
  'the flags g, m and u': [{ patterns: [/^acme$/gmu] }, 'acme\r\nacme!\nacme', '#\r\nacme!\n#'],
  'the group named secret': [{ patterns: [/pin (?<secret>\d+)!/] }, 'pin 1234!', 'pin #!'],
  'any other group': [{ patterns: [/pin (\d+)/] }, 'a pin 1234', 'a #'],
  'a pattern stays within a line': [{ patterns: ['a\\s+b'] }, 'a\nb a b', 'a\nb #'],
  'a pattern that can match nothing': [{ patterns: ['\\d*'] }, 'é 12 é', 'é # é'],
  'a pattern that matches the mask': [{ patterns: ['[A-Z]{5,}'] }, 'ABCDE [REDACTED]', '# #'],
  '256 patterns': [{ patterns: many(256) }, 'item-255-x item-256-x', '# item-256-x'],
  'an allowed value': [{ allow: ['xyz'] }, 'secret=xyz secret=xyz2', 'secret=xyz secret=#'],
  'an allowed token': [{ allow: [TOKEN] }, `${TOKEN} ${TOKEN}x`, `${TOKEN} ghp_#`],
  'allow beats secrets and patterns': [
    { secrets: ['plum'], patterns: ['p[a-z]+'], allow: ['plum'] },
    'plum pear',
    'plum #',
  ],
  'an allowed lone surrogate': [{ allow: ['\udc00'] }, 'secret=xyz', 'secret=#'],
};

// No rule would mask this value, so only leaving it out keeps it from a message.
const VALUE = 'Plum-orchard-42';
const MISTAKES = [
  [VALUE, TypeError, /(options|redact) must be an object/],
  [null, TypeError, /(options|redact) must be an object/],
  [false, TypeError, /(options|redact) must be an object/],
  [[VALUE], TypeError, /(options|redact) must be an object/],
  [{ secret: [VALUE] }, TypeError, /unknown option.*secret".*secrets, patterns, allow/],
  [{ secrets: VALUE }, TypeError, /secrets must be an array of strings/],
  [{ secrets: [VALUE, undefined] }, TypeError, /secrets\[1\] must be a string/],
  [{ secrets: [VALUE, ''] }, RangeError, /secrets\[1\].*4 characters/],
  [{ secrets: ['abc'] }, RangeError, /secrets\[0\].*4 characters/],
  [{ secrets: ['abc\n'] }, RangeError, /secrets\[0\].*4 characters/],
  [{ secrets: ['🦀🦀🦀'] }, RangeError, /secrets\[0\].*4 characters/],
  [{ secrets: many(10_001) }, RangeError, /secrets.*at most 10000/],
  [{ patterns: /plum-orchard/ }, TypeError, /patterns must be an array/],
  [{ patterns: [{ source: VALUE }] }, TypeError, /patterns\[0\] must be a string or a RegExp/],
  [{ patterns: [''] }, TypeError, /patterns\[0\] must not be empty/],
  [{ patterns: [/plum-orchard/s] }, TypeError, /patterns\[0\].*flags.* s$/],
  [{ patterns: [/plum-orchard/iy] }, TypeError, /patterns\[0\].*flags.* y$/],
  [{ patterns: ['a', `${VALUE}(`] }, TypeError, /patterns\[1\] does not compile: unclosed group/],
  [{ patterns: [`${VALUE}\n(\n${VALUE}`] }, TypeError, /patterns\[0\].*unclosed group/],
  [{ patterns: [/(?<=plum-orchard)x/] }, TypeError, /patterns\[0\].*look-around/],
  [{ patterns: [`(${VALUE}{1000}){1000}`] }, TypeError, /patterns\[0\].*size limit/],
  [{ patterns: many(257) }, RangeError, /patterns.*at most 256/],
  [{ allow: [VALUE, 42] }, TypeError, /allow\[1\] must be a string/],
];

for (const [taker, redact] of Object.entries(TAKERS)) {
  describe(taker, () => {
    for (const [name, [options, text, expected]] of Object.entries(EFFECTS)) {
      test(name, async () =>
        assert.equal(await redact(text, options), expected.replaceAll('#', '[REDACTED]')),
      );
    }

    for (const [options, type, message] of MISTAKES) {
      test(`refuses ${inspect(options, { maxArrayLength: 2, breakLength: Infinity })}`, async () => {
        for (const text of ['some text', '']) {
          const error = await assertMistake(redact(text, options), message);
          assert.ok(error instanceof type, error);
          assert.ok(!inspect(error).includes(VALUE), error.message);
        }
      });
    }
  });
}

test('a bad pattern rejects before anything runs, even if nothing would have', async (t) => {
  const { file, tripped } = tripwire(t);
  for (const more of [
    {},
    { signal: AbortSignal.abort() },
    { policy: { shell_blacklist: ['*'] } },
  ]) {
    const options = { redact: { patterns: ['('] }, ...more };
    await assertMistake(sandboxExec(fixture('say', '--touch', file), options), /redact\.patterns/);
  }
  assert.equal(tripped(), false);
});

test('redactCredentials hands empty values back with options too', () => {
  for (const empty of ['', null, undefined]) {
    assert.equal(redactCredentials(empty, { patterns: ['a*'] }), empty);
  }
});

test("allow spares a variable's value", async () => {
  const options = { env: { FIXTURE_TOKEN: VALUE } };
  assertResult(await printed(VALUE, options), { stdout: '[REDACTED]' });
  assertResult(await printed(VALUE, { ...options, redact: { allow: [VALUE] } }), { stdout: VALUE });
});

test('executeInSandbox refuses the option rather than ignoring it', () =>
  assertMistake(executeInSandbox('exit 0', { redact: { secrets: [VALUE] } }), /redact/));

describe('redactions', () => {
  const total = ({ redactions }) => Object.values(redactions).reduce((sum, count) => sum + count);

  test('counts the masks of each rule, over both streams', async () => {
    const out = `password=abc123 ${VALUE}\n${privateKey(2)}\n`;
    const command = fixture('say', `--out=${out}`, `--err=acme-1 acme-2 ${VALUE}`);
    const redact = { secrets: [VALUE], patterns: [/acme-\d/] };
    assertResult(await sandboxExec(command, { redact }), {
      redactions: { 'secret-key': 1, 'known-value': 2, 'private-key': 1, pattern: 2 },
    });
  });

  test('counts a mask once, however many rules agree on it', async () => {
    const result = await printed(`GITHUB_TOKEN=${TOKEN}`, { env: { GITHUB_TOKEN: TOKEN } });
    assert.deepEqual([result.stdout, total(result)], [`GITHUB_TOKEN=${MASKED_TOKEN}`, 1]);
  });

  test('counts masks that the summary leaves out', async () => {
    const result = await printed(`${numbers(5000)}${TOKEN}\n${numbers(5000)}`);
    assert.deepEqual([result.stdout.includes('[REDACTED]'), total(result)], [false, 1]);
  });

  test('is absent if the command printed the masks itself', async () => {
    const stdout = `password=[REDACTED] ${MASKED_TOKEN}`;
    assertResult(await printed(stdout), { stdout, redactions: undefined });
  });
});
