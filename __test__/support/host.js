const assert = require('node:assert/strict');
const os = require('node:os');
const { createInterface } = require('node:readline');
const { startChild } = require('./child');
const { fixtureAt } = require('./commands');
const { currentUser } = require('./users');

/**
 * Runs `scenario(tools, argument)` in a Node process of its own. The scenario travels as source
 * text, so it sees nothing of the test but `argument`. Its tools are the package's exports and
 * those of fixtures/host.js: `say(value)` reaches `heard()`, as does the value that it returns,
 * and `await cue()` waits for `cue()` here.
 */
function startHost(
  t,
  scenario,
  argument = null,
  { user = currentUser, launcher = [], stdio } = {},
) {
  const command = [...launcher, ...fixtureAt(user, 'host', scenario, JSON.stringify(argument))];
  const { child, ended } = startChild(t, command, {
    uid: user.uid,
    gid: user.gid,
    cwd: os.tmpdir(),
    stdio,
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  return {
    pid: child.pid,
    ended,
    cue: () => child.stdin.write('\n'),
    kill: (signal) => child.kill(signal),
    async heard() {
      const { done, value } = await lines.next();
      if (done) assert.fail(`the host ended early: ${JSON.stringify(await ended)}`);
      return JSON.parse(value);
    },
    async endsCleanly() {
      child.stdin.end();
      const { status, signal, stderr } = await ended;
      assert.deepEqual({ status, signal, stderr }, { status: 0, signal: null, stderr: '' });
    },
  };
}

/** What `scenario` returns, from a host that then ends by itself with no complaint. */
async function inHost(...parameters) {
  const host = startHost(...parameters);
  const value = await host.heard();
  await host.endsCleanly();
  return value;
}

module.exports = { inHost, startHost };
