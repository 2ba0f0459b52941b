'use strict';

// `aioson-sandbox redact`

const fs = require('node:fs');
const { pipeline } = require('node:stream');
const { getSystemErrorMap } = require('node:util');
const { redactingStream } = require('../core/redactor.js');
const { hostEnvironment } = require('../core/request.js');
const { redactCredentials } = require('../core/text.js');
const { toOptions } = require('./flags.js');
const { failure, print, WriteError, write } = require('./print.js');

const STDIN = '-';

/** @param {string} file */
function open(file) {
  const input = file === STDIN ? fs.fstatSync(0) : fs.statSync(file);
  if (input.isDirectory()) throw new Error('it is a directory');
  // `redact log >> log` would never reach the end, and `redact log > log` has emptied it.
  const output = fs.fstatSync(1);
  if (input.isFile() && input.dev === output.dev && input.ino === output.ino) {
    throw new Error('it is also the output');
  }
  return file === STDIN ? process.stdin : fs.createReadStream(file);
}

/**
 * @param {string} file
 * @param {import('../core/wire.js').Decision[]} decisions
 */
function explain(file, decisions) {
  const lines = decisions.map(({ line, key, rule, masked }) => {
    const subject = key === '' ? '' : ` ${key}:`;
    return `${file}:${line}:${subject} ${masked ? 'masked' : 'spared'} by ${rule}\n`;
  });
  // Whoever has closed stderr still gets the text.
  if (lines.length > 0) write(process.stderr, lines.join('')).catch(() => {});
}

/** @param {unknown} error */
function reasonFor(error) {
  const { errno, message } = /** @type {NodeJS.ErrnoException} */ (error);
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/**
 * @param {import('./arguments.js').Arguments} args
 * @returns {Promise<import('./print.js').Printout>}
 */
async function redact({ operands, verbatim, flags }) {
  const { redact: options, encoding } = toOptions(flags);
  const files = [...operands, ...verbatim];
  let status = 0;

  for (const file of files.length > 0 ? files : [STDIN]) {
    const name = file === STDIN ? 'stdin' : String(redactCredentials(file, options));
    // One for each file, which may have its own encoding or end in the middle of a secret.
    const redactor = redactingStream(options, {
      encoding,
      variables: hostEnvironment(),
      explain: flags.explain ? (decisions) => explain(name, decisions) : undefined,
    });
    try {
      // The loop throws a reading error too, so the callback has nothing to do.
      for await (const chunk of pipeline(open(file), redactor, () => {})) {
        await write(process.stdout, chunk);
      }
    } catch (error) {
      // A failure to write ends the run, while a failure to read ends only that file.
      if (error instanceof WriteError)
        return error.isReaderGone ? { status } : failure(error.message);
      status = await print(failure(`cannot read ${name}: ${reasonFor(error)}`));
    }
  }
  return { status };
}

module.exports = { redact };
