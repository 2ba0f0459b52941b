// What a confined command cannot do to the processes above it.
const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { callsAs, folderOf, greeter, needsConfined } = require('../support/confined');
const { inHost } = require('../support/host');
const { USERS } = require('../support/users');

/** Runs `line` confined and then not, with the host's pid in `$HOST`. */
async function bothWays({ sandboxExec }, { line, cwd, network }) {
  const env = { HOST: String(process.pid), LC_ALL: 'C' };
  const confined = await sandboxExec(line, { cwd, env, confine: { network } });
  return { confined, free: await sandboxExec(line, { cwd, env }) };
}

const signals = needsConfined.enforced('signals');

for (const { name, become, skip } of USERS) {
  for (const [network, lacking] of [
    ['none', needsConfined.writes],
    ['loopback', needsConfined.loopback],
  ]) {
    describe(`confined as ${name} with network ${network}`, { skip: skip || lacking }, () => {
      for (const [what, line, skip] of [
        ['signal its supervisor', 'kill -CONT $PPID', signals],
        ['signal the host', 'kill -CONT $HOST', signals],
        // The file is only opened, so that nothing of it can be printed.
        ["open the host's environment", 'true < /proc/$HOST/environ'],
      ]) {
        test(`a command cannot ${what}`, { skip }, async (t) => {
          const user = become(t);
          const call = { line, network, cwd: folderOf(t, user) };
          const { confined, free } = await inHost(t, bothWays, call, { user });
          assert.deepEqual([confined.ok, free.ok], [false, true]);
          assert.match(confined.stderr, /not permitted|Permission denied/);
        });
      }

      test('a command keeps its user, has no capabilities and can signal its children', async (t) => {
        const user = become(t);
        const line = 'id -u; grep ^CapPrm /proc/self/status; sleep 60 & kill -KILL $!';
        const options = { cwd: folderOf(t, user), confine: { network } };
        const [{ ok, stdout }] = await callsAs(t, user, [[line, options]]);
        assert.equal(stdout, `${user.uid ?? process.getuid()}\nCapPrm:\t0000000000000000\n`);
        assert.equal(ok, true);
      });

      test('the host stays free', async (t) => {
        const user = become(t);
        const { port } = await greeter(t, { host: '127.0.0.1', port: 0 });
        const scenario = async (
          { confinementSupport, require, sandboxExec },
          { cwd, network, port },
        ) => {
          const fs = require('node:fs');
          const rights = () =>
            fs.readFileSync('/proc/self/status', 'utf8').match(/^(Cap|NoNewPrivs|Seccomp).*/gm);
          const before = rights();
          confinementSupport();
          const { ok } = await sandboxExec('true', { cwd, confine: { allowWrite: [], network } });
          fs.writeFileSync(`${cwd}/file`, '');
          const socket = require('node:net').connect(port, '127.0.0.1');
          const answer = await require('node:stream/consumers').text(socket);
          return { ok, answer, before, after: rights() };
        };
        const call = { cwd: folderOf(t, user), network, port };
        const { before, ...rest } = await inHost(t, scenario, call, { user });
        assert.deepEqual(rest, { ok: true, answer: 'hello', after: before });
      });
    });
  }
}
