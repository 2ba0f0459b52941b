'use strict';

// Cuts the MCP server's stdin into whole messages. The SDK would copy all that it holds at each
// chunk, and past its own limit it stops listening without a word.

const { Readable } = require('node:stream');

/** Room for the longest command, of 16 MiB, with JSON's escapes. */
const LONGEST_MESSAGE = 64 * 1024 * 1024;

/** @param {AsyncIterable<Buffer>} chunks */
async function* wholeLines(chunks) {
  /** @type {Buffer[]} */
  let held = [];
  let size = 0;
  for await (const chunk of chunks) {
    const lineEnd = chunk.indexOf('\n');
    size += lineEnd < 0 ? chunk.length : lineEnd;
    if (size > LONGEST_MESSAGE) {
      throw new RangeError('the client sent a message of more than 64 MiB, so the server stopped');
    }
    if (lineEnd < 0) {
      held.push(chunk);
      continue;
    }
    const rest = chunk.lastIndexOf('\n') + 1;
    yield Buffer.concat([...held, chunk.subarray(0, rest)]);
    held = [chunk.subarray(rest)];
    size = chunk.length - rest;
  }
}

/** The stream fails at a message that is too long. */
const readMessages = () => Readable.from(wholeLines(process.stdin));

module.exports = { readMessages };
