#!/usr/bin/env node
'use strict';

const { version } = require('../../package.json');
const { STATUS } = require('../tool/outcome.js');
const { parseArguments } = require('./arguments.js');
const { exec } = require('./exec.js');
const { inTermsOfFlags } = require('./flags.js');
const { HELP } = require('./help.js');
const { redact } = require('./redact.js');
const { failure, print } = require('./reply.js');

/** The subcommands, under every name that they go by. */
const SUBCOMMANDS = new Map([
  ['exec', exec],
  ['sandbox:exec', exec],
  ['sandbox-exec', exec],
  ['redact', redact],
  // Loaded on demand, so that the others start no slower.
  ['mcp', (args) => require('./mcp.js').mcp(args)],
]);

/** The stand-in for bash does these, and reads their arguments itself. */
const NATIVE = ['install', 'uninstall', 'doctor', 'shell'];

/**
 * @param {import('./arguments.js').Arguments} args
 * @returns {Promise<import('./reply.js').Reply>}
 */
async function dispatch(args) {
  const { flags, subcommand, operands, mistake } = args;
  if (flags.help || subcommand === 'help') return { status: 0, stdout: HELP };
  if (mistake) throw new Error(mistake);
  if (flags.version) {
    // `exec node --version` asks for Node's version, not ours.
    if (operands.length > 0 && subcommand !== 'redact')
      throw new Error("put the command's own flags inside its quotes");
    return { status: 0, stdout: `${version}\n` };
  }

  const run = SUBCOMMANDS.get(subcommand ?? 'exec');
  if (!run) {
    const [firstWord] = String(subcommand).split(/\s/);
    throw new Error(
      `unknown subcommand ${firstWord}; try aioson-sandbox exec "<command>", mcp or redact`,
    );
  }
  return run(args);
}

async function main() {
  const words = process.argv.slice(2);
  const args = parseArguments(words);
  // The status of exec is usually its command's, so its own errors have one that commands avoid.
  const status = SUBCOMMANDS.get(args.subcommand ?? 'exec') === exec ? STATUS.notRun : 1;
  const replying = NATIVE.includes(words[0])
    ? require('./clients.js').clients(words)
    : dispatch(args);
  const reply = await replying.catch((error) =>
    failure(inTermsOfFlags(error.message), { status, asJson: args.flags.json }),
  );
  // Not `process.exit`, which would drop output that a pipe has yet to take.
  process.exitCode = await print(reply, status);
}

main();
