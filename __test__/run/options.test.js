const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { inspect } = require('node:util');
const { redactCredentials, sandboxExec, summarizeOutput } = require('../..');
const { fixture } = require('../support/commands');
const { assertMistake, assertResult } = require('../support/results');
const { tripwire } = require('../support/scratch');

const LIMIT = 256 * 2 ** 20;
const show = (value) =>
  inspect(value, { breakLength: Infinity, compact: true, maxStringLength: 20, maxArrayLength: 3 });

describe('a bad option rejects, naming the option, and nothing runs', () => {
  const BAD_VALUES = {
    timeout: [0, -1, Number.NaN, -Infinity, '500', true],
    cwd: [42, {}, 'a\0b'],
    intent: [42, {}],
    env: ['A=1', ['A=1'], { A: {} }, { A: 'a\0b' }, { 'A\0B': 'x' }, { 'A=B': 'x' }],
    inheritEnv: ['yes', 1],
    shell: [42, {}, 'a\0b'],
    input: [42, {}, Buffer.allocUnsafe(LIMIT + 1)],
    signal: ['SIGTERM', {}, new AbortController()],
    killGrace: [-1, Number.NaN, '500'],
    background: ['detach', true],
    maxOutput: [-1, Number.NaN, '5120', LIMIT + 1, Infinity],
    policy: [
      'git *',
      {},
      { whitelist: ['git *'] },
      { shell_whitelist: 'git *' },
      { shell_blacklist: [42] },
    ],
    timout: [500],
    confin: [true],
  };

  for (const [option, values] of Object.entries(BAD_VALUES)) {
    for (const value of values) {
      test(`${option}: ${Buffer.isBuffer(value) ? 'over 256 MiB' : show(value)}`, async (t) => {
        const { file, tripped } = tripwire(t);
        await assertMistake(
          sandboxExec(fixture('say', '--touch', file), { [option]: value }),
          new RegExp(option),
        );
        assert.equal(tripped(), false);
      });
    }
  }

  for (const options of ['quiet', 500, []]) {
    test(`${show(options)} in place of the options`, () =>
      assertMistake(sandboxExec('echo hi', options), /options/));
  }
});

describe('a bad command rejects', () => {
  const tooLong = 'x'.repeat(8 * 2 ** 20);
  for (const command of [
    undefined,
    null,
    42,
    {},
    '',
    [],
    ['echo', 42],
    'echo a\0b',
    ['echo', 'a\0b'],
    `echo ${tooLong}`,
    ['echo', tooLong],
  ]) {
    test(show(command), () => assertMistake(sandboxExec(command), /command/));
  }
});

describe('a rejection', () => {
  test('is a TypeError for the wrong kind of value', () =>
    assert.rejects(sandboxExec('echo hi', { timeout: '1' }), TypeError));
  test('is a RangeError for a value out of range', () =>
    assert.rejects(sandboxExec('echo hi', { timeout: -1 }), RangeError));

  for (const [options, takes] of [
    [{ timeout: 0 }, /milliseconds/],
    [{ background: 'detach' }, /wait.*release.*kill/],
    [{ policy: {} }, /shell_whitelist.*shell_blacklist/],
    [{ maxOutput: LIMIT + 1 }, /256 MiB|268435456/],
  ]) {
    test(`of ${show(options)} says what the option takes`, () =>
      assertMistake(sandboxExec('echo hi', options), takes));
  }

  // No rule would mask this value, so only leaving it out keeps it from the message.
  const value = 'plum-orchard';
  for (const [name, command, options, place] of [
    ['a variable', 'echo hi', { env: { FIXTURE_A: `${value}\0` } }, /FIXTURE_A/],
    ['a variable of the wrong type', 'echo hi', { env: { FIXTURE_A: [value] } }, /FIXTURE_A/],
    ['env of the wrong type', 'echo hi', { env: `FIXTURE_A=${value}` }, /env/],
    ['input', 'echo hi', { input: [value] }, /input/],
    ['a command', `echo ${value}\0`, {}, /command/],
    ['an argument', ['echo', 'fine', `${value}\0`], {}, /\b2\b/],
  ]) {
    test(`of ${name} names the place, never the value`, async () => {
      const error = await assertMistake(sandboxExec(command, options), place);
      assert.ok(!inspect(error).includes(value), error.message);
    });
  }
});

describe('values at the edge are accepted', () => {
  const names = [
    'timeout',
    'cwd',
    'intent',
    'env',
    'inheritEnv',
    'shell',
    'input',
    'signal',
    'killGrace',
    'background',
    'maxOutput',
    'policy',
  ];
  const run = async (options) =>
    assertResult(await sandboxExec(fixture('say', '--out', 'hi'), options), {
      ok: true,
      stdout: 'hi',
    });

  test('undefined for every option', () =>
    run(Object.fromEntries(names.map((name) => [name, undefined]))));

  for (const options of [
    { timeout: Infinity },
    { timeout: 2 ** 31 },
    { timeout: 2 ** 32 + 1 },
    { timeout: Number.MAX_SAFE_INTEGER },
    { timeout: 60_000.5 },
    { killGrace: 0 },
    { maxOutput: LIMIT },
    Object.freeze({ env: Object.freeze({ FIXTURE_A: 'frozen' }) }),
  ]) {
    test(show(options), () => run(options));
  }
});

describe('the text functions', () => {
  for (const call of [redactCredentials, summarizeOutput]) {
    test(`${call.name} hands empty values back as they came`, () => {
      for (const empty of ['', null, undefined]) assert.equal(call(empty), empty);
    });

    test(`${call.name} throws a TypeError for what is not text`, () => {
      assert.throws(() => call({}), { name: 'TypeError', message: /text/ });
    });
  }

  test('summarizeOutput refuses a budget out of range', () => {
    for (const budget of [-1, LIMIT + 1]) {
      assert.throws(() => summarizeOutput('text', 'label', budget), {
        name: 'RangeError',
        message: /maxOutput/,
      });
    }
  });
});
