'use strict';

// Redaction as a stream.

const { withProperClass } = require('./addon-errors.js');
const { toJson } = require('./json.js');
const { loadAddon } = require('./loader.js');
const { checkRedactOptions } = require('./redact-options.js');

/** @param {Partial<import('./wire.js').RedactOptions>} options */
function startRedactor(options) {
  try {
    return loadAddon().redactor(toJson(options));
  } catch (error) {
    throw withProperClass(error);
  }
}

/**
 * @param {() => Buffer} step
 * @param {import('node:stream').TransformCallback} done
 */
function passOn(step, done) {
  let bytes;
  try {
    bytes = step();
  } catch (error) {
    return done(/** @type {Error} */ (error));
  }
  done(null, bytes.length > 0 ? bytes : undefined);
}

/** @type {typeof import('../../index.js').createRedactor} */
function createRedactor(options) {
  const redactor = startRedactor(checkRedactOptions(options, 'createRedactor'));
  // Loaded here, so that a program that never streams does not pay for it.
  const { Transform } = require('node:stream');
  return new Transform({
    transform: (chunk, _encoding, done) => passOn(() => redactor.push(chunk), done),
    flush: (done) => passOn(() => redactor.finish(), done),
  });
}

module.exports = { createRedactor };
