import { Agent, run } from '@openai/agents';
import { createAgentShell, toOpenAIAgentsTool } from 'aioson-sandbox/tool';

const { tools, close } = createAgentShell();
try {
  const agent = new Agent({
    name: 'Developer',
    tools: Object.values(tools).map(toOpenAIAgentsTool),
  });
  const { finalOutput } = await run(agent, 'Run the tests and explain any failure.');
  console.log(finalOutput);
} finally {
  await close();
}
