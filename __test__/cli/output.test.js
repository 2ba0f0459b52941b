const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { bin } = require('../../package.json');
const { startChild } = require('../support/child');
const { ROOT, fixture, shellLine } = require('../support/commands');
const { passing } = require('../support/excerpts');
const needs = require('../support/needs');
const { assertTwoEnds } = require('../support/results');
const { MASKED_TOKEN, TOKEN, numbers } = require('../support/samples');
const { scratch, tripwire } = require('../support/scratch');
const { withEnoughTime } = require('../support/wait');

const EXEC = [process.execPath, path.join(ROOT, bin['aioson-sandbox']), 'exec'];
const LONG = numbers(5000);

function exec(t, flags, command, input) {
  const { child, ended } = startChild(t, [...EXEC, ...flags, '--', ...command]);
  child.stdin.end(input);
  return ended;
}

const exits = (status, stdout = '', stderr = '') => ({ status, signal: null, stdout, stderr });

test('--summary chooses what is kept', async (t) => {
  const text = `${passing(900)}not ok - rounds the total\n${passing(900)}`;
  const run = (kind) => exec(t, ['--stdin', `--summary=${kind}`], fixture('cat'), text);
  assert.match((await run('failures')).stdout, /rounds the total/);
  assertTwoEnds((await run('ends')).stdout, text);
  assert.deepEqual(
    await run('all'),
    exits(125, '', 'aioson-sandbox: --summary takes auto, failures or ends\n'),
  );
});

test('--line-numbers names the lines that are left out', async (t) => {
  const { stdout } = await exec(t, ['--line-numbers'], fixture('seq', 5000));
  const [, before, first, last, after] = /(\d+)\s+\[\.{3} lines (\d+)-(\d+), .*\s+(\d+)/
    .exec(stdout)
    .map(Number);
  assert.deepEqual([first, last], [before + 1, after - 1]);
});

test('--plain cleans short output', async (t) => {
  assert.deepEqual(
    await exec(t, ['--plain'], fixture('say', '--out', '\x1b[1ma\n')),
    exits(0, 'a\n'),
  );
});

test("--log-dir names the log, or its error, after the command's stderr", async (t) => {
  const folder = scratch(t);
  const run = (logDir) =>
    exec(t, ['--stdin', '--log-dir', logDir], fixture('cat', 'stderr'), `${LONG}end`);
  const [, file] = /\nend\naioson-sandbox: stderr is saved in (.*)\n$/.exec(
    (await run(folder)).stderr,
  );
  assert.equal(fs.readFileSync(file, 'utf8'), `${LONG}end`);
  const { status, stderr } = await run(file);
  assert.equal(status, 0);
  assert.match(stderr, /\nend\naioson-sandbox: stderr: cannot write a log in .*\n$/);
});

test(
  'advises only what a flag can do about a process that holds the output',
  {
    skip: needs.posixShell,
  },
  (t) =>
    withEnoughTime(async (timeout) => {
      const { stderr } = await startChild(t, [...EXEC, 'sleep 600 &', `--timeout=${timeout}`])
        .ended;
      assert.doesNotMatch(stderr, /release/);
      return /still held its output open.*redirect/.test(stderr);
    }),
);

describe('--stream', () => {
  test('prints everything once, redacted, with the exit status', async (t) => {
    const run = (stream) =>
      exec(t, ['--stream', '--stdin'], fixture('cat', stream, 3), LONG + TOKEN);
    assert.deepEqual(await run('stdout'), exits(3, LONG + MASKED_TOKEN));
    assert.deepEqual(await run('stderr'), exits(3, '', LONG + MASKED_TOKEN));
  });

  test('prints a line while the command runs', async (t) => {
    const file = path.join(scratch(t), 'go');
    const { child, ended } = startChild(t, [
      ...EXEC,
      '--stream',
      '--',
      ...fixture('wait-for', file),
    ]);
    await once(child.stdout, 'data');
    fs.writeFileSync(file, '');
    assert.match((await ended).stdout, /^waiting as \d+\ndone$/);
  });

  test('gives each notice once, on a line of its own', { skip: needs.posixShell }, async (t) => {
    const stderr = await withEnoughTime(async (timeout) => {
      const flags = ['--stream', `--timeout=${timeout}`];
      const result = await exec(t, flags, ['sh', '-c', 'printf mine >&2; sleep 100 &']);
      return result.stderr.includes('had exited') && result.stderr;
    });
    assert.match(stderr, /^mine\nThe shell had exited.*\nCommand timed out after \d+ms\n$/);
    assert.deepEqual(
      await exec(t, ['--stream', '--timeout=50'], ['sleep', '100']),
      exits(124, '', 'Command timed out after 50ms\n'),
    );
  });

  test('says why a command could not start', async (t) => {
    const { status, stderr } = await exec(t, ['--stream', '--cwd=no-such-folder'], fixture('say'));
    assert.equal(status, 125);
    assert.match(stderr, /^working directory does not exist.*\n$/);
  });

  test('stops the command quietly when the reader leaves', {
    skip: needs.posixShell,
  }, async (t) => {
    const { child, ended } = startChild(t, [
      ...EXEC,
      '--stream',
      '--timeout=Infinity',
      'yes "a line"',
    ]);
    await once(child.stdout, 'data');
    child.stdout.destroy();
    const { status, stderr } = await ended;
    assert.deepEqual({ status, stderr }, { status: 141, stderr: '' });
  });

  test('is refused with --json', async (t) => {
    const { file, tripped } = tripwire(t);
    const { status, stdout } = await exec(
      t,
      ['--stream', '--json'],
      fixture('say', '--touch', file),
    );
    assert.deepEqual([status, tripped()], [125, false]);
    assert.match(JSON.parse(stdout).error, /--stream and --json/);
  });
});

describe('the elapsed time', {
  concurrency: true,
  skip: needs.linux || needs.program('script'),
}, () => {
  const inTerminal = (t, args) =>
    startChild(t, ['script', '-qec', shellLine([...EXEC, ...args]), '/dev/null'], {
      env: { PATH: process.env.PATH, TERM: 'xterm' },
    });

  test('shows on a terminal, and is erased before the output', async (t) => {
    const file = path.join(scratch(t), 'go');
    const { child, ended } = inTerminal(t, ['--', ...fixture('wait-for', file)]);
    await once(child.stdout, 'data');
    fs.writeFileSync(file, '');
    const screen = (await ended).stdout.replaceAll('\r\x1b[K', '<erase>');
    assert.match(screen, /^(<erase>running for \d+s)+<erase>waiting as \d+\r\ndone\r\n$/);
  });

  for (const flag of ['--json', '--stream']) {
    test(`does not show under ${flag}`, async (t) => {
      const { status, stdout } = await inTerminal(t, [flag, 'sleep 2.5']).ended;
      assert.equal(status, 0);
      assert.doesNotMatch(stdout, /running/);
    });
  }

  test('does not show in a pipe', async (t) => {
    assert.deepEqual(await exec(t, [], ['sleep', '2.5']), exits(0));
  });
});
