import Anthropic from '@anthropic-ai/sdk';
import { Agent, run, shellTool } from '@openai/agents';
import { createAgentShell, toAnthropicBash, toOpenAIShell } from 'aioson-sandbox/tool';

const prompt = 'Run the tests and explain any failure.';
const shell = createAgentShell({ maxTimeout: 120_000 });
try {
  await new Anthropic().beta.messages.toolRunner({
    model: 'claude-sonnet-4-6',
    max_tokens: 4096,
    tools: [toAnthropicBash(shell)],
    messages: [{ role: 'user', content: prompt }],
  });

  const tools = [shellTool({ shell: toOpenAIShell(shell) })];
  await run(new Agent({ name: 'Developer', tools }), prompt);
} finally {
  await shell.close();
}
