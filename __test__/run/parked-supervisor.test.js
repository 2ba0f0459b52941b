// On Linux a supervisor is started ahead of the next call. No command may be able to tell.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { confinementSupport, sandboxExec } = require('../..');
const { inHost, startHost } = require('../support/host');
const needs = require('../support/needs');
const { assertResult } = require('../support/results');
const { scratch } = require('../support/scratch');
const { parkedAfterCall, supervisors } = require('../support/supervisors');
const { isAlive } = require('../support/tree');
const { ordinaryUser } = require('../support/users');
const { until } = require('../support/wait');

/** The result of `line`, which is shown to have run under a supervisor that was parked. */
async function runParked(line, options) {
  const parked = await parkedAfterCall(sandboxExec);
  const result = await sandboxExec(`echo $PPID; ${line}`, options);
  const [supervisor, ...lines] = result.stdout.split('\n');
  assert.equal(Number(supervisor), parked);
  return { ...result, stdout: lines.join('\n') };
}

describe('a parked supervisor', { skip: needs.linux }, () => {
  test("gives its command that call's directory, and no descriptor of its own", async (t) => {
    const cwd = scratch(t);
    assertResult(await runParked('pwd; ls /proc/$$/fd; true', { cwd }), {
      stdout: `${cwd}\n0\n1\n2\n`,
    });
  });

  test('keeps no directory in use', async () => {
    const parked = await parkedAfterCall(sandboxExec);
    await until(() => fs.readlinkSync(`/proc/${parked}/cwd`) === '/', 'it has left');
  });

  test('stops its command at the timeout, daemons too', async () => {
    const line = '(setsid sleep 600 >/dev/null 2>&1 & echo $!); sleep 600';
    const result = await runParked(line, { timeout: 2000 });
    assertResult(result, { timedOut: true });
    assert.match(result.stdout, /^\d+\n$/);
    assert.equal(isAlive(Number(result.stdout)), false);
  });

  test('takes a command that is larger than its socket', async () => {
    const env = Object.fromEntries([...'ABCDEF'].map((name) => [name, 'x '.repeat(50_000)]));
    assertResult(await runParked('printf %s "$F" | wc -c', { env }), { stdout: '100000\n' });
  });

  test('can give a terminal', async () => {
    assertResult(await runParked('echo hi >/dev/tty', { tty: true }), { stdout: 'hi\n' });
  });

  test('can confine', {
    skip: needs.linux || (!confinementSupport().available && 'needs confinement'),
  }, async (t) => {
    const [outside, cwd] = [scratch(t), scratch(t)];
    await runParked(`touch ${outside}/file; touch file`, { confine: true, cwd });
    assert.deepEqual([fs.readdirSync(outside), fs.readdirSync(cwd)], [[], ['file']]);
  });

  test('is the only one left after many calls at once', async () => {
    await Promise.all(Array.from({ length: 8 }, () => sandboxExec('true')));
    await until(() => supervisors().length === 1, 'the others are reaped');
  });

  for (const signal of ['SIGKILL', 'SIGTERM', 'SIGSTOP']) {
    test(`can be sent ${signal}, at no cost to the next call`, async () => {
      const parked = await parkedAfterCall(sandboxExec);
      process.kill(parked, signal);
      if (signal !== 'SIGSTOP') await until(() => !isAlive(parked), 'it is dead');
      assertResult(await sandboxExec('echo hi'), { ok: true, stdout: 'hi\n' });
      await until(() => !supervisors().includes(parked), 'it is reaped');
    });
  }

  test('is replaced if it dies just as it is taken', async () => {
    const parked = await parkedAfterCall(sandboxExec);
    // A suspended process acts on this signal only when it is woken to take the command.
    process.kill(parked, 'SIGSTOP');
    await until(() => /\) T /.test(fs.readFileSync(`/proc/${parked}/stat`, 'utf8')), 'it stops');
    process.kill(parked, 'SIGTERM');
    assert.ok(isAlive(parked));
    assertResult(await sandboxExec('cat', { input: 'once' }), { ok: true, stdout: 'once' });
  });

  async function parkAndWait({ sandboxExec, require, say, cue }) {
    say(await require('../support/supervisors').parkedAfterCall(sandboxExec));
    await cue();
    process.exit();
  }

  test('ends when its host is killed', async (t) => {
    const host = startHost(t, parkAndWait);
    const parked = await host.heard();
    host.kill('SIGKILL');
    await until(() => !isAlive(parked), 'it has ended');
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
    const host = startHost(t, parkAndWait, null, { launcher: ['python3', '-c', adopter] });
    await host.heard();
    host.cue();
    assert.equal((await host.ended).status, 0);
  });
});

describe("a session's parked supervisor", { skip: needs.linux }, () => {
  test('takes its next call, and has gone when the session is closed', async (t) => {
    const scenario = async ({ createSession, require }) => {
      const { parkedAfterCall, supervisors } = require('../support/supervisors');
      const session = createSession();
      const first = await parkedAfterCall(session.exec);
      const used = Number((await session.exec('echo $PPID')).stdout);
      await parkedAfterCall(session.exec);
      await session.close();
      await require('../support/wait').until(() => supervisors().length === 0, 'none is left');
      return used === first;
    };
    assert.equal(await inHost(t, scenario), true);
  });

  test('ends when the session is collected', async (t) => {
    const scenario = async ({ createSession, require }) => {
      const { parkedAfterCall, supervisors } = require('../support/supervisors');
      require('node:v8').setFlagsFromString('--expose-gc');
      const collect = require('node:vm').runInNewContext('gc');
      await parkedAfterCall(createSession().exec);
      await require('../support/wait').until(() => {
        collect();
        return supervisors().length === 0;
      }, 'none is left');
    };
    await inHost(t, scenario);
  });
});

describe('a command inherits what the host has now', { skip: needs.linux }, () => {
  const CHANGES = [
    { call: 'umask', to: 0o27, command: 'umask', shows: '0027' },
    { call: 'setgid', to: 4321, command: ['id', '-g'], shows: '4321', skip: needs.root },
    { call: 'seteuid', to: 4321, command: ['id', '-u'], shows: '4321', skip: needs.root },
    { call: 'setuid', to: 4321, command: ['id', '-u'], shows: '4321', skip: needs.root },
    { call: 'setgroups', to: [4321], command: ['id', '-G'], shows: '0 4321', skip: needs.root },
  ];
  for (const { skip, shows, ...change } of CHANGES) {
    test(`after process.${change.call}`, { skip }, async (t) => {
      const scenario = async ({ sandboxExec, require }, { call, to, command }) => {
        await require('../support/supervisors').parkedAfterCall(sandboxExec);
        process[call](to);
        return (await sandboxExec(command)).stdout;
      };
      const { node, root } = ordinaryUser(t);
      assert.equal(await inHost(t, scenario, change, { user: { node, root } }), `${shows}\n`);
    });
  }

  test('after its limits were lowered from outside', {
    skip: needs.program('prlimit'),
  }, async (t) => {
    const host = startHost(t, async ({ sandboxExec, require, say, cue }) => {
      say(await require('../support/supervisors').parkedAfterCall(sandboxExec));
      await cue();
      return (await sandboxExec('ulimit -n')).stdout;
    });
    await host.heard();
    execFileSync('prlimit', [`--pid=${host.pid}`, '--nofile=321:']);
    host.cue();
    assert.equal(await host.heard(), '321\n');
  });
});
