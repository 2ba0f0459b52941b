const path = require('node:path');
const { ROOT } = require('../support/commands');
const { IDENTITY } = require('./agents');

const BIN = path.join(ROOT, 'js', 'cli', 'bin.js');

/** A real client of the server that Node runs from `args`. It is closed when the test ends. */
async function connect(t, args, env, options) {
  const { Client } = require('@modelcontextprotocol/client');
  const { StdioClientTransport } = require('@modelcontextprotocol/client/stdio');
  const client = new Client(IDENTITY, options);
  const server = { command: process.execPath, args, env };
  const transport = new StdioClientTransport(server);
  t.after(() => client.close());
  await client.connect(transport);
  return { client, pid: transport.pid };
}

/** `aioson-sandbox mcp`, with the `run` and `job` of support.js. */
async function serveShell(t, flags = [], env = {}) {
  const { client, pid } = await connect(t, [BIN, 'mcp', ...flags], env);
  const call = (name, input) => client.callTool({ name, arguments: input });
  const textOf = async (answer) => (await answer).content[0].text;
  return {
    client,
    pid,
    call,
    run: (command, fields) => textOf(call('shell', { command, ...fields })),
    job: (id, fields) => textOf(call('shell_job', { id, ...fields })),
    close: () => client.close(),
  };
}

module.exports = { BIN, connect, serveShell };
