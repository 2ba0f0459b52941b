'use strict';

// `aioson-sandbox redact`

const fs = require('node:fs');
const { pipeline } = require('node:stream/promises');
const { getSystemErrorMap } = require('node:util');
const { redactingStream } = require('../core/redactor.js');
const { hostEnvironment } = require('../core/request.js');
const { redactCredentials } = require('../core/text.js');
const { findForeignFlag, toRedactOptions } = require('./flags.js');
const { failure, print, write } = require('./reply.js');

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
 * Takes the next chunk only once stdout has taken the last.
 * @param {AsyncIterable<Buffer>} chunks
 * @param {AbortController} writing Aborted, with the error as its reason, if stdout fails.
 */
async function toStdout(chunks, writing) {
  for await (const chunk of chunks) {
    await write(process.stdout, chunk).catch((error) => writing.abort(error));
  }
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
 * @returns {Promise<import('./reply.js').Reply>}
 */
async function redact({ operands, verbatim, flags }) {
  const complaint = findForeignFlag('redact', flags);
  if (complaint) return failure(complaint);

  const options = toRedactOptions(flags);
  const files = [...operands, ...verbatim];
  // A failure to write ends the run, while a failure to read ends only that file.
  const writing = new AbortController();
  const { signal } = writing;
  let status = 0;

  for (const file of files.length > 0 ? files : [STDIN]) {
    // One for each file, which may have its own encoding or end in the middle of a secret.
    const name = file === STDIN ? 'stdin' : String(redactCredentials(file, options));
    const redactor = redactingStream(options, {
      encoding: /** @type {string | undefined} */ (flags.encoding),
      variables: hostEnvironment(),
      explain: flags.explain ? (decisions) => explain(name, decisions) : undefined,
    });
    try {
      await pipeline(open(file), redactor, (chunks) => toStdout(chunks, writing), { signal });
    } catch (error) {
      if (signal.aborted) break;
      status = await print(failure(`cannot read ${name}: ${reasonFor(error)}`));
    }
  }

  if (!signal.aborted || signal.reason.code === 'EPIPE') return { status };
  return failure(`cannot write output: ${signal.reason.message}`);
}

module.exports = { redact };
