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

const INTERRUPTS = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']);
/** Room for the longest command, of 16 MiB, with JSON's escapes. */
const LONGEST_MESSAGE = 64 * 1024 * 1024;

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

/**
 * A client ends its server by closing stdin or with a signal, or it dies. The listeners stay, so that
 * a second signal cannot cut the cleaning up short.
 * @returns {Promise<unknown>}
 */
function clientGone() {
  return new Promise((resolve) => {
    process.stdin.on('end', resolve).on('close', resolve).on('error', resolve);
    process.stdout.on('error', resolve);
    for (const signal of INTERRUPTS) process.on(signal, resolve);
  });
}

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
  const transport = new StdioServerTransport(process.stdin, process.stdout, {
    maxBufferSize: LONGEST_MESSAGE,
  });
  function createServer() {
    const server = new McpServer({ name, version });
    for (const tool of Object.values(tools)) registerMcpTool(server, tool);
    return server;
  }
  const connection = serveStdio(createServer, { transport });

  await clientGone();
  await Promise.all([close(), connection.close()]);
  return { status: 0 };
}

module.exports = { mcp };
