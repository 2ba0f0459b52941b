'use strict';

// `aioson-sandbox mcp`

const { randomInt } = require('node:crypto');
const fs = require('node:fs');
const { name, version } = require('../../package.json');
const { confinementSupport } = require('../core/support.js');
const { loadHost } = require('../core/host.js');
const { createSession } = require('../core/session.js');
const { openAgentShell } = require('../tool/adapters/agent-shell.js');
const { registerMcpTool } = require('../tool/adapters/mcp.js');
const { toOptions } = require('./flags.js');
const { onInterrupt } = require('./interrupts.js');
const { takeLoginVariables } = require('./login.js');
const { loadSdk } = require('./mcp-sdk.js');
const { readMessages } = require('./mcp-stdin.js');
const { failure, print } = require('./print.js');

/** A client that restarts the server keeps its conversation, so an old job's id must name no new job. */
const FIRST_IDS = { lowest: 10_000, highest: 900_000 };

const INSTRUCTIONS =
  'Use the shell tool for every shell command: builds, tests, git and servers. It keeps the directory and variables between calls, masks secrets, and summarizes long output. shell_job follows a command that is still running.';

/**
 * What would make every command fail is told to the person who set the server up, not to the model.
 * @param {import('../../index.js').Options} options
 */
async function assertCanRun({ cwd, confine }) {
  loadHost();
  if (cwd !== undefined && !fs.statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`--cwd is not a directory: ${cwd}`);
  }
  if (!confine) return;
  const { available, reason } = confinementSupport();
  if (!available) throw new Error(`cannot confine: ${reason}`);
  // This fails for a path that is missing, or a port that is taken.
  const trial = createSession({ cwd, confine });
  await trial.allow({}).finally(trial.close);
}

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
 * @returns {Promise<import('./print.js').Printout>}
 */
async function mcp({ operands, verbatim, flags }) {
  if (operands.length + verbatim.length > 0) {
    throw new Error('mcp takes only flags: give the directory with --cwd');
  }
  const { McpServer, serveStdio, StdioServerTransport } = loadSdk();
  const loginNote = flags['no-login'] ? undefined : await takeLoginVariables();
  if (loginNote) await print(failure(loginNote));
  const options = toOptions(flags);
  await assertCanRun(options);

  const { tools, close } = openAgentShell(options, randomInt(FIRST_IDS.lowest, FIRST_IDS.highest));
  const instructions = loginNote ? `${INSTRUCTIONS}\n${loginNote}` : INSTRUCTIONS;
  const messages = readMessages();
  // The SDK adds a listener for each reply that waits to be read.
  process.stdout.setMaxListeners(0);
  const transport = new StdioServerTransport(messages, process.stdout, { maxBufferSize: Infinity });
  function createServer() {
    const server = new McpServer({ name, version }, { instructions });
    for (const tool of Object.values(tools)) registerMcpTool(server, tool);
    return server;
  }
  const connection = serveStdio(createServer, { transport });

  // The listener stays, so that a second signal cannot cut the cleaning up short.
  const interrupted = new Promise(onInterrupt);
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
