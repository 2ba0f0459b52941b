const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { toAnthropicBash, toOpenAIShell } = require('aioson-sandbox/tool');
const needs = require('../support/needs');
const { MASKED_TOKEN, TOKEN, unnamed } = require('../support/samples');
const { scratch, tripwire } = require('../support/scratch');
const { newTree } = require('../support/tree');
const { anthropicRunner } = require('./agents');
const { line, newShell, newTool, running, withFrameworks } = require('./support');

test('both want an agent shell', (t) => {
  for (const adapt of [toAnthropicBash, toOpenAIShell]) {
    assert.throws(() => adapt(newTool(t)), /must be what createAgentShell returns/);
  }
});

describe("Anthropic's bash tool", () => {
  test('runs in the tool runner', withFrameworks, async (t) => {
    const bash = toAnthropicBash(newShell(t));
    assert.deepEqual([bash.type, bash.name], ['bash_20250124', 'bash']);
    const reply = await anthropicRunner(bash, running('say', '--out', 'hi'));
    assert.equal(reply, 'Exit code 0\n[output]\nhi');
    assert.match(await anthropicRunner(bash, {}), /^Invalid input.*command must be a string/);
  });

  test('waits to the timeout, and makes no job', async (t) => {
    const { run } = toAnthropicBash(newShell(t, { maxTimeout: 200 }));
    assert.match(await run({ command: newTree(t).line() }), /^Timed out after 200 ms/);
  });

  test('restart stops what runs, and forgets the state', { skip: needs.posixShell }, async (t) => {
    const cwd = scratch(t);
    const shell = newShell(t, { cwd });
    const { run } = toAnthropicBash(shell);
    const tree = newTree(t);
    const reply = await run({ command: `cd / && export STAGE=old; ${tree.line()} &` });
    assert.match(reply, /^Exit code 0\n.*keeps running/);
    assert.doesNotMatch(reply, /shell_job/);
    await tree.ready();
    assert.match(await run({ restart: true }), /^Restarted/);
    assert.deepEqual(tree.survivors(), []);
    assert.equal(await run({ command: 'echo $STAGE$PWD' }), `Exit code 0\n[output]\n${cwd}`);

    await shell.close();
    assert.match(await run({ restart: true }), /has been closed/);
  });
});

describe("OpenAI's shell tool", () => {
  test('runs in an agent', withFrameworks, async (t) => {
    const { Agent, run, setTracingDisabled, shellTool } = require('@openai/agents');
    const { ScriptedModel, assistantMessage } = require('@openai/agents/testing');
    setTracingDisabled(true);
    const commands = [
      line('say', '--out', 'a', '--err', 'b', '--exit', 3),
      line('say', '--out', TOKEN),
    ];
    const call = { type: 'shell_call', callId: 'c', status: 'completed', action: { commands } };
    const model = new ScriptedModel([[call], [assistantMessage('done')]]);
    const tools = [shellTool({ shell: toOpenAIShell(newShell(t)) })];
    await run(new Agent({ name: 'a', model, tools }), 'go');
    const output = JSON.stringify(model.lastCall.request.input.at(-1).output);
    assert.deepEqual(JSON.parse(unnamed(output)), [
      { stdout: 'a', stderr: 'b', outcome: { type: 'exit', exitCode: 3 } },
      {
        stdout: MASKED_TOKEN,
        stderr: '1 secret was masked.',
        outcome: { type: 'exit', exitCode: 0 },
      },
    ]);
  });

  test("takes the model's limits, within the host's", async (t) => {
    const { run } = toOpenAIShell(newShell(t));
    const { output, maxOutputLength } = await run({
      commands: [line('seq', 2000)],
      maxOutputLength: 500,
    });
    assert.ok(output[0].stdout.length <= 500 && output[0].stdout.endsWith('2000\n'));
    assert.equal(maxOutputLength, 500);

    const capped = toOpenAIShell(newShell(t, { maxTimeout: 200 }));
    for (const [shell, timeoutMs] of [
      [{ run }, 200],
      [capped, 1e9],
    ]) {
      const timedOut = await shell.run({ commands: [newTree(t).line()], timeoutMs });
      assert.deepEqual(timedOut.output, [{ stdout: '', stderr: '', outcome: { type: 'timeout' } }]);
    }
  });

  test("refuses limits that would lift the host's", async (t) => {
    const { file, tripped } = tripwire(t);
    const { run } = toOpenAIShell(newShell(t));
    for (const name of ['timeoutMs', 'maxOutputLength']) {
      for (const limit of [-1, -Infinity, 'soon', {}]) {
        const { output } = await run({ commands: [line('say', '--touch', file)], [name]: limit });
        assert.match(output[0].stderr, new RegExp(`^Invalid input, so nothing ran: ${name} must`));
        assert.equal(output[0].outcome.exitCode, 125);
      }
    }
    assert.equal(tripped(), false);
  });

  test('says 0 only of a command that exited with 0', { skip: needs.linux }, async (t) => {
    const statusOf = async (shell, command) =>
      (await toOpenAIShell(shell).run({ commands: [command] })).output[0].outcome.exitCode;
    const shell = newShell(t, { limits: { processes: 3 } });
    assert.equal(await statusOf(shell, 'true'), 0);
    assert.equal(await statusOf(shell, 'ulimit -c 0; kill -SEGV $$'), 139);
    assert.equal(await statusOf(shell, 'for i in 1 2 3 4 5; do sleep 600 & done; wait'), 137);
    assert.equal(await statusOf(shell, ' '), 125);
    assert.equal(await statusOf(newShell(t, { cwd: `${scratch(t)}/missing` }), 'true'), 125);

    const closing = newShell(t, { onOutput: () => void closing.close() });
    assert.equal(await statusOf(closing, 'trap "exit 0" TERM; echo up; sleep 600 & wait'), 143);
    assert.equal(await statusOf(closing, 'true'), 125);
  });

  test('says why a command did not run', async (t) => {
    const { run } = toOpenAIShell(newShell(t, { policy: { shell_blacklist: ['*'] } }));
    const [{ stderr, outcome }] = (await run({ commands: ['exit'] })).output;
    assert.match(stderr, /^Refused by policy, so nothing ran\.\nReason: /);
    assert.deepEqual(outcome, { type: 'exit', exitCode: 125 });
  });
});
