import { generateText, stepCountIs } from 'ai';
import { createShellTool } from 'aioson-sandbox/tool';

const shell = createShellTool();
try {
  const { text } = await generateText({
    model: 'anthropic/claude-sonnet-4.6',
    tools: { shell },
    stopWhen: stepCountIs(20),
    prompt: 'Run the tests and explain any failure.',
  });
  console.log(text);
} finally {
  await shell.close();
}
