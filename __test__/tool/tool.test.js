const assert = require('node:assert/strict');
const { getEventListeners } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { createShellTool } = require('aioson-sandbox/tool');
const { inHost } = require('../support/host');
const { needsConfined } = require('../support/confined');
const needs = require('../support/needs');
const { scratch, tripwire } = require('../support/scratch');
const { newTree } = require('../support/tree');
const { logIn, newTool, running } = require('./support');

const posix = { skip: needs.posixShell };

test('has seven keys, and its exports can be imported by name', async (t) => {
  const keys = ['name', 'description', 'jsonSchema', 'inputSchema', 'execute', 'close', 'id'];
  assert.deepEqual(Object.keys(newTool(t)), keys);
  const imported = await import('aioson-sandbox/tool');
  for (const [name, value] of Object.entries(imported.default)) assert.equal(imported[name], value);
});

test('refuses bad options when it is made', () => {
  for (const [options, message] of [
    [null, /options must be an object/],
    [{ confin: true }, /"confin": createShellTool takes name, .*confine/],
    [{ name: '' }, /name must not be empty/],
    [{ maxTimeout: 0 }, /maxTimeout must be/],
    [{ timeout: 0 }, /timeout must be/],
    [{ redact: { patterns: ['('] } }, /patterns\[0\]/],
  ]) {
    assert.throws(() => createShellTool(options), message);
  }
});

test('answers bad input with a message, and runs nothing', async (t) => {
  const { file, tripped } = tripwire(t);
  const touch = running('say', '--touch', file);
  const { execute } = newTool(t);
  for (const [input, message] of [
    [touch.command, /the input must be an object/],
    [{ command: ['exit'] }, /command must be a string/],
    [{ command: ' ' }, /command must not be empty/],
    [{ command: 'x'.repeat(16 * 2 ** 20 + 1) }, /^Invalid input, so nothing ran: .*command/],
    [{ ...touch, timeout: '5 s' }, /timeout must be a number/],
    [{ ...touch, intent: 1 }, /intent must be a string/],
    [{ ...touch, cwd: '/' }, /"cwd" is not accepted/],
    [{ ...touch, env: {} }, /"env" is not accepted/],
  ]) {
    assert.match(await execute(input), message);
  }
  assert.equal(tripped(), false);
});

test('caps the timeout', async (t) => {
  const { execute } = newTool(t, { maxTimeout: 200 });
  const { line } = newTree(t);
  for (const timeout of [1e9, null]) {
    assert.match(await execute({ command: line(), timeout }), /^Timed out after 200 ms.*No longer/);
  }
  assert.match(await execute({ command: line(), timeout: 50 }), /^Timed out after 50 ms.*raise/);
});

test('says how a command failed, and keeps an inherited policy', async (t) => {
  const failing = running('say', '--out', 'a', '--err', 'b', '--exit', 3);
  assert.equal(await newTool(t).execute(failing), 'Exit code 3\n[stdout]\na\n[stderr]\nb');
  const strict = newTool(t, Object.create({ policy: { shell_blacklist: ['*'] } }));
  assert.match(await strict.execute(failing), /^Refused by policy/);
  const lost = newTool(t, { cwd: path.join(scratch(t), 'missing') });
  assert.match(await lost.execute(failing), /^Could not run.*directory does not exist/s);
});

test(
  'turns off pagers and prompts unless told not to, and masks none of that',
  posix,
  async (t) => {
    const command = 'echo $PAGER $GIT_EDITOR $SSH_ASKPASS_REQUIRE $EDITOR';
    const { execute } = newTool(t, { env: { EDITOR: 'ed' } });
    assert.equal(await execute({ command }), 'Exit code 0\n[stdout]\ncat true never ed');
  },
);

test('passes confine on', { skip: needsConfined.writes }, async (t) => {
  const { file, tripped } = tripwire(t);
  const { execute } = newTool(t, { cwd: scratch(t), confine: true });
  assert.match(await execute(running('say', '--touch', file)), /^Exit code 1\n.*EACCES/s);
  assert.equal(tripped(), false);
});

test("the caller's signal and onOutput work beside the framework's signal", async (t) => {
  const own = new AbortController();
  const { signal } = new AbortController();
  const { execute } = newTool(t, { signal: own.signal, onOutput: () => own.abort() });
  const waiting = running('wait-for', path.join(scratch(t), 'never'));
  assert.match(await execute(waiting, { signal }), /^Cancelled\.\n.*waiting as/s);
  assert.deepEqual(getEventListeners(signal, 'abort'), []);
  assert.equal(await execute(waiting), 'Cancelled.\n[no output]');
});

test('close stops released processes and calls in flight, once', {
  skip: needs.orphanTracking,
}, async (t) => {
  const tree = newTree(t);
  const { execute, close } = newTool(t);
  assert.match(await execute({ command: tree.line('leave-daemon') }), /^Still running: pid/m);
  const inFlight = execute({ command: tree.line('ignore-term') });
  await tree.ready(2);
  assert.equal(close(), close());
  await close();
  assert.deepEqual(tree.survivors(), []);
  assert.match(await inFlight, /^Cancelled/);
  assert.match(await execute({ command: 'exit' }), /has been closed/);
});

test('rejects with what onOutput threw', async (t) => {
  const fault = new Error('the disk is full');
  const { execute } = newTool(t, { onOutput: () => Promise.reject(fault) });
  await assert.rejects(execute(running('say', '--out', 'a')), fault);
});

test('carries nothing over, and starts where the host is', posix, async (t) => {
  const scenario = async ({ require }, folder) => {
    const { execute } = require('../../tool').createShellTool();
    await execute({ command: 'cd / && export STAGE=old' });
    process.chdir(folder);
    return execute({ command: 'echo $STAGE$PWD' });
  };
  const folder = scratch(t);
  assert.equal(await inHost(t, scenario, folder), `Exit code 0\n[stdout]\n${folder}`);
});

test('onOutput may wait for close', async (t) => {
  const shell = newTool(t, { onOutput: () => shell.close() });
  const waiting = running('wait-for', path.join(scratch(t), 'never'));
  assert.match(await shell.execute(waiting), /^Cancelled/);
});

test('the log folder is private, also after a command has removed it', posix, async (t) => {
  const { execute } = newTool(t);
  for (let round = 0; round < 2; round++) {
    const folder = path.dirname(logIn(await execute(running('seq', 5000))));
    assert.equal(fs.statSync(folder).mode & 0o777, 0o700);
    fs.rmSync(folder, { recursive: true });
  }
});

test("close removes only its own logs from the caller's folder", async (t) => {
  const logDir = scratch(t);
  fs.writeFileSync(path.join(logDir, 'theirs.stdout.log'), '');
  const { execute, close } = newTool(t, { logDir });
  assert.equal(path.dirname(logIn(await execute(running('seq', 5000)))), logDir);
  await close();
  assert.deepEqual(fs.readdirSync(logDir), ['theirs.stdout.log']);
});

test('the logs go at exit if close was never called', async (t) => {
  const scenario = ({ require }, input) => require('../../tool').createShellTool().execute(input);
  const reply = await inHost(t, scenario, running('seq', 5000));
  assert.equal(fs.existsSync(path.dirname(logIn(reply))), false);
});
