const assert = require('node:assert/strict');
const { buffer } = require('node:stream/consumers');
const { describe, test } = require('node:test');
const { createRedactor, createSession, sandboxExec } = require('../..');
const needs = require('../support/needs');
const { assertResult, printed } = require('../support/results');

const latin1 = (text) => Buffer.from(text, 'latin1');
const ACCENTED = ['maçã', 'verde', '42'].join('-');

describe('with no encoding, Latin-1 bytes do not hide', () => {
  for (const [name, redact, before, secret] of [
    ['a match', { patterns: [/^Code .*: (?<secret>\d+)/] }, 'Code für Ann: ', '12345678'],
    ['a match with an accent', { patterns: [/für (?<secret>\w+)/] }, 'Code für ', 'Jörg'],
    ['a known value', { secrets: [ACCENTED] }, 'é ', ACCENTED],
    ['a key', {}, 'contraseña: ', 'hunter2'],
  ]) {
    const [input, output] = [secret, '[REDACTED]'].map((value) => latin1(`${before}${value}\n`));

    test(`${name} in a run`, { skip: needs.noCodePage }, async () =>
      assertResult(await printed(input, { redact }), { stdout: output.toString() }),
    );

    test(`${name} in a stream, which keeps the other bytes`, async () =>
      assert.deepEqual(await buffer(createRedactor(redact).end(input)), output));
  }
});

describe('encoding', () => {
  test('decodes the lines that are not UTF-8', async () => {
    const input = Buffer.concat([Buffer.from('ação\n'), latin1('ação \x80\n')]);
    assertResult(await printed(input, { encoding: 'windows-1252' }), { stdout: 'ação\nação €\n' });
  });

  test('comes before redaction', async () => {
    const options = { encoding: 'cp850', redact: { secrets: [ACCENTED] } };
    assertResult(await printed(latin1('ma\x87\xc6-verde-42'), options), { stdout: '[REDACTED]' });
  });

  test('must be one that extends ASCII', async () => {
    const refusal = { name: 'RangeError', message: /^encoding must be the label/ };
    await assert.rejects(sandboxExec('exit 0', { encoding: 'utf-16le' }), refusal);
    assert.throws(() => createSession({ encoding: 'klingon' }), refusal);
  });
});

test('a UTF-16 file at the start does not garble what follows it', async () => {
  const input = Buffer.concat([
    Buffer.from('\ufeffpassword=hunter2\r\n', 'utf16le'),
    Buffer.from('\n build finished ok\n'),
  ]);
  assertResult(await printed(input), { stdout: 'password=[REDACTED]\r\n\n build finished ok\n' });
});

describe('UTF-16 in the middle of a stream is decoded and redacted', () => {
  for (const [name, mark] of Object.entries({ 'with its mark': '\ufeff', without: '' })) {
    test(name, async () => {
      const file = Buffer.from(`${mark}user=ann\r\npassword=hunter2\r\n`, 'utf16le');
      const input = Buffer.concat([Buffer.from('start\n'), file, Buffer.from('done\n')]);
      const stdout = 'start\nuser=ann\r\npassword=[REDACTED]\r\ndone\n';
      assertResult(await printed(input), { stdout });
    });
  }
});

test('the NULs that end records stay', async () => {
  const stdout = 'A=1\0B=2\0./a\0./b\0';
  assertResult(await printed(stdout), { stdout });
});
