const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { confinementSupport } = require('aioson-sandbox');
const { registerMcpTool } = require('aioson-sandbox/tool');
const { startChild } = require('../support/child');
const needs = require('../support/needs');
const { scratch, tripwire } = require('../support/scratch');
const { isAlive, newTree } = require('../support/tree');
const { until } = require('../support/wait');
const { BIN, serveShell } = require('../tool/mcp-client');
const { heldCommand, jobIn, line, logIn, newShell, withFrameworks } = require('../tool/support');

const posix = { skip: needs.posixShell };

const message = (fields) => `${JSON.stringify({ jsonrpc: '2.0', ...fields })}\n`;
const toolCall = (id, input) =>
  message({ id, method: 'tools/call', params: { name: 'shell', arguments: input } });
const clientInfo = { name: 'test', version: '1.0.0' };
const GREETING = message({
  id: 0,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
});

describe('aioson-sandbox mcp', withFrameworks, () => {
  test('serves both tools, and marks failures as errors', async (t) => {
    const { client, call, run } = await serveShell(t);
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map(({ name }) => name),
      ['shell', 'shell_job'],
    );
    const id = jobIn(await run(newTree(t).line(), { wait: 0 }));
    for (const [name, input, isError] of [
      ['shell', { command: newTree(t).line(), wait: 0, until: null }, undefined],
      ['shell_job', {}, undefined],
      ['shell_job', { id, stop: true }, undefined],
      ['shell_job', {}, undefined],
      ['shell_job', { id: 9 }, true],
      ['shell', { command: 'exit 0' }, undefined],
      ['shell', { command: 'exit 2' }, true],
    ]) {
      assert.equal((await call(name, input)).isError, isError, JSON.stringify(input));
    }
  });

  test('describes itself and its tools to the client', async (t) => {
    const { client } = await serveShell(t);
    assert.match(client.getInstructions(), /^Use the shell tool[^\n]*$/);
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map(({ title, annotations, _meta }) => [title, annotations.readOnlyHint, _meta]),
      ['Shell', 'Shell job'].map((title) => [title, false, { 'anthropic/alwaysLoad': true }]),
    );
  });

  test('gives no new job the id of one from before a restart', async (t) => {
    const [earlier, later] = await Promise.all([serveShell(t), serveShell(t)]);
    const stale = jobIn(await earlier.run(newTree(t).line(), { wait: 0 }));
    const id = jobIn(await later.run(newTree(t).line(), { wait: 0 }));
    assert.match(await later.job(stale, { stop: true }), /there is no job/);
    assert.match(await later.job(id), /^Running as job/);
  });

  test('marks a job that was killed, and a shell that failed', { skip: needs.linux }, async (t) => {
    const { call, run } = await serveShell(t, ['--max-processes=5']);
    for (const [end, status] of [
      ['for i in $(seq 9); do sleep 600 & done; wait', /ended\. Stopped at the limit/],
      ['sleep 600 & exit 3', /^Running as job \d+\. Exit code 3 for its shell/],
    ]) {
      const held = heldCommand(t);
      const id = jobIn(await run(`${held.line}; ${end}`, { until: 'waiting' }));
      held.release();
      const { content, isError } = await call('shell_job', { id, wait: 40_000 });
      assert.match(content[0].text, status);
      assert.equal(isError, true);
    }
  });

  test('takes a directory, a policy and secrets from its flags', posix, async (t) => {
    const cwd = scratch(t);
    const policy = path.join(cwd, 'policy.json');
    // With a byte order mark, as PowerShell saves it.
    fs.writeFileSync(policy, `\ufeff${JSON.stringify({ shell_whitelist: ['pwd'] })}`);
    const flags = [
      `--cwd=${cwd}`,
      `--policy=${policy}`,
      '--allow-command=echo *',
      '--deny-command=echo no',
      '--redact-env=ORCHARD',
      '--redact-pattern=acme_\\d+',
    ];
    const { run } = await serveShell(t, flags, { ORCHARD: 'plum-tree' });
    assert.equal(await run('pwd'), `Exit code 0\n[output]\n${cwd}`);
    assert.match(await run('echo plum-tree acme_12'), /\n\[REDACTED:\w{6}\] \[REDACTED:\w{6}\]$/);
    for (const command of ['ls', 'echo no']) assert.match(await run(command), /^Refused by policy/);
  });

  test('runs --init first, past the policy, and says if it failed', posix, async (t) => {
    const { run } = await serveShell(t, [
      '--init=export STAGE=ready',
      '--allow-command=printenv *',
    ]);
    assert.equal(await run('printenv STAGE'), 'Exit code 0\n[output]\nready');
    const broken = await serveShell(t, ['--init=echo no venv; false']);
    const { content, isError } = await broken.call('shell', { command: 'true' });
    assert.match(content[0].text, /init.*no venv/s);
    assert.equal(isError, true);
  });

  test('confines', { skip: confinementSupport().reason }, async (t) => {
    const { file, tripped } = tripwire(t);
    const { run } = await serveShell(t, ['--confine', `--cwd=${scratch(t)}`]);
    assert.match(await run(line('say', '--touch', file)), /^Exit code 1/);
    assert.equal(tripped(), false);
  });

  test('takes a command of 12 MiB', posix, async (t) => {
    const { run } = await serveShell(t);
    assert.equal(await run(`#${'x'.repeat(12 * 2 ** 20)}\necho hi`), 'Exit code 0\n[output]\nhi');
  });

  for (const [how, leave, skip] of [
    ['closes stdin', ({ close }) => close(), false],
    ['sends SIGTERM', ({ pid }) => process.kill(pid, 'SIGTERM'), needs.signals],
  ]) {
    test(`leaves nothing when its client ${how}`, { skip }, async (t) => {
      const shell = await serveShell(t);
      const tree = newTree(t);
      const log = logIn(await shell.run(line('seq', 50_000)));
      jobIn(await shell.run(tree.line('ignore-term'), { background: true, wait: 0 }));
      const inFlight = shell.run(tree.line()).catch(() => {});
      await tree.ready(2);
      await leave(shell);
      await until(() => !isAlive(shell.pid), 'the server has ended');
      assert.deepEqual([tree.survivors(), fs.existsSync(path.dirname(log))], [[], false]);
      await inFlight;
    });
  }

  test('ends at a signal, though its replies are unread', { skip: needs.signals }, async (t) => {
    const tree = newTree(t);
    const { child } = startChild(t, [process.execPath, BIN, 'mcp', '--max-output=4000000']);
    const exited = once(child, 'exit');
    child.stdout.pause();
    child.stdin.write(GREETING + toolCall(1, { command: tree.line() }));
    child.stdin.write(toolCall(2, { command: line('seq', 400_000) }));
    await tree.ready();
    await until(() => child.stdout.readableLength > 10_000, 'the long reply has begun');
    child.stdin.end();
    await tree.gone();
    child.kill('SIGTERM');
    assert.deepEqual(await exited, [0, null]);
    child.stdout.destroy();
  });

  test('says that a message was too long, and stops what it started', async (t) => {
    const tree = newTree(t);
    const { child, ended } = startChild(t, [process.execPath, BIN, 'mcp']);
    child.stdin.write(GREETING + toolCall(1, { command: tree.line() }));
    await tree.ready();
    child.stdin.write(toolCall(2, { command: 'x'.repeat(68_000_000) }));
    const { status, stderr } = await ended;
    assert.deepEqual([status, tree.survivors()], [1, []]);
    assert.match(stderr, /^aioson-sandbox: the client sent a message of more than 64 MiB/);
  });

  for (const [args, message] of [
    [['mcp', '--json'], /--json is a flag of exec, not of mcp/],
    [['exec', 'exit', '--max-timeout=1s'], /--max-timeout is a flag of mcp, not of exec/],
    [['mcp', 'app'], /give the directory with --cwd/],
    [['mcp', '--cwd=no-such-folder'], /--cwd is not a directory/],
    [['mcp', `--policy=${BIN}`], /--policy takes a JSON file/],
  ]) {
    test(`${args.slice(0, 2).join(' ').split('=')[0]} is a mistake`, async (t) => {
      const { status, stdout, stderr } = await startChild(t, [process.execPath, BIN, ...args])
        .ended;
      assert.equal(status, args[0] === 'exec' ? 125 : 1);
      assert.match(stdout + stderr, message);
    });
  }
});

test('a call over MCP may wait for less than the minute after which clients give up', async (t) => {
  let handle;
  let given;
  const server = {
    registerTool(_name, _config, handler) {
      handle = handler;
    },
  };
  async function execute(_input, context) {
    given = context;
    return '';
  }
  registerMcpTool(server, { ...newShell(t).tools.shell, execute });
  await handle({}, { mcpReq: {} });
  assert.equal(given.maxWait, 50_000);
});
