import Anthropic from '@anthropic-ai/sdk';
import { createShellTool, toAnthropicTool } from 'aioson-sandbox/tool';

const shell = createShellTool();
try {
  const { content } = await new Anthropic().beta.messages.toolRunner({
    model: 'claude-sonnet-4-6',
    max_tokens: 4096,
    tools: [toAnthropicTool(shell)],
    messages: [{ role: 'user', content: 'Run the tests and explain any failure.' }],
  });
  console.log(content);
} finally {
  await shell.close();
}
