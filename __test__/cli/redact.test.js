const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { bin } = require('../../package.json');
const { startChild } = require('../support/child');
const { ROOT, fixture } = require('../support/commands');
const needs = require('../support/needs');
const { MASKED_TOKEN, TOKEN, fence, keyRows, numbers } = require('../support/samples');
const { scratch } = require('../support/scratch');

const BIN = path.join(ROOT, bin['aioson-sandbox']);
const VALUE = 'plum-orchard';

const start = (t, args, { cwd, env } = {}) =>
  startChild(t, [process.execPath, BIN, ...args], {
    cwd,
    env: { SystemRoot: process.env.SystemRoot, ...env },
  });

function cli(t, args, { input, ...options } = {}) {
  const { child, ended } = start(t, args, options);
  child.stdin.end(input);
  return ended;
}

const exits = (status, stdout = '', stderr = '') => ({ status, signal: null, stdout, stderr });
const complaint = (...lines) => lines.map((line) => `aioson-sandbox: ${line}\n`).join('');

function folderWith(t, files) {
  const cwd = scratch(t);
  for (const [name, content] of Object.entries(files)) {
    fs.writeFileSync(path.join(cwd, name), content);
  }
  return cwd;
}

/** Runs `redact` with stdout appended to a file, as `>>` does. */
function redactInto(file, args) {
  const output = fs.openSync(file, 'a');
  const stdio = ['ignore', output, 'pipe'];
  const { status, stderr } = spawnSync(process.execPath, [BIN, 'redact', ...args], { stdio });
  fs.closeSync(output);
  return [status, String(stderr)];
}

describe('redact', () => {
  test('filters stdin, with no summary and nothing added', async (t) => {
    const text = (token) => `${numbers(100_000)}${token}`;
    assert.deepEqual(
      await cli(t, ['redact'], { input: text(TOKEN) }),
      exits(0, text(MASKED_TOKEN)),
    );
    assert.deepEqual(await cli(t, ['redact']), exits(0));
  });

  test('takes files in order, - for stdin, and any name after --', async (t) => {
    const cwd = folderWith(t, { 'a ç.log': `a ${TOKEN}\n`, empty: '', '--json': 'c\n' });
    const args = ['redact', 'a ç.log', '-', 'empty', '-', '--', '--json'];
    assert.deepEqual(
      await cli(t, args, { cwd, input: 'b\n' }),
      exits(0, `a ${MASKED_TOKEN}\nb\nc\n`),
    );
  });

  test('reads each file as a stream of its own', async (t) => {
    const cwd = folderWith(t, {
      cut: `${fence('BEGIN')}\n${keyRows(1)}\n`,
      hash: `${keyRows(1)}\n`,
      wide: Buffer.from(`\ufeffé ${TOKEN}`, 'utf16le'),
      last: 'tail\n',
    });
    assert.deepEqual(
      await cli(t, ['redact', 'cut', 'hash', 'wide', 'last'], { cwd }),
      exits(0, `[REDACTED]\n${keyRows(1)}\né ${MASKED_TOKEN}tail\n`),
    );
  });

  test('takes many files with no warning', async (t) => {
    const cwd = folderWith(t, { a: 'a\n' });
    const outcome = await cli(t, ['redact', ...Array(50).fill('a')], { cwd });
    assert.deepEqual(outcome, exits(0, 'a\n'.repeat(50)));
  });

  test('keeps bytes that are not UTF-8', (t) => {
    const latin1 = (token) => Buffer.from(`ação \0 ${token}\r\n`, 'latin1');
    const cwd = folderWith(t, { in: latin1(TOKEN) });
    assert.deepEqual(redactInto(path.join(cwd, 'out'), [path.join(cwd, 'in')]), [0, '']);
    assert.deepEqual(fs.readFileSync(path.join(cwd, 'out')), latin1(MASKED_TOKEN));
  });

  test('names each file that it cannot read, redacted, and goes on', async (t) => {
    const cwd = folderWith(t, { a: 'a\n', b: 'b\n' });
    const args = ['redact', 'a', TOKEN, '.', `${VALUE}.log`, 'b', '--redact-env=FIXTURE_A'];
    const stderr = complaint(
      `cannot read ${MASKED_TOKEN}: no such file or directory`,
      'cannot read .: it is a directory',
      'cannot read [REDACTED].log: no such file or directory',
    );
    const outcome = await cli(t, args, { cwd, env: { FIXTURE_A: VALUE } });
    assert.deepEqual(outcome, exits(1, 'a\nb\n', stderr));
  });

  test('refuses to feed on its own output', (t) => {
    const file = path.join(folderWith(t, { log: 'a\n' }), 'log');
    const [status, stderr] = redactInto(file, [file]);
    assert.match(stderr, /cannot read .*log: it is also the output/);
    assert.deepEqual([status, fs.readFileSync(file, 'utf8')], [1, 'a\n']);
  });

  test('says once that it cannot write', { skip: needs.linux }, () => {
    const [status, stderr] = redactInto('/dev/full', [__filename, __filename]);
    assert.equal(status, 1);
    assert.match(stderr, /^aioson-sandbox: cannot write output: .*no space left.*\n$/);
  });

  test('passes on each line while stdin is still open', async (t) => {
    const { child } = start(t, ['redact']);
    child.stdin.write(`${TOKEN}\n`);
    assert.deepEqual(await once(child.stdout, 'data'), [`${MASKED_TOKEN}\n`]);
  });

  test('ends quietly when its reader leaves, though stdin is open', async (t) => {
    const { child, ended } = start(t, ['redact', '-', 'missing']);
    await once(child.stdout.destroy(), 'close');
    child.stdin.write('a line\n');
    assert.deepEqual(await ended, exits(0));
  });

  test('reads no faster than its reader', async (t) => {
    const { child, ended } = start(t, ['redact']);
    const lines = 'a line of the log\n'.repeat(4000);
    const total = 200 * lines.length;
    let [sent, received, lead] = [0, 0, 0];
    child.stdout.on('data', (text) => {
      received += text.length;
      lead = Math.max(lead, sent - received);
      // A slow reader, behind which a filter with no backpressure would run far ahead.
      child.stdout.pause();
      setTimeout(() => child.stdout.resume(), 5);
    });
    for (; sent < total; sent += lines.length) {
      await new Promise((resolve) => child.stdin.write(lines, resolve));
    }
    child.stdin.end();
    assert.deepEqual([(await ended).status, received], [0, total]);
    assert.ok(lead < total / 4, `it ran ${lead} bytes ahead`);
  });

  test('masks a secret variable that it was not told of', async (t) => {
    const outcome = await cli(t, ['redact'], { input: VALUE, env: { FIXTURE_TOKEN: VALUE } });
    assert.deepEqual(outcome, exits(0, '[REDACTED]'));
  });

  for (const flag of ['--json', '--timeout=5', '--cwd=.', '--stdin', '--max-output=100']) {
    test(`refuses ${flag}`, async (t) => {
      const stderr = complaint(`${flag.split('=')[0]} is a flag of exec, not of redact`);
      assert.deepEqual(await cli(t, ['redact', flag], { input: 'text' }), exits(1, '', stderr));
    });
  }
});

for (const [subcommand, argsWith] of Object.entries({
  redact: (flags) => ['redact', ...flags],
  exec: (flags) => ['exec', '--stdin', ...flags, '--', ...fixture('cat')],
})) {
  describe(`flags for redaction in ${subcommand}`, () => {
    const env = { FIXTURE_A: VALUE, FIXTURE_B: 'pear', FIXTURE_SHORT: 'fig', FIXTURE_EMPTY: '' };
    const input = `${VALUE} pear acme-1 pin 22 fig\n`;

    test('can be repeated', async (t) => {
      const variables = ['--redact-env=FIXTURE_A', '--redact-env', 'FIXTURE_B'];
      const patterns = ['--redact-pattern=acme-\\d', '--redact-pattern', 'pin (?<secret>\\d+)'];
      assert.deepEqual(
        await cli(t, argsWith([...variables, ...patterns]), { env, input }),
        exits(0, '[REDACTED] [REDACTED] [REDACTED] pin [REDACTED] fig\n'),
      );
    });

    test('--redact-env=FIXTURE_EMPTY runs, and the other values are still masked', async (t) => {
      const args = argsWith(['--redact-env=FIXTURE_EMPTY', '--redact-env=FIXTURE_A']);
      const outcome = await cli(t, args, { env, input: `${VALUE} fig\n` });
      assert.deepEqual(outcome, exits(0, '[REDACTED] fig\n'));
    });

    for (const [flag, message] of [
      [`--redact-pattern=${VALUE}(`, /--redact-pattern number 2 does not compile: unclosed group/],
      ['--redact-pattern=', /--redact-pattern takes a regular expression/],
      // As when someone types $FIXTURE_A for FIXTURE_A.
      [`--redact-env=${VALUE}`, /--redact-env takes the name of a variable that is set/],
      ['--redact-env=toString', /--redact-env takes the name/],
      ['--redact-env=FIXTURE_SHORT', /--redact-env takes .* 4 characters/],
    ]) {
      test(`${flag} gets a message, and no output`, async (t) => {
        const args = argsWith(['--redact-pattern=acme', flag]);
        const { status, stdout, stderr } = await cli(t, args, { env, input });
        assert.deepEqual([status, stdout], [args[0] === 'exec' ? 125 : 1, '']);
        assert.match(stderr, message);
        assert.ok(!stderr.includes(VALUE), stderr);
      });
    }
  });
}

test('exec --inherit-env=non-secret', async (t) => {
  const args = ['exec', '--inherit-env=non-secret', '--', ...fixture('report')];
  const { stdout } = await cli(t, args, { env: { FIXTURE_A: 'a', FIXTURE_TOKEN: VALUE } });
  assert.deepEqual(JSON.parse(stdout).env, { FIXTURE_A: 'a' });
});
