// On Linux, calls that follow each other closely share a supervisor. No command may be able to tell,
// but by its $PPID.
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { confinementSupport, sandboxExec } = require('../..');
const { inHost, startHost } = require('../support/host');
const needs = require('../support/needs');
const { assertResult } = require('../support/results');
const { scratch } = require('../support/scratch');
const { untilShared } = require('../support/supervisors');
const { isAlive, newTree } = require('../support/tree');
const { ordinaryUser } = require('../support/users');
const { PATIENCE, until } = require('../support/wait');

/** The result of `line`, from a run under a supervisor that has just served `earlier`. */
async function runAfter(earlier, line, options) {
  const deadline = Date.now() + PATIENCE;
  while (Date.now() < deadline) {
    const first = await sandboxExec('echo $PPID', earlier);
    const result = await sandboxExec(`echo $PPID >&2; ${line}`, options);
    if (result.stderr.startsWith(first.stdout)) return result;
  }
  assert.fail('no supervisor was shared');
}

describe('a supervisor that has served a command', { skip: needs.linux }, () => {
  test('hands the next none of its directory, variables or descriptors', async (t) => {
    const earlier = { cwd: scratch(t), env: { EARLIER: 'set' }, input: 'unread' };
    const result = await runAfter(earlier, 'pwd; echo "[$EARLIER]"; cat; ls /proc/$$/fd; true');
    assert.equal(result.stdout, `${process.cwd()}\n[]\n0\n1\n2\n`);
  });

  test('stops the next at its own timeout, daemons too', async () => {
    const line = '(setsid sleep 600 >/dev/null 2>&1 & echo $!); sleep 600';
    const result = await runAfter({}, line, { timeout: 2000 });
    assertResult(result, { timedOut: true });
    assert.match(result.stdout, /^\d+\n$/);
    assert.equal(isAlive(Number(result.stdout)), false);
  });

  test('takes a command that is larger than its socket', async () => {
    const env = Object.fromEntries([...'ABCDEF'].map((name) => [name, 'x '.repeat(50_000)]));
    assert.equal((await runAfter({}, 'printf %s "$F" | wc -c', { env })).stdout, '100000\n');
  });

  test('takes no other while a process of that one lives', async (t) => {
    const tree = newTree(t);
    await untilShared(sandboxExec);
    const first = await sandboxExec(`echo $PPID; ${tree.line()} >/dev/null 2>&1 &`);
    await tree.ready();
    assert.notEqual((await sandboxExec('echo $PPID')).stdout, first.stdout);
  });

  test('ends soon, if no other comes', async () => {
    const supervisor = await untilShared(sandboxExec);
    await until(() => !fs.existsSync(`/proc/${supervisor}`), 'it is reaped');
  });

  test('ends with its host', async (t) => {
    const scenario = async ({ sandboxExec, require }) =>
      require('../support/supervisors').untilShared(sandboxExec);
    const supervisor = await inHost(t, scenario);
    await until(() => !isAlive(supervisor), 'it has ended');
  });

  test('is reaped by a host that calls process.exit', {
    skip: needs.program('python3'),
  }, async (t) => {
    // It adopts the host's orphans, and exits with 1 if there was one.
    const adopter = `if True:
      import ctypes, os, subprocess, sys
      PR_SET_CHILD_SUBREAPER = 36
      ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
      subprocess.run(sys.argv[1:], check=True)
      try: os.wait()
      except ChildProcessError: sys.exit(0)
      sys.exit(1)`;
    const scenario = async ({ sandboxExec, require, say, cue }) => {
      say(await require('../support/supervisors').untilShared(sandboxExec));
      await cue();
      process.exit();
    };
    // A host can exit before its last job's thread has put the supervisor aside.
    for (let attempt = 0; attempt < 10; attempt++) {
      const host = startHost(t, scenario, null, { launcher: ['python3', '-c', adopter] });
      await host.heard();
      host.cue();
      if ((await host.ended).status === 0) return;
    }
    assert.fail('every host left an orphan');
  });

  for (const signal of ['KILL', 'TERM', 'STOP']) {
    test(`can be sent ${signal} while it waits, at no cost to the next`, async () => {
      const supervisor = await untilShared(sandboxExec);
      spawnSync('sh', ['-c', `kill -s ${signal} ${supervisor}`]);
      if (signal === 'KILL') await until(() => !isAlive(supervisor), 'it is dead');
      for (let call = 0; call < 3; call++) {
        assertResult(await sandboxExec('echo hi'), { ok: true, stdout: 'hi\n' });
      }
    });
  }
});

describe('a command inherits what the host has now', { skip: needs.linux }, () => {
  const CHANGES = [
    { call: 'umask', to: 0o27, command: 'umask', shows: '0027' },
    { call: 'setgid', to: 4321, command: ['id', '-g'], shows: '4321', skip: needs.root },
    { call: 'seteuid', to: 4321, command: ['id', '-u'], shows: '4321', skip: needs.root },
    { call: 'setgroups', to: [4321], command: ['id', '-G'], shows: '0 4321', skip: needs.root },
  ];
  for (const { skip, shows, ...change } of CHANGES) {
    test(`after process.${change.call}`, { skip }, async (t) => {
      const scenario = async ({ sandboxExec, require }, { call, to, command }) => {
        await require('../support/supervisors').untilShared(sandboxExec);
        process[call](to);
        return (await sandboxExec(command)).stdout;
      };
      const { node, root } = ordinaryUser(t);
      assert.equal(await inHost(t, scenario, change, { user: { node, root } }), `${shows}\n`);
    });
  }

  const skip = needs.program('prlimit');

  test('after its limits were lowered from outside', { skip }, async (t) => {
    const host = startHost(t, async ({ sandboxExec, require, say, cue }) => {
      say(await require('../support/supervisors').untilShared(sandboxExec));
      await cue();
      return (await sandboxExec('ulimit -n')).stdout;
    });
    await host.heard();
    execFileSync('prlimit', [`--pid=${host.pid}`, '--nofile=321:']);
    host.cue();
    assert.equal(await host.heard(), '321\n');
  });

  const TAMPERING = [
    ['prlimit --pid=$PPID --nofile=321:', 'ulimit -n'],
    ['prlimit --pid=$PPID --locks=100:100', 'echo hi'],
    ['renice -n 19 -p $PPID', 'nice'],
    ['ionice -c 3 -p $PPID', 'ionice'],
  ];
  for (const [change, probe] of TAMPERING) {
    test(`and not what an earlier one did with ${change}`, {
      skip: needs.program(change.split(' ')[0]),
    }, async () => {
      const { stdout } = await sandboxExec(probe);
      assertResult(await sandboxExec(change), { ok: true });
      for (let call = 0; call < 3; call++)
        assertResult(await sandboxExec(probe), { ok: true, stdout });
    });
  }
});

describe('confined commands', {
  skip: needs.linux || (!confinementSupport().available && 'needs confinement'),
}, () => {
  test('that share a supervisor each have their own rules', async (t) => {
    const [first, second] = [scratch(t), scratch(t)];
    const line = `touch ${first}/file; touch file`;
    await runAfter({ confine: true, cwd: first }, line, { confine: true, cwd: second });
    assert.deepEqual([fs.readdirSync(first), fs.readdirSync(second)], [[], ['file']]);
  });

  test('leave it able to give the next a terminal', async (t) => {
    const cwd = scratch(t);
    const run = (line) => sandboxExec(line, { confine: true, cwd });
    await untilShared(run);
    for (let call = 0; call < 3; call++) {
      assertResult(await sandboxExec('echo hi >/dev/tty', { tty: true }), { stdout: 'hi\n' });
    }
  });

  test('leave no descriptor in it', async (t) => {
    const cwd = scratch(t);
    const run = (line) => sandboxExec(line, { confine: true, cwd });
    const rulesets = (pid) =>
      spawnSync('ls', ['-l', `/proc/${pid}/fd`], { encoding: 'utf8' }).stdout.match(/landlock/g);
    assert.equal(rulesets(await untilShared(run)), null);
  });

  test('leave the next command the network and the user of the host', {
    skip: !confinementSupport().loopback && 'needs namespaces',
  }, async (t) => {
    const line = 'readlink /proc/self/ns/net /proc/self/ns/user';
    const { stdout } = await sandboxExec(line);
    const cwd = scratch(t);
    for (const confine of [undefined, true]) {
      assertResult(await sandboxExec('true', { cwd, confine: { network: 'loopback' } }), {
        ok: true,
      });
      assertResult(await sandboxExec(line, { cwd, confine }), { stdout });
    }
  });
});
