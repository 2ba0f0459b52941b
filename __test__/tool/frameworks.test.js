const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { toOpenAIAgentsTool } = require('aioson-sandbox/tool');
const { quote } = require('../support/commands');
const needs = require('../support/needs');
const { MASKED_TOKEN, TOKEN, TOKEN_BODY, unnamed } = require('../support/samples');
const { scratch, tripwire } = require('../support/scratch');
const { isAlive } = require('../support/tree');
const { AGENTS, vercelScript } = require('./agents');
const { testFramework } = require('./framework');
const { logIn, newShell, newTool, running, withFrameworks } = require('./support');

for (const [framework, agent] of Object.entries(AGENTS)) {
  const checksSchema = framework === 'LangChain';
  describe(framework, withFrameworks, () => testFramework(agent, { checksSchema }));
}

test("the schemas have the plain types that Gemini takes, and null only in OpenAI's strict mode", (t) => {
  for (const tool of [newTool(t), ...Object.values(newShell(t).tools)]) {
    const { properties, required } = tool.jsonSchema;
    const strict = toOpenAIAgentsTool(tool).parameters;
    assert.deepEqual(strict.required, Object.keys(properties));
    for (const [name, { type }] of Object.entries(properties)) {
      assert.equal(typeof type, 'string');
      assert.deepEqual(
        strict.properties[name].type,
        required.includes(name) ? type : [type, 'null'],
      );
    }
  }
});

test("OpenAI's runner stops for a tool's needsApproval", withFrameworks, async (t) => {
  const { Agent, run, setTracingDisabled } = require('@openai/agents');
  const { ScriptedModel, functionCall } = require('@openai/agents/testing');
  setTracingDisabled(true);
  const { file, tripped } = tripwire(t);
  for (const needsApproval of [true, (_context, { command }) => command.includes('--touch')]) {
    const tools = [toOpenAIAgentsTool({ ...newTool(t), needsApproval })];
    const call = functionCall('shell', running('say', '--touch', file), { callId: 'c' });
    const model = new ScriptedModel([[call]]);
    const { interruptions } = await run(new Agent({ name: 'a', model, tools }), 'go');
    assert.deepEqual([interruptions.length, tripped()], [1, false]);
  }
});

test("OpenAI's strict mode gets every field as required, and broken JSON a message", async (t) => {
  const shell = newTool(t);
  const { parameters, invoke } = toOpenAIAgentsTool(shell);
  assert.deepEqual(parameters.required, Object.keys(parameters.properties));
  assert.deepEqual(shell.jsonSchema.required, ['command']);
  assert.match(await invoke({}, '{"command":'), /nothing ran: the input is not valid JSON/);
});

const SUITE = `require('node:test')('totals', () => {
  for (let i = 0; i < 2000; i++) console.log(i === 900 ? 'row 900 uses ${TOKEN}' : 'row ' + i);
  throw new Error('the total is off by one');
});`;
const SERVER = `const server = require('node:http').createServer((_, reply) => reply.end('pong'));
server.listen(0, '127.0.0.1', () => require('node:fs').writeFileSync('port', '' + server.address().port));`;
const CLIENT = `fetch('http://127.0.0.1:' + process.argv[2]).then((r) => r.text()).then(console.log);`;

test('an agent debugs a suite, uses a server, and leaves nothing', {
  skip: withFrameworks.skip || needs.posixShell,
}, async (t) => {
  const cwd = scratch(t);
  const files = { 'suite.js': SUITE, 'server.js': SERVER, 'client.js': CLIENT };
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
  const shell = newTool(t, { cwd, env: { NODE_TEST_CONTEXT: undefined } });
  const node = quote(process.execPath);

  const replies = await vercelScript(shell, [
    () => ({ command: `${node} --test suite.js` }),
    ([suite]) => ({ command: `grep 'row 900 ' ${quote(logIn(suite))}` }),
    () => ({ command: `${node} server.js & until [ -s port ]; do sleep 0.05; done` }),
    () => ({ command: `${node} client.js "$(cat port)"` }),
  ]);
  const [suite, grep, server, client] = replies;
  assert.match(suite, /^Exit code 1\n.*1 secret was masked.*the total is off by one/s);
  assert.ok(unnamed(grep).includes(`row 900 uses ${MASKED_TOKEN}`));
  assert.ok(!replies.join().includes(TOKEN_BODY));
  assert.equal(client, 'Exit code 0\n[stdout]\npong');

  const pid = Number(/^Still running: pid (\d+)/m.exec(server)[1]);
  assert.equal(isAlive(pid), true);
  await shell.close();
  assert.equal(isAlive(pid), false);
  assert.equal(fs.existsSync(path.dirname(logIn(suite))), false);
});
