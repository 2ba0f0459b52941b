import { Agent, run } from '@openai/agents';
import { createShellTool, toOpenAIAgentsTool } from 'aioson-sandbox/tool';

const shell = createShellTool();
try {
  const agent = new Agent({ name: 'Developer', tools: [toOpenAIAgentsTool(shell)] });
  const { finalOutput } = await run(agent, 'Run the tests and explain any failure.');
  console.log(finalOutput);
} finally {
  await shell.close();
}
