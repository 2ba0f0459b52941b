// What every framework must do with both kinds of tool. `agent` is one of those in agents.js.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { tripwire } = require('../support/scratch');
const { newTree } = require('../support/tree');
const { heldCommand, jobIn, newShell, newTool, running } = require('./support');

const TOOLS = {
  createShellTool: (t) => newTool(t, { timeout: Infinity }),
  createAgentShell: (t) => newShell(t).tools.shell,
};

/** A framework that `checksSchema` itself refuses what the tools would have put up with. */
function testFramework(agent, { checksSchema = false } = {}) {
  test('runs a command', async (t) => {
    const reply = await agent(newTool(t), running('say', '--out', 'hi'));
    assert.equal(reply, 'Exit code 0\n[stdout]\nhi');
  });

  test(checksSchema ? 'refuses null for a field' : 'takes null for an absent field', async (t) => {
    const input = { ...running('say', '--out', 'hi'), timeout: null, intent: null };
    const expected = checksSchema ? /"null" is invalid/ : /^Exit code 0\n\[stdout\]\nhi$/;
    assert.match(await agent(newTool(t), input), expected);
  });

  test('starts a job, and sees it end', async (t) => {
    const { shell, shell_job } = newShell(t).tools;
    const held = heldCommand(t);
    const id = jobIn(await agent(shell, { command: held.line, until: 'waiting' }));
    assert.match(await agent(shell_job, {}), /^Running as job 1: /);
    held.release();
    const end = await agent(shell_job, { id, wait: 40_000 });
    assert.match(end, /^Job 1 ended\. Exit code 0\n.*done$/s);
  });

  test('takes the fields that models send from habit', async (t) => {
    const input = { ...running('say', '--out', 'hi'), cwd: '.', timeout: 50_000, description: 'x' };
    assert.equal(await agent(newShell(t).tools.shell, input), 'Exit code 0\n[output]\nhi');
  });

  test(`${checksSchema ? 'refuses' : 'takes'} a number in a string`, async (t) => {
    const reply = await agent(newShell(t).tools.shell, { command: 'exit 0', wait: '50000' });
    assert.match(reply, checksSchema ? /"string" is invalid/ : /^Exit code 0/);
  });

  for (const [maker, makeTool] of Object.entries(TOOLS)) {
    test(`${maker}: refuses bad input, and tells the model why`, async (t) => {
      const { file, tripped } = tripwire(t);
      const reply = await agent(makeTool(t), { ...running('say', '--touch', file), env: 'A=b' });
      assert.match(reply, /env\\?" (is not accepted|does not match)|Unrecognized key.*env/);
      assert.equal(tripped(), false);
    });

    test(`${maker}: stops the process when the agent is cancelled`, async (t) => {
      const tree = newTree(t);
      const controller = new AbortController();
      const run = agent(makeTool(t), { command: tree.line() }, controller.signal).catch(() => {});
      await tree.ready();
      controller.abort();
      await tree.gone();
      await run;
    });
  }
}

module.exports = { testFramework };
