// For each framework, an agent whose mock model sends `input` to the tool once. Each resolves with
// what the model was told in reply.
const { registerMcpTool, toAnthropicTool, toOpenAIAgentsTool } = require('aioson-sandbox/tool');

const IDENTITY = { name: 'test', version: '1.0.0' };

for (const name of Object.keys(process.env)) {
  if (/^(LANGSMITH|LANGCHAIN|ANTHROPIC|OPENAI)_/.test(name)) delete process.env[name];
}

/** A model of the Vercel AI SDK's. Each step makes the next input from the replies so far. */
function scriptedModel(toolName, steps) {
  const { MockLanguageModelV3 } = require('ai/test');
  let replies;
  const model = new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      replies = prompt.filter(({ role }) => role === 'tool').map((m) => m.content[0].output.value);
      const input = JSON.stringify(await steps[replies.length]?.(replies));
      const call = { type: 'tool-call', toolCallId: `c${replies.length}`, toolName, input };
      return {
        content: [input ? call : { type: 'text', text: 'done' }],
        finishReason: { unified: input ? 'tool-calls' : 'stop' },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
  return { model, replies: () => replies };
}

/** Resolves with all the replies. `load` finds the SDK. */
async function vercelScript(tool, steps, abortSignal, load = require) {
  const { generateText, stepCountIs } = load('ai');
  const { model, replies } = scriptedModel(tool.name, steps);
  const stopWhen = stepCountIs(steps.length + 1);
  await generateText({ model, tools: { [tool.name]: tool }, prompt: 'go', stopWhen, abortSignal });
  return replies();
}

async function openai(shell, input, signal) {
  const { Agent, run, setTracingDisabled } = require('@openai/agents');
  const { ScriptedModel, assistantMessage, functionCall } = require('@openai/agents/testing');
  setTracingDisabled(true);
  const call = functionCall(shell.name, input, { callId: 'c' });
  const model = new ScriptedModel([[call], [assistantMessage('done')]]);
  await run(new Agent({ name: 'a', model, tools: [toOpenAIAgentsTool(shell)] }), 'go', { signal });
  return model.lastCall.request.input.at(-1).output.text;
}

async function langchain({ name, description, jsonSchema: schema, execute }, args, signal) {
  const { AIMessage, createAgent, tool } = require('langchain');
  const { fakeModel } = require('@langchain/core/testing');
  const model = fakeModel().respondWithTools([{ name, args }]).respond(new AIMessage('done'));
  const tools = [tool(execute, { name, description, schema, verboseParsingErrors: true })];
  await createAgent({ model, tools }).invoke({ messages: 'go' }, { signal });
  return model.calls.at(-1).messages.at(-1).text;
}

/** `tool` is in the runner's own shape. */
async function anthropicRunner(tool, input, signal) {
  const { Anthropic } = require('@anthropic-ai/sdk');
  let reply;
  async function fetch(_url, { body }) {
    reply = JSON.parse(body).messages.at(-1).content[0].content;
    const call = { type: 'tool_use', id: 'c', name: tool.name, input };
    return Response.json({
      role: 'assistant',
      content: [reply ? { type: 'text', text: 'done' } : call],
      stop_reason: reply ? 'end_turn' : 'tool_use',
      usage: {},
    });
  }
  const messages = [{ role: 'user', content: 'go' }];
  const tools = [tool];
  const request = { model: 'mock', max_tokens: 9, max_iterations: 2, messages, tools };
  await new Anthropic({ apiKey: 'none', fetch }).beta.messages.toolRunner(request, { signal });
  return reply;
}

/** Serves `tool` to `client` until `call` has settled. */
async function overMcp({ server, client, InMemoryTransport }, tool, call) {
  registerMcpTool(server, tool);
  const [serverEnd, clientEnd] = InMemoryTransport.createLinkedPair();
  await server.connect(serverEnd);
  await client.connect(clientEnd);
  try {
    return await call();
  } finally {
    await client.close();
  }
}

async function mcp(tool, input, signal) {
  const { InMemoryTransport, McpServer } = require('@modelcontextprotocol/server');
  const { Client } = require('@modelcontextprotocol/client');
  const [server, client] = [new McpServer(IDENTITY), new Client(IDENTITY)];
  const call = () => client.callTool({ name: tool.name, arguments: input }, { signal });
  const { content } = await overMcp({ server, client, InMemoryTransport }, tool, call);
  return content[0].text;
}

const AGENTS = {
  'Vercel AI SDK': async (shell, input, signal) =>
    (await vercelScript(shell, [() => input], signal))[0],
  'OpenAI Agents': openai,
  LangChain: langchain,
  "Anthropic's tool runner": (shell, input, signal) =>
    anthropicRunner(toAnthropicTool(shell), input, signal),
  'MCP SDK 2': mcp,
};

module.exports = { AGENTS, anthropicRunner, IDENTITY, overMcp, scriptedModel, vercelScript };
