const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { sandboxExec } = require('../..');
const { fixture } = require('../support/commands');
const { inHost } = require('../support/host');
const needs = require('../support/needs');
const { assertError, assertResult, reportOf, resultWith } = require('../support/results');
const { scratch } = require('../support/scratch');
const { ordinaryUser } = require('../support/users');

const report = async (options) => reportOf(await sandboxExec(fixture('report'), options));

describe('cwd', () => {
  test('is where the command runs', async (t) => {
    const cwd = path.join(scratch(t), 'pasta de ação');
    fs.mkdirSync(cwd);
    assert.equal((await report({ cwd })).cwd, cwd);
  });

  test('defaults to, and resolves against, process.cwd() at the call', async (t) => {
    const folder = scratch(t);
    fs.mkdirSync(path.join(folder, 'inner'));
    const before = process.cwd();
    process.chdir(folder);
    const reports = Promise.all([report(), report({ cwd: 'inner' })]);
    process.chdir(before);
    assert.deepEqual(
      (await reports).map(({ cwd }) => cwd),
      [folder, path.join(folder, 'inner')],
    );
  });

  test('is where a relative program is found', { skip: needs.posixShell }, async (t) => {
    const cwd = scratch(t);
    fs.writeFileSync(path.join(cwd, 'build'), '#!/bin/sh\necho built\n', { mode: 0o755 });
    assert.deepEqual(await sandboxExec(['./build'], { cwd }), resultWith({ stdout: 'built\n' }));
  });

  test('can hold a script with no #!', { skip: needs.posixShell }, async (t) => {
    const cwd = scratch(t);
    fs.writeFileSync(path.join(cwd, 'build'), 'echo "$1"\n', { mode: 0o755 });
    const result = await sandboxExec(['./build', 'a $b'], { cwd });
    assert.deepEqual(result, resultWith({ stdout: 'a $b\n' }));
  });

  test("gives an error result when the host's own has been removed", {
    skip: needs.posixShell,
  }, async (t) => {
    const scenario = async ({ sandboxExec, require }, folder) => {
      process.chdir(folder);
      require('node:fs').rmdirSync(folder);
      return sandboxExec('echo hi');
    };
    assertError(await inHost(t, scenario, scratch(t)), /working directory/);
  });
});

describe('variables', () => {
  process.env.FIXTURE_HOST = 'host';
  const awkward = 'a=b "c" $d %e%\nação';

  for (const [name, options, expected] of [
    ['are inherited', {}, { FIXTURE_HOST: 'host' }],
    [
      'in env are added',
      { env: { FIXTURE_A: awkward } },
      { FIXTURE_HOST: 'host', FIXTURE_A: awkward },
    ],
    ['in env win', { env: { FIXTURE_HOST: 'mine' } }, { FIXTURE_HOST: 'mine' }],
    ['in env can be empty', { env: { FIXTURE_HOST: '' } }, { FIXTURE_HOST: '' }],
    ['set to undefined are removed', { env: { FIXTURE_HOST: undefined } }, {}],
    [
      'come from env alone under inheritEnv: false',
      { inheritEnv: false, env: { FIXTURE_A: 'a' } },
      { FIXTURE_A: 'a' },
    ],
  ]) {
    test(name, async () => {
      assert.deepEqual((await report(options)).env, expected);
      assert.deepEqual([process.env.FIXTURE_HOST, process.env.FIXTURE_A], ['host', undefined]);
    });
  }

  test('of our own are never added', { skip: needs.posixShell }, async () => {
    const { stdout } = await sandboxExec(['/usr/bin/env'], {
      inheritEnv: false,
      env: { FIXTURE_A: 'a' },
    });
    assert.deepEqual(stdout.match(/^\w+(?==)/gm), ['FIXTURE_A']);
  });

  test('are read at the call', async () => {
    process.env.FIXTURE_MOMENT = 'at the call';
    const running = report();
    delete process.env.FIXTURE_MOMENT;
    assert.equal((await running).env.FIXTURE_MOMENT, 'at the call');
  });

  test("come from a worker's own process.env", async (t) => {
    const scenario = async ({ callInWorker, require }, command) => {
      const worker = callInWorker([[command]], { env: { ...process.env, FIXTURE_HOST: 'worker' } });
      return (await require('node:events').once(worker, 'message'))[0];
    };
    assert.deepEqual(reportOf(await inHost(t, scenario, fixture('report'))).env, {
      FIXTURE_HOST: 'worker',
    });
  });

  test("include the PATH on which an array's program is found", {
    skip: needs.posixShell,
  }, async (t) => {
    const PATH = scratch(t);
    fs.writeFileSync(path.join(PATH, 'only-here'), '#!/bin/sh\necho found\n', { mode: 0o755 });
    assert.deepEqual(
      await sandboxExec(['only-here'], { env: { PATH } }),
      resultWith({ stdout: 'found\n' }),
    );
  });
});

describe('shell', { skip: needs.posixShell }, () => {
  test('is /bin/sh, whatever $SHELL says', async () => {
    for (const shell of [undefined, true]) {
      assert.match(
        (await sandboxExec('echo $0', { shell, env: { SHELL: '/bin/false' } })).stdout,
        /^(\/bin\/)?sh\n$/,
      );
    }
  });

  test('can name another', { skip: needs.program('bash') }, async () => {
    assert.match((await sandboxExec('echo $0 {1..3}', { shell: 'bash' })).stdout, /bash 1 2 3\n$/);
  });
});

describe('the command starts', () => {
  test('with no terminal', async () => assert.equal((await report()).hasTerminal, false));

  // job/terminal.test.js shows the same from a host that has a terminal.
  test("outside the host's process group, and with no controlling terminal", {
    skip: needs.linux,
  }, async () => {
    const fieldsOf = (stat) => /\) \S \d+ (?<group>\d+) \d+ (?<terminal>\d+)/.exec(stat).groups;
    const own = fieldsOf((await sandboxExec(['cat', '/proc/self/stat'])).stdout);
    assert.notEqual(own.group, fieldsOf(fs.readFileSync('/proc/self/stat', 'utf8')).group);
    assert.equal(own.terminal, '0');
  });

  test('with SIGPIPE at its default, although Node ignores it', {
    skip: needs.signals,
  }, async () => {
    assert.deepEqual(await sandboxExec('yes | head -n 1'), resultWith({ stdout: 'y\n' }));
  });

  test('with no standard signal blocked or ignored', { skip: needs.linux }, async () => {
    const { stdout } = await sandboxExec(['grep', '-E', '^Sig(Blk|Ign)', '/proc/self/status']);
    const masks = stdout.match(/[0-9a-f]{16}/g).map((mask) => BigInt(`0x${mask}`) & 0x7fffffffn);
    assert.deepEqual(masks, [0n, 0n]);
  });

  test('with none of the descriptors that the host inherited', { skip: needs.linux }, async (t) => {
    const stdio = ['pipe', 'pipe', 'pipe', ...Array(37).fill('ignore'), 'pipe'];
    const result = await inHost(
      t,
      async ({ sandboxExec }) => sandboxExec('ls /proc/$$/fd; true'),
      null,
      { stdio },
    );
    assertResult(result, { stdout: '0\n1\n2\n' });
  });

  test('as the user that the host has become since its last call', {
    skip: needs.root,
  }, async (t) => {
    const user = ordinaryUser(t);
    const scenario = async ({ sandboxExec }, uid) => {
      const before = await sandboxExec('id -u');
      process.setuid(uid);
      return [before.stdout, (await sandboxExec('id -u')).stdout];
    };
    const stillRoot = { node: user.node, root: user.root };
    assert.deepEqual(await inHost(t, scenario, user.uid, { user: stillRoot }), [
      '0\n',
      `${user.uid}\n`,
    ]);
  });
});
