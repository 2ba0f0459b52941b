const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { bin, version } = require('../../package.json');
const { startChild } = require('../support/child');
const { ROOT, fixture, shellLine } = require('../support/commands');
const needs = require('../support/needs');
const {
  assertError,
  assertResult,
  assertTwoEnds,
  resultWith,
  splitSummary,
} = require('../support/results');
const { MASKED_TOKEN, TOKEN, TOKEN_BODY, numbers } = require('../support/samples');
const { scratch, tripwire } = require('../support/scratch');
const { newTree } = require('../support/tree');

const BIN = path.join(ROOT, bin['aioson-sandbox'] ?? bin);

// Commands here print their environment, so they get next to nothing of the machine's.
const BARE_ENV = {
  ...Object.fromEntries(
    ['SystemRoot', 'ComSpec', 'PATHEXT', 'TEMP'].map((name) => [name, process.env[name]]),
  ),
  PATH: [path.dirname(process.execPath), process.env.PATH].join(path.delimiter),
};

const startCli = (t, args, { cwd, env } = {}) =>
  startChild(t, [process.execPath, BIN, ...args], { cwd, env: { ...BARE_ENV, ...env } });

function cli(t, args, { input, ...options } = {}) {
  const { child, ended } = startCli(t, args, options);
  child.stdin.end(input);
  return ended;
}

const exits = (status, stdout = '', stderr = '') => ({ status, signal: null, stdout, stderr });
const asJson = (value) => `${JSON.stringify(value, null, 2)}\n`;
const say = (...args) => shellLine(fixture('say', ...args));

/** Writes an npm project, and returns the options that run the CLI there, offline. */
function npmProject(t, files) {
  const cwd = scratch(t);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(
      path.join(cwd, name),
      typeof content === 'string' ? content : JSON.stringify(content),
    );
  }
  return {
    cwd,
    env: { HOME: cwd, npm_config_offline: 'true', npm_config_update_notifier: 'false' },
  };
}

describe("aioson's commands", () => {
  const suite = (last) => ({
    'package.json': { scripts: { test: 'node --test --test-reporter=tap sums.test.js' } },
    'sums.test.js': `
      const assert = require('node:assert');
      const { test } = require('node:test');
      for (let n = 0; n < 200; n++) test('adds ' + n, () => assert.equal(n + n, 2 * n));
      test('logs in with ${TOKEN}', () => assert.ok(${last}));`,
  });

  test('"npm test" --timeout=60000', { skip: needs.program('npm') }, async (t) => {
    const { status, stdout } = await cli(
      t,
      ['sandbox:exec', 'npm test', '--timeout=60000'],
      npmProject(t, suite(true)),
    );
    const { start, label, end } = splitSummary(stdout);
    assert.deepEqual([status, label], [0, 'npm test']);
    assert.ok(Buffer.byteLength(stdout) <= 5120);
    assert.match(start, /> node --test/);
    assert.match(end, /logs in with ghp_\[REDACTED\].*# pass 201\b/s);
  });

  test('"npm test" that fails', { skip: needs.program('npm') }, async (t) => {
    const { status, stdout } = await cli(
      t,
      ['sandbox:exec', 'npm test', '--timeout=60000'],
      npmProject(t, suite(false)),
    );
    assert.equal(status, 1);
    assert.match(stdout, /bytes omitted \(npm test\).*# fail 1\b/s);
    assert.ok(!stdout.includes(TOKEN_BODY));
  });

  test('"env | grep TOKEN"', { skip: needs.posixShell }, async (t) => {
    const outcome = await cli(t, ['sandbox:exec', 'env | grep TOKEN'], {
      env: { GITHUB_TOKEN: TOKEN },
    });
    assert.deepEqual(outcome, exits(0, `GITHUB_TOKEN=${MASKED_TOKEN}\n`));
  });

  test('"npm run build" --cwd=./frontend', { skip: needs.program('npm') }, async (t) => {
    const project = npmProject(t, {
      'frontend/package.json': { scripts: { build: 'node build.js' } },
      'frontend/build.js':
        "require('node:fs').writeFileSync('bundle.js', ''); console.log('bundled');",
    });
    const { status, stdout } = await cli(
      t,
      ['sandbox:exec', 'npm run build', '--cwd=./frontend'],
      project,
    );
    assert.equal(status, 0);
    assert.match(stdout, /bundled\n$/);
    assert.ok(fs.existsSync(path.join(project.cwd, 'frontend', 'bundle.js')));
  });

  test('"node -e \'…\'" --json', { skip: needs.posixShell }, async (t) => {
    const outcome = await cli(t, [
      'sandbox:exec',
      "node -e 'console.log(JSON.stringify({ok:true}))'",
      '--json',
    ]);
    assert.deepEqual(outcome, exits(0, asJson(resultWith({ stdout: '{"ok":true}\n' }))));
  });

  test('"sleep 10" --timeout=500', { skip: needs.posixShell }, async (t) => {
    const { stderr, ...rest } = await cli(t, ['sandbox:exec', 'sleep 10', '--timeout=500']);
    assert.deepEqual(rest, { status: 124, signal: null, stdout: '' });
    assert.match(stderr, /^Command timed out after 500ms\n?$/);
  });
});

describe('spellings', () => {
  const COMMAND = say('--out', 'hi');
  for (const spelling of [
    'exec COMMAND --json',
    'sandbox:exec COMMAND -j',
    'sandbox-exec COMMAND --json',
    'exec --json COMMAND',
    'exec --command=COMMAND --json',
    'exec -j --command COMMAND',
    'exec --timeout 60000 --cwd . COMMAND --intent label -j',
    'exec COMMAND --timeout=90s --json',
    'exec COMMAND --timeout=2m --json',
  ]) {
    test(spelling, async (t) => {
      const args = spelling.split(' ').map((word) => word.replace('COMMAND', () => COMMAND));
      assert.deepEqual(await cli(t, args), exits(0, asJson(resultWith({ stdout: 'hi' }))));
    });
  }

  test('exec -- program args... uses no shell, and takes no flag for its own', async (t) => {
    const args = ['--json', 'two words', '$HOME', '--help'];
    const { stdout } = await cli(t, ['exec', '--', ...fixture('report', ...args)]);
    assert.deepEqual(JSON.parse(stdout).args, args);
  });
});

describe('output and exit status', () => {
  const failing = say('--out', 'out', '--err', 'err', '--exit', 7);

  test("text mode passes on each stream and the command's status", async (t) => {
    assert.deepEqual(await cli(t, ['exec', failing]), exits(7, 'out', 'err'));
  });

  test('--json has the same status, and nothing on stderr', async (t) => {
    const result = resultWith({ ok: false, stdout: 'out', stderr: 'err', exitCode: 7 });
    assert.deepEqual(await cli(t, ['exec', failing, '--json']), exits(7, asJson(result)));
  });

  test('a timeout is status 124', async (t) => {
    const { status, stdout, stderr } = await cli(t, [
      'exec',
      newTree(t).line(),
      '--timeout=1s',
      '--json',
    ]);
    assert.deepEqual([status, stderr], [124, '']);
    assertResult(JSON.parse(stdout), { timedOut: true, stderr: 'Command timed out after 1000ms' });
  });

  test('death by a signal is 128 and its number', { skip: needs.signals }, async (t) => {
    assert.equal((await cli(t, ['exec', 'kill -KILL $$'])).status, 137);
    assert.equal((await cli(t, ['exec', 'ulimit -c 0; kill -SEGV $$'])).status, 139);
  });

  test('a program that is not found is status 127', async (t) => {
    assert.equal((await cli(t, ['exec', '--', 'no-such-program'])).status, 127);
  });

  test('a program that cannot be run is status 126', { skip: needs.posixShell }, async (t) => {
    const file = path.join(scratch(t), 'notes.txt');
    fs.writeFileSync(file, '');
    assert.equal((await cli(t, ['exec', '--', file])).status, 126);
  });

  test('a refusal and a mistake are status 125', async (t) => {
    for (const flag of ['--deny-command=*', '--timout=1', '--timeout=soon', 'second']) {
      assert.equal((await cli(t, ['exec', failing, flag])).status, 125, flag);
    }
  });

  test('a command that cannot start is status 125', async (t) => {
    const args = ['exec', 'echo hi', '--cwd=no-such-folder'];
    const [text, json] = await Promise.all([cli(t, args), cli(t, [...args, '--json'])]);
    assert.deepEqual([text.status, text.stdout, json.status, json.stderr], [125, '', 125, '']);
    assert.match(text.stderr, /working directory does not exist/);
    assertError(JSON.parse(json.stdout), /working directory does not exist/);
  });

  test('no command is usage on stderr and status 125', async (t) => {
    for (const args of [[], ['exec']]) {
      const { status, stdout, stderr } = await cli(t, args);
      assert.deepEqual([status, stdout], [125, '']);
      assert.match(stderr, /usage/i);
    }
  });

  test('no command under --json is missing_command', async (t) => {
    const { status, stdout, stderr } = await cli(t, ['exec', '--json']);
    assert.deepEqual(
      [status, JSON.parse(stdout), stderr],
      [125, { ok: false, error: 'missing_command' }, ''],
    );
  });

  test('--help shows the flags and examples', async (t) => {
    for (const args of [['--help'], ['exec', '--help']]) {
      const { status, stdout, stderr } = await cli(t, args);
      assert.deepEqual([status, stderr], [0, '']);
      for (const topic of ['--timeout', '--cwd', '--intent', '--json', 'Examples'])
        assert.ok(stdout.includes(topic), topic);
    }
  });

  test('--version', async (t) =>
    assert.deepEqual(await cli(t, ['--version']), exits(0, `${version}\n`)));
});

describe('flags', () => {
  test('--intent labels the summary', async (t) => {
    const { stdout } = await cli(t, ['exec', shellLine(fixture('seq', 5000)), '--intent=count up']);
    assert.equal(assertTwoEnds(stdout, numbers(5000)).label, 'count up');
  });

  test('--stdin passes stdin on, and only then', async (t) => {
    const args = ['exec', shellLine(fixture('cat'))];
    assert.deepEqual(await cli(t, [...args, '--stdin'], { input: 'piped' }), exits(0, 'piped'));
    assert.deepEqual(await cli(t, args, { input: 'piped' }), exits(0));
  });

  test('--shell', { skip: needs.posixShell || needs.program('bash') }, async (t) => {
    assert.match((await cli(t, ['exec', 'echo $0', '--shell=bash'])).stdout, /bash\n$/);
  });

  test('--inherit-env', async (t) => {
    for (const [value, expected] of Object.entries({ true: { FIXTURE_A: 'a' }, false: {} })) {
      const { stdout } = await cli(
        t,
        ['exec', `--inherit-env=${value}`, '--', ...fixture('report')],
        { env: { FIXTURE_A: 'a' } },
      );
      assert.deepEqual(JSON.parse(stdout).env, expected);
    }
  });

  test('--background=kill', { skip: needs.orphanTracking }, async (t) => {
    const tree = newTree(t);
    assert.equal(
      (await cli(t, ['exec', tree.line('leave-holder'), '--background=kill'])).status,
      0,
    );
    assert.deepEqual([tree.members().length, tree.survivors()], [1, []]);
  });

  for (const flag of [
    '--timeout=soon',
    '--timeout=0',
    '--timeout=-5',
    '--timeout=',
    '--timeout',
    '--timout=500',
    '--background=release',
    '--inherit-env=maybe',
  ]) {
    test(`${flag} gets a message, not a default`, async (t) => {
      const { file, tripped } = tripwire(t);
      const { status, stdout, stderr } = await cli(t, ['exec', say('--touch', file), flag]);
      assert.deepEqual([status > 0, stdout, tripped()], [true, '', false]);
      assert.ok(stderr.includes(flag.slice(2).split('=')[0]), stderr);
      assert.doesNotMatch(stderr, /^\s+at /m, 'a stack trace is no message');
    });
  }

  test('an unknown subcommand gets a message', async (t) => {
    const { status, stdout, stderr } = await cli(t, ['exce', 'echo hi']);
    assert.deepEqual([status > 0, stdout], [true, '']);
    assert.match(stderr, /exce/);
  });
});

test('Ctrl-C stops the tree and exits 130', { skip: needs.signals }, async (t) => {
  const tree = newTree(t);
  const { child, ended } = startCli(t, [
    'exec',
    `${tree.line('ignore-term')} & ${tree.line('with-setsid-child')}`,
    '--timeout=2m',
  ]);
  await tree.ready(3);
  // A terminal signals the whole foreground group.
  process.kill(-child.pid, 'SIGINT');
  assert.equal((await ended).status, 130);
  assert.deepEqual(tree.survivors(), []);
});
