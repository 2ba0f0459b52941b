#!/usr/bin/env node
'use strict';

const { version } = require('../../package.json');
const { STATUS } = require('../tool/outcome.js');
const { parseArguments } = require('./arguments.js');
const { exec } = require('./exec.js');
const { checkFlagsOf, inTermsOfFlags } = require('./flags.js');
const { HELP } = require('./help.js');
const { redact } = require('./redact.js');
const { failure, print } = require('./print.js');

/** The other names of `exec`. With no subcommand it is meant too. */
const EXEC_ALIASES = [undefined, 'sandbox:exec', 'sandbox-exec'];

const SUBCOMMANDS = new Map([
  ['exec', exec],
  ['redact', redact],
  // Loaded on demand, so that the others start no slower.
  ['mcp', (args) => require('./mcp.js').mcp(args)],
]);

/** The stand-in for bash does these, and reads their arguments itself. */
const NATIVE = ['install', 'uninstall', 'doctor', 'shell'];

/**
 * @param {string} subcommand
 * @param {import('./arguments.js').Arguments} args
 * @returns {Promise<import('./print.js').Printout>}
 */
async function dispatch(subcommand, args) {
  const { flags, operands, mistake } = args;
  if (flags.help || subcommand === 'help') return { status: 0, stdout: HELP };
  if (mistake) throw new Error(mistake);
  if (flags.version) {
    // `exec node --version` asks for Node's version, not ours.
    if (operands.length > 0 && subcommand !== 'redact')
      throw new Error("put the command's own flags inside its quotes");
    return { status: 0, stdout: `${version}\n` };
  }

  const run = SUBCOMMANDS.get(subcommand);
  if (!run) {
    const [firstWord] = subcommand.split(/\s/);
    throw new Error(
      `unknown subcommand ${firstWord}; try aioson-sandbox exec "<command>", mcp or redact`,
    );
  }
  checkFlagsOf(subcommand, flags);
  return run(args);
}

async function main() {
  const words = process.argv.slice(2);
  const args = parseArguments(words);
  const subcommand = EXEC_ALIASES.includes(args.subcommand) ? 'exec' : String(args.subcommand);
  // The status of exec is usually its command's, so its own errors have one that commands avoid.
  const status = subcommand === 'exec' ? STATUS.notRun : 1;
  // What redact prints to stdout is taken for the file's text.
  const isJson = args.flags.json === true && subcommand !== 'redact';
  const running = NATIVE.includes(words[0])
    ? require('./clients.js').clients(words)
    : dispatch(subcommand, args);
  const printout = await running.catch((error) =>
    failure(inTermsOfFlags(error.message), { status, isJson }),
  );
  // Not `process.exit`, which would drop output that a pipe has yet to take.
  process.exitCode = await print(printout, status);
}

main();
