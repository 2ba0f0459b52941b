import { createShellTool } from 'aioson-sandbox/tool';
import { createAgent, tool } from 'langchain';

const { name, description, jsonSchema: schema, execute, close } = createShellTool();
try {
  const shell = tool(execute, { name, description, schema, verboseParsingErrors: true });
  const agent = createAgent({ model: 'anthropic:claude-sonnet-4-6', tools: [shell] });
  const { messages } = await agent.invoke({ messages: 'Run the tests and explain any failure.' });
  console.log(messages.at(-1)?.text);
} finally {
  await close();
}
