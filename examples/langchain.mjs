import { createAgentShell } from 'aioson-sandbox/tool';
import { createAgent, tool } from 'langchain';

const shell = createAgentShell();
try {
  const tools = Object.values(shell.tools).map(({ name, description, jsonSchema, execute }) =>
    tool(execute, { name, description, schema: jsonSchema, verboseParsingErrors: true }),
  );
  const agent = createAgent({ model: 'anthropic:claude-sonnet-4-6', tools });
  const { messages } = await agent.invoke({ messages: 'Run the tests and explain any failure.' });
  console.log(messages.at(-1)?.text);
} finally {
  await shell.close();
}
