const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { sandboxExec } = require('../..');
const { fixture, shellLine } = require('../support/commands');
const needs = require('../support/needs');
const {
  SIX_KEYS,
  assertError,
  assertResult,
  printed,
  reportOf,
  resultWith,
} = require('../support/results');
const { MASKED_TOKEN, TOKEN, TOKEN_BODY } = require('../support/samples');
const { scratch } = require('../support/scratch');

describe('an ordinary run', () => {
  test('has exactly the six keys, in order', async () => {
    const result = await sandboxExec(fixture('say', '--out', 'Tests: 42 passed\n'));
    assert.deepEqual(Object.keys(result), SIX_KEYS);
    assert.deepEqual(result, resultWith({ stdout: 'Tests: 42 passed\n' }));
  });

  test('is ok when it writes to stderr', async () => {
    assert.deepEqual(
      await sandboxExec(fixture('say', '--err', 'warning')),
      resultWith({ stderr: 'warning' }),
    );
  });

  for (const exitCode of [1, 127, 137, 255]) {
    test(`resolves with exit code ${exitCode} and both streams`, async () => {
      const result = await sandboxExec(
        shellLine(fixture('say', '--out', 'out', '--err', 'err', '--exit', exitCode)),
      );
      assert.deepEqual(result, resultWith({ ok: false, stdout: 'out', stderr: 'err', exitCode }));
    });
  }

  for (const signal of ['SIGKILL', 'SIGTERM', 'SIGINT', 'SIGUSR1']) {
    test(`names ${signal} when that ends the shell`, { skip: needs.signals }, async () => {
      const result = await sandboxExec(`echo before; kill -${signal.slice(3)} $$`);
      assert.deepEqual(
        result,
        resultWith({ ok: false, stdout: 'before\n', exitCode: null, signal }),
      );
    });
  }

  test('gets its own result among many at once', async () => {
    const codes = Array.from({ length: 40 }, (_, code) => code);
    const results = await Promise.all(
      codes.map((code) => sandboxExec(`echo run-${code}&& exit ${code}`)),
    );
    assert.deepEqual(
      results.map(({ stdout, exitCode }) => [stdout.trim(), exitCode]),
      codes.map((code) => [`run-${code}`, code]),
    );
  });
});

describe('the command', () => {
  test('as a string runs in the shell', async () => {
    const line = `${shellLine(fixture('say', '--out', 'piped'))} | ${shellLine(fixture('cat'))}`;
    assert.deepEqual(await sandboxExec(line), resultWith({ stdout: 'piped' }));
  });

  test('as an array keeps every argument as text', async () => {
    const args = [
      'two words',
      '',
      '$HOME',
      '%PATH%',
      '*',
      'a;b',
      'a|b',
      '`id`',
      '"',
      "'",
      '\\',
      'a\nb',
      'ação 🦀',
    ];
    assert.deepEqual(reportOf(await sandboxExec(fixture('report', ...args))).args, args);
  });

  test('that the shell does not know is an ordinary failure', async () => {
    const result = await sandboxExec('no-such-program-here');
    assertResult(result, { ok: false, error: undefined });
    assert.ok(result.exitCode > 0);
    assert.match(result.stderr, /no-such-program-here/);
  });

  test('can write to /dev/stdout and /dev/stderr', { skip: needs.posixShell }, async () => {
    const result = await sandboxExec('echo out > /dev/stdout; echo err > /dev/stderr');
    assert.deepEqual(result, resultWith({ stdout: 'out\n', stderr: 'err\n' }));
  });
});

describe('decoding', () => {
  const text = 'ação 日本語 🦀\r\n';
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
  const untouched = `  ${text}\x1b[31mred\x1b[0m\t50%\r100%\0\x07\n\nno newline `;

  for (const [name, input, stdout, skip] of [
    ['short UTF-8 comes back byte for byte', untouched, untouched],
    ['invalid bytes become U+FFFD', Buffer.of(0x61, 0xff, 0x62), 'a\ufffdb', needs.noCodePage],
    [
      'so does a character cut off by the end',
      Buffer.of(0x61, 0xe6, 0x97),
      'a\ufffd',
      needs.noCodePage,
    ],
    ['UTF-16LE is known by its byte order mark', utf16, text],
    ['and UTF-16BE too', Buffer.from(utf16).swap16(), text],
  ]) {
    test(name, { skip }, async () =>
      assert.deepEqual(await printed(input), resultWith({ stdout })),
    );
  }

  for (const [name, input] of Object.entries({ 'UTF-8': text, 'UTF-16': utf16 })) {
    test(`${name} characters survive being split between writes`, async () => {
      assert.deepEqual(await sandboxExec(fixture('drip'), { input }), resultWith({ stdout: text }));
    });
  }
});

describe('a command that cannot start resolves with an error', () => {
  test('when the working directory does not exist', async (t) => {
    const cwd = path.join(scratch(t), 'missing');
    const result = await sandboxExec('echo hi', { cwd });
    assertError(result, /working directory/);
    assertResult(result, { stdout: '', error: `working directory does not exist: ${cwd}` });
  });

  test('when the working directory is a file', async () => {
    assertError(
      await sandboxExec('echo hi', { cwd: __filename }),
      /working directory.*result\.test\.js/,
    );
  });

  test('when the program does not exist', async () => {
    assertError(await sandboxExec(['no-such-program-here', 'argument']), /no-such-program-here/);
  });

  test('when the program cannot be executed', async (t) => {
    const program = path.join(scratch(t), 'notes.txt');
    fs.writeFileSync(program, 'not a program');
    assertError(await sandboxExec([program]), /notes\.txt/);
  });

  test('when the shell does not exist', async () => {
    assertError(
      await sandboxExec('echo hi', { shell: 'no-such-shell-here' }),
      /no-such-shell-here/,
    );
  });

  test('which is redacted like any output', async (t) => {
    for (const result of [
      await sandboxExec([TOKEN]),
      await sandboxExec('echo hi', { cwd: path.join(scratch(t), TOKEN) }),
    ]) {
      assert.ok(result.error.includes(MASKED_TOKEN), result.error);
      assert.ok(!JSON.stringify(result).includes(TOKEN_BODY));
    }
  });
});
