// Systems and places that are unlike a developer's laptop.
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { sandboxExec } = require('../..');
const { ROOT } = require('../support/commands');
const { inHost } = require('../support/host');
const needs = require('../support/needs');
const { assertResult } = require('../support/results');
const { scratch } = require('../support/scratch');

const UNSHARE = ['unshare', '--map-root-user'];
const needsNamespaces =
  needs.linux ||
  (spawnSync(UNSHARE[0], [UNSHARE[1], '--mount', 'true']).status !== 0 && 'needs user namespaces');

/** Stops `line` once it has printed a pid, and looks for that process. */
async function stopAndLook({ sandboxSpawn }, line) {
  const job = sandboxSpawn(line, { killGrace: 100 });
  const pid = Number((await job.read({ wait: Infinity, until: '\n' })).stdout);
  const result = await job.stop();
  try {
    return { result, survived: process.kill(pid, 0) };
  } catch {
    return { result, survived: false };
  }
}

for (const [name, launcher] of Object.entries({
  'no /proc': [...UNSHARE, '--mount', 'sh', '-c', 'mount -t tmpfs none /proc && exec "$@"', 'sh'],
  "another namespace's /proc": [...UNSHARE, '--pid', '--fork', '--kill-child'],
})) {
  describe(`with ${name}`, { skip: needsNamespaces || needs.orphanTracking }, () => {
    for (const line of [
      'sleep 60 & echo $!',
      `setsid sh -c 'trap "" TERM; echo $$; sleep 60; :' &`,
      `setsid sh -c 'setsid sh -c "echo \\$\\$; exec sleep 60" & wait' & wait`,
    ]) {
      test(`nothing survives of: ${line}`, async (t) => {
        const { result, survived } = await inHost(t, stopAndLook, line, { launcher });
        assertResult(result, { aborted: true, error: undefined });
        assert.equal(survived, false);
      });
    }

    test('a timeout stops a background job, and a release leaves it', async (t) => {
      const scenario = async ({ sandboxExec }) => {
        const late = await sandboxExec('sleep 60 &', { timeout: 300 });
        const released = await sandboxExec('sleep 60 &', { background: 'release' });
        return [late.timedOut, late.error ?? null, released.ok];
      };
      assert.deepEqual(await inHost(t, scenario, null, { launcher }), [true, null, true]);
    });
  });
}

test('where orphans cannot be adopted, a stopped command says so', {
  skip: needs.linux || needs.program('cc'),
}, async (t) => {
  const launcher = path.join(scratch(t), 'no-subreaper');
  execFileSync('cc', [path.join(ROOT, 'scripts', 'cross', 'no-subreaper.c'), '-o', launcher]);
  const scenario = async ({ sandboxExec }) => [
    await sandboxExec('true'),
    await sandboxExec('sleep 60', { timeout: 200 }),
  ];
  const [ordinary, stopped] = await inHost(t, scenario, null, { launcher: [launcher] });
  assertResult(ordinary, { ok: true, daemonsMaySurvive: undefined });
  assertResult(stopped, { timedOut: true, daemonsMaySurvive: true });
});

test('where orphans cannot be adopted, a stopped server has let go of its port', {
  skip: needs.linux || needs.program('cc') || needs.program('python3'),
}, async (t) => {
  const launcher = path.join(scratch(t), 'no-subreaper');
  execFileSync('cc', [path.join(ROOT, 'scripts', 'cross', 'no-subreaper.c'), '-o', launcher]);
  const scenario = async ({ sandboxSpawn, require }) => {
    // The system frees a process's memory before it closes its files, so a large one is slow to let go.
    const server = `import socket, time
ballast = b"x" * 600_000_000
server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1], flush=True)
time.sleep(600)`;
    const job = sandboxSpawn('python3 -c "$SERVER" & wait', { env: { SERVER: server } });
    const port = Number((await job.read({ wait: Infinity, until: '\n' })).stdout);
    await job.stop();
    const again = require('node:net').createServer().listen(port, '127.0.0.1');
    await require('node:events').once(again, 'listening');
    again.close();
    return port > 0;
  };
  assert.equal(await inHost(t, scenario, null, { launcher: [launcher] }), true);
});

test("where a sandbox refuses the network's calls on a socket pair too", {
  skip: needs.linux || needs.program('cc'),
}, async (t) => {
  const launcher = path.join(scratch(t), 'no-network-calls');
  const source = path.join(ROOT, '__test__', 'fixtures', 'no-network-calls.c');
  execFileSync('cc', [source, '-o', launcher]);
  const scenario = async ({ createSession, sandboxExec, sandboxSpawn }) => {
    const session = createSession();
    await session.exec(`a=carried # ${'x'.repeat(300_000)}`);
    const env = Object.fromEntries([...'ABCDEF'].map((name) => [name, 'x '.repeat(50_000)]));
    const job = sandboxSpawn('echo up; sleep 600');
    await job.read({ wait: Infinity, until: 'up' });
    return [
      await job.stop(),
      await sandboxExec('sleep 600', { timeout: 100 }),
      await sandboxExec('printf %s "$F" | wc -c', { env }),
      await session.exec('echo $a'),
    ];
  };
  const [stopped, late, large, carried] = await inHost(t, scenario, null, { launcher: [launcher] });
  assertResult(stopped, { aborted: true, error: undefined });
  assertResult(late, { timedOut: true, error: undefined });
  assertResult(carried, { stdout: 'carried\n' });
  assertResult(large, { ok: true, stdout: '100000\n' });
});

test('paths start from a directory whose name is not UTF-8', { skip: needs.linux }, async (t) => {
  const folder = scratch(t);
  const inside = (name) =>
    Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.of(0xe9), Buffer.from(name)]);
  fs.mkdirSync(inside('/build'), { recursive: true });
  for (const file of ['/kept.txt', '/build/old.txt']) fs.writeFileSync(inside(file), '');
  const launcher = ['sh', '-c', 'cd "$0"/caf* && exec "$@"', folder];
  const scenario = async ({ confinementSupport, sandboxExec }) =>
    sandboxExec('rm *.txt; seq 5000', {
      cwd: 'build',
      logDir: 'logs',
      confine: confinementSupport().available,
    });
  assertResult(await inHost(t, scenario, null, { launcher }), { ok: true, stderr: '' });
  assert.deepEqual(fs.readdirSync(inside('')).sort(), ['build', 'kept.txt', 'logs']);
  assert.deepEqual(fs.readdirSync(inside('/build')), []);
});

test("the supervisor's command line holds no path for pkill -f to match", {
  skip: needs.posixShell || needs.program('ps'),
}, async () => {
  assertResult(await sandboxExec('ps -o args= -p $PPID'), { stdout: 'aioson-supervisor\n' });
});

test("Linux's own signals have names", { skip: needs.linux }, async () => {
  for (const [number, signal] of [
    [16, 'SIGSTKFLT'],
    [30, 'SIGPWR'],
  ]) {
    assertResult(await sandboxExec(`kill -${number} $$`), { signal });
  }
});
