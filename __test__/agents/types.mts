// Only compiled, by frameworks.js.
import { createSdkMcpServer } from '@anthropic-ai/claude-agent-sdk';
import { Agent } from '@mastra/core/agent';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { generateText } from 'ai';
import { createAgentShell, createShellTool, registerMcpTool } from 'aioson-sandbox/tool';

const model = 'anthropic/claude-sonnet-4.6';
const tools = { ...createAgentShell().tools, single: createShellTool() };

await generateText({ model, tools, prompt: 'go' });
await new Agent({ id: 'a', name: 'a', instructions: 'Work.', model, tools }).generate('go');

for (const tool of Object.values(tools)) {
  registerMcpTool(new McpServer({ name: 'a', version: '1.0.0' }), tool);
  registerMcpTool(createSdkMcpServer({ name: 'a' }).instance, tool);
}
