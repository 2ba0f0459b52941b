import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createShellTool, registerMcpTool } from 'aioson-sandbox/tool';

const shell = createShellTool({ cwd: process.argv[2], maxTimeout: 50_000 });

serveStdio(() => {
  const server = new McpServer({ name: 'shell', version: '1.0.0' });
  registerMcpTool(server, shell);
  return server;
});

// A client ends its server by closing stdin, or with a signal.
const quit = () => shell.close().then(() => process.exit());
process.stdin.on('end', quit);
process.on('SIGINT', quit).on('SIGTERM', quit);
