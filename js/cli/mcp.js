'use strict';

// `aioson-sandbox mcp`

const fs = require('node:fs');
const { name, version } = require('../../package.json');
const { confinementSupport } = require('../core/confinement.js');
const { loadHost } = require('../core/host.js');
const { createAgentShell } = require('../tool/adapters/agent-shell.js');
const { registerMcpTool } = require('../tool/adapters/mcp.js');
const { findForeignFlag, toOptions } = require('./flags.js');
const { loadSdk } = require('./mcp-sdk.js');
const { readMessages } = require('./mcp-stdin.js');

const INTERRUPTS = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']);

/**
 * What would make every command fail is told to the person who set the server up, not to the model.
 * @param {import('../../index.js').Options} options
 */
function assertCanRun({ cwd, confine }) {
  loadHost();
  if (cwd !== undefined && !fs.statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`--cwd is not a directory: ${cwd}`);
  }
  const support = confine ? confinementSupport() : undefined;
  if (support?.available === false) throw new Error(`cannot confine: ${support.reason}`);
}

/** The listeners stay, so that a second signal cannot cut the cleaning up short. */
const nextInterrupt = () =>
  new Promise((resolve) => {
    for (const signal of INTERRUPTS) process.on(signal, resolve);
  });

/**
 * Resolves when the client closes stdin or dies, and rejects if it sends too much at once.
 * @param {import('node:stream').Readable} messages
 */
const clientGone = (messages) =>
  new Promise((resolve, reject) => {
    messages.on('end', resolve);
    messages.on('error', (error) => (error instanceof RangeError ? reject(error) : resolve(error)));
    process.stdout.on('error', resolve);
  });

/**
 * @param {import('./arguments.js').Arguments} args
 * @returns {Promise<import('./reply.js').Reply>}
 */
async function mcp({ operands, verbatim, flags }) {
  const complaint = findForeignFlag('mcp', flags);
  if (complaint) throw new Error(complaint);
  if (operands.length + verbatim.length > 0) {
    throw new Error('mcp takes only flags: give the directory with --cwd');
  }
  const options = toOptions(flags);
  const { McpServer, serveStdio, StdioServerTransport } = loadSdk();
  assertCanRun(options);

  const { tools, close } = createAgentShell(options);
  const messages = readMessages();
  const transport = new StdioServerTransport(messages, process.stdout, { maxBufferSize: Infinity });
  function createServer() {
    const server = new McpServer({ name, version });
    for (const tool of Object.values(tools)) registerMcpTool(server, tool);
    return server;
  }
  const connection = serveStdio(createServer, { transport });

  const interrupted = nextInterrupt();
  try {
    await Promise.race([clientGone(messages), interrupted]);
  } finally {
    await Promise.all([close(), connection.close()]);
    process.stdin.destroy();
    // Replies that the client has not read keep Node alive. After a signal, nobody will read them.
    interrupted.then(() => setImmediate(() => process.exit()));
  }
  return { status: 0 };
}

module.exports = { mcp };
