import Anthropic from '@anthropic-ai/sdk';
import { createAgentShell, toAnthropicTool } from 'aioson-sandbox/tool';

const { tools, close } = createAgentShell();
try {
  const { content } = await new Anthropic().beta.messages.toolRunner({
    model: 'claude-sonnet-4-6',
    max_tokens: 4096,
    tools: Object.values(tools).map(toAnthropicTool),
    messages: [{ role: 'user', content: 'Run the tests and explain any failure.' }],
  });
  console.log(content);
} finally {
  await close();
}
