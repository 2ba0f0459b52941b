// Run by frameworks.js, on the packages in the folder that FRAMEWORKS names.
const assert = require('node:assert/strict');
const { createRequire } = require('node:module');
const path = require('node:path');
const { describe, test } = require('node:test');
const { IDENTITY, overMcp, scriptedModel, vercelScript } = require('../tool/agents');
const { testFramework } = require('../tool/framework');
const { newShell } = require('../tool/support');

process.env.MASTRA_TELEMETRY_DISABLED = '1';
const load = createRequire(path.join(process.env.FRAMEWORKS, 'package.json'));

const { Client } = load('@modelcontextprotocol/sdk/client/index.js');
const { InMemoryTransport } = load('@modelcontextprotocol/sdk/inMemory.js');

async function vercel(tool, input, signal) {
  const [reply] = await vercelScript(tool, [() => input], signal, load);
  return reply;
}

async function mastra(tool, input, abortSignal) {
  const { Agent } = load('@mastra/core/agent');
  const { model, replies } = scriptedModel(tool.name, [() => input]);
  const tools = { [tool.name]: tool };
  const agent = new Agent({ id: 'a', name: 'a', instructions: 'Work.', model, tools });
  await agent.generate('go', { abortSignal });
  const [reply] = replies();
  return reply.message ?? reply;
}

const MCP_SERVERS = {
  'MCP SDK 1': () => new (load('@modelcontextprotocol/sdk/server/mcp.js').McpServer)(IDENTITY),
  'Claude Agent SDK': () =>
    load('@anthropic-ai/claude-agent-sdk').createSdkMcpServer(IDENTITY).instance,
};

describe('Vercel AI SDK 7', () => testFramework(vercel));
describe('Mastra', () => testFramework(mastra));

for (const [name, createServer] of Object.entries(MCP_SERVERS)) {
  const withClient = (tool, use) => {
    const client = new Client(IDENTITY);
    return overMcp({ server: createServer(), client, InMemoryTransport }, tool, () => use(client));
  };

  describe(name, () => {
    testFramework(async (tool, input, signal) => {
      const call = { name: tool.name, arguments: input };
      const answer = await withClient(tool, (client) =>
        client.callTool(call, undefined, { signal }),
      );
      return answer.content[0].text;
    });

    test('lists the same fields as the tool has', async (t) => {
      const { shell } = newShell(t).tools;
      const { tools } = await withClient(shell, (client) => client.listTools());
      const { $schema, ...schema } = tools[0].inputSchema;
      assert.deepEqual(schema, shell.jsonSchema);
    });
  });
}
