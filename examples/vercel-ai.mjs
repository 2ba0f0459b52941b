import { generateText, stepCountIs } from 'ai';
import { createAgentShell } from 'aioson-sandbox/tool';

const { tools, close } = createAgentShell();
try {
  const { text } = await generateText({
    model: 'anthropic/claude-sonnet-4.6',
    tools,
    stopWhen: stepCountIs(20),
    prompt: 'Start the dev server, and check that the home page loads.',
  });
  console.log(text);
} finally {
  await close();
}
