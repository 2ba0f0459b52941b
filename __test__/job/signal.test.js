// A signal reaches the processes that Ctrl-C would.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { EngineJob } = require('../../js/core/engine.js');
const { stayAliveFor } = require('../../js/core/host.js');
const needs = require('../support/needs');

/** Sends SIGINT once `command` has printed something, and resolves with its result. */
async function interrupt(t, command, options) {
  const onOutput = (text) => text.includes('ready') && job.signal('SIGINT');
  const job = new EngineJob({ command, onOutput, ...options });
  t.after(() => job.stop());
  return (await stayAliveFor(job.report())).result;
}

const HANDLER = `"${process.execPath}" -e 'process.on("SIGINT", () => process.exit(7)); console.log("ready"); setTimeout(() => {}, 6e4)'`;

test("with no terminal, a program's own handler runs", { skip: needs.posixShell }, async (t) => {
  const result = await interrupt(t, `trap : INT; ${HANDLER}; echo "got $?"`);
  assert.deepEqual([result.stdout, result.aborted], ['ready\ngot 7\n', undefined]);
});

test('on a terminal, only the foreground job gets it', {
  skip: needs.posixShell || needs.program('bash'),
}, async (t) => {
  const line = `set -m; trap 'echo shell' INT; ${HANDLER}; echo "got $?"`;
  const result = await interrupt(t, line, { shell: 'bash', tty: {} });
  assert.equal(result.stdout, 'ready\ngot 7\n');
});
