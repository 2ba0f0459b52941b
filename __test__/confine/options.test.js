// Asking for confinement: a command runs as asked or not at all.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { executeInSandbox, sandboxExec } = require('../..');
const { bin } = require('../../package.json');
const { startChild } = require('../support/child');
const { ROOT, fixture } = require('../support/commands');
const { WITHOUT_NAMESPACES, folderOf, needsConfined, support } = require('../support/confined');
const { inHost } = require('../support/host');
const needs = require('../support/needs');
const { assertError, assertMistake, assertResult } = require('../support/results');
const { scratch, tripwire } = require('../support/scratch');

describe('a mistake rejects', () => {
  for (const [confine, message] of [
    [null, /^confine must be true, false or an object, not null/],
    ['true', /^confine must be true, false or an object, not a string/],
    [0, /^confine must be .* not a number/],
    [['.'], /^confine must be .* not an Array/],
    [{ allowWrites: [] }, /"confine.allowWrites": confine takes allowWrite, network/],
    [{ allowWrite: '.' }, /^confine.allowWrite must be an array of paths/],
    [{ allowWrite: ['.', 1] }, /^confine.allowWrite\[1\] must be a string/],
    [{ allowWrite: [''] }, /^confine.allowWrite\[0\] must not be empty/],
    [{ allowWrite: ['a\0'] }, /^confine.allowWrite\[0\] must not contain a NUL/],
    [{ network: false }, /^confine.network must be 'none', 'loopback' or 'all'/],
    [{ preset: 'all' }, /^confine.preset must be 'project'/],
    [{ denyRead: '.env' }, /^confine.denyRead must be an array of paths/],
    [{ denyWrite: [''] }, /^confine.denyWrite\[0\] must not be empty/],
    [{ network: { allows: [] } }, /"confine.network.allows": confine.network takes allow, ask/],
    [{ network: { ask: true } }, /^confine.network.ask must be a function/],
    ...[
      'https://a.test',
      'a.test/x',
      '*',
      'a*.test',
      'a.test:0',
      'a.test:65536',
      '::1',
      '127.1',
      '',
    ].map((host) => [
      { network: { allow: [host] } },
      /^confine.network.allow\[0\] must be a host such as/,
    ]),
  ]) {
    test(JSON.stringify(confine), () => assertMistake(sandboxExec('exit 0', { confine }), message));
  }

  test('confine in executeInSandbox', () =>
    assertMistake(executeInSandbox('exit 0', { confine: true }), /unknown option "confine"/));
});

describe('nothing runs', () => {
  async function assertClosed(t, options, cause, call = sandboxExec) {
    const { file, tripped } = tripwire(t);
    const result = await call(fixture('say', '--touch', file), {
      cwd: path.dirname(file),
      ...options,
    });
    assertError(result, cause);
    assertResult(result, { confinement: undefined });
    assert.equal(tripped(), false);
    return result;
  }

  const lacking = { skip: support.available && 'needs a machine without confinement' };
  test('where confinementSupport() says no, and for its reason', lacking, async (t) => {
    const { error } = await assertClosed(t, { confine: true }, /confine/);
    assert.ok(error.includes(support.reason), error);
    assert.equal(support.loopback, false);
  });

  test('with an allowWrite path that does not exist', { skip: needs.linux }, (t) =>
    assertClosed(
      t,
      { confine: { allowWrite: ['.', 'gone'] } },
      /allowWrite path does not exist: .*gone$/,
    ),
  );

  test('in a directory that does not exist', { skip: needs.linux }, (t) =>
    assertClosed(
      t,
      { confine: true, cwd: path.join(scratch(t), 'gone') },
      /working directory does not exist/,
    ),
  );

  test('under loopback without namespaces', { skip: needsConfined.refusal }, (t) => {
    const scenario = async ({ confinementSupport, sandboxExec }, call) => ({
      found: confinementSupport(),
      result: await sandboxExec(...call),
    });
    return assertClosed(
      t,
      { confine: { network: 'loopback' } },
      /needs user and network namespaces/,
      async (...call) => {
        const { found, result } = await inHost(t, scenario, call, { launcher: WITHOUT_NAMESPACES });
        assert.deepEqual(found, {
          ...support,
          loopback: false,
          allowedHosts: false,
          deniedPaths: false,
        });
        return result;
      },
    );
  });
});

test('confinementSupport() reports a missing addon, and does not throw', (t) => {
  const copy = scratch(t);
  for (const name of ['package.json', 'index.js', 'js']) {
    fs.cpSync(path.join(ROOT, name), path.join(copy, name), { recursive: true });
  }
  const { reason, ...rest } = require(copy).confinementSupport();
  assert.match(reason, /has no addon/);
  assert.deepEqual(rest, { available: false, loopback: false, notEnforced: [] });
});

describe('on the command line', () => {
  const CLI = [process.execPath, path.join(ROOT, bin['aioson-sandbox'])];

  async function exec(t, ...flags) {
    const cwd = folderOf(t, undefined, { 'a/file': '', 'b/file': '' });
    const command = [...CLI, 'exec', 'echo x > new', '--json', `--cwd=${cwd}`, ...flags];
    const { ended } = startChild(t, command, { env: { PATH: process.env.PATH, HOME: scratch(t) } });
    return {
      cwd,
      result: JSON.parse((await ended).stdout),
      wrote: fs.existsSync(path.join(cwd, 'new')),
    };
  }

  for (const [flags, writable, network] of [
    [['--confine'], ['.'], 'none'],
    [['--network=all'], ['.'], 'all'],
    [['--allow-write=a'], ['a'], 'none'],
    [['--confine', '--allow-write', 'a', '--allow-write=b', '--network', 'all'], ['a', 'b'], 'all'],
  ]) {
    test(`${flags.join(' ')} confines`, { skip: needsConfined.writes }, async (t) => {
      const { cwd, result, wrote } = await exec(t, ...flags);
      assert.deepEqual(result.confinement, {
        writable: writable.map((name) => path.join(cwd, name)),
        network,
        notEnforced: support.notEnforced,
      });
      assert.equal(wrote, writable.includes('.'));
    });
  }

  test('the preset, denied paths and hosts', { skip: needsConfined.namespaces }, async (t) => {
    const flags = ['--preset=project', '--deny-write=.', '--deny-read=gone', '--allow-host=a.test'];
    const { cwd, result, wrote } = await exec(t, ...flags);
    const { writable, ...rest } = result.confinement;
    assert.ok(writable.some((folder) => folder.endsWith('/.npm')));
    assert.deepEqual(rest, {
      network: 'loopback',
      allowedHosts: ['a.test'],
      notEnforced: [...support.notEnforced, `denyRead ${cwd}/gone: it does not exist`],
    });
    assert.deepEqual([wrote, result.denials], [false, [{ kind: 'write', path: `${cwd}/new` }]]);
  });

  test('a person is told what was blocked', { skip: needsConfined.namespaces }, async (t) => {
    const cwd = folderOf(t, undefined, { key: '' });
    const flags = [`--cwd=${cwd}`, '--deny-read=key', '--deny-read=gone'];
    const { stderr } = await startChild(t, [...CLI, 'exec', 'cat key', ...flags]).ended;
    assert.deepEqual(stderr.split('\n').slice(1), [
      `aioson-sandbox: not enforced: denyRead ${cwd}/gone: it does not exist`,
      `aioson-sandbox: blocked reading "${cwd}/key"`,
      '',
    ]);
  });

  for (const [flag, error] of [
    ['--preset=all', '--preset takes project'],
    [
      '--allow-host=http://a.test',
      '--allow-host takes a host such as example.com, *.example.com or 127.0.0.1:5432',
    ],
    ['--max-memory=lots', '--max-memory takes a size such as 512M or 2G'],
    ['--max-processes=0', '--max-processes takes a whole number above 0'],
    ['--network=off', '--network takes none, loopback or all'],
    ['--allow-write=', '--allow-write takes a path'],
    ['--confine=false', '--confine takes no value'],
  ]) {
    test(`${flag} runs nothing`, async (t) => {
      const { result, wrote } = await exec(t, flag);
      assert.deepEqual({ result, wrote }, { result: { ok: false, error }, wrote: false });
    });
  }
});
