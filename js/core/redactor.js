'use strict';

// Redaction as a stream.

const { callAddon, toJson } = require('./binding.js');
const { checkOptions } = require('./checks.js');
const { loadAddon } = require('./loader.js');
const { REDACT_OPTIONS } = require('./redact-options.js');

/**
 * What only the command line asks of a redactor.
 * @typedef {object} Extras
 * @property {string | undefined} [encoding]
 * @property {((decisions: import('./wire.js').Decision[]) => void) | undefined} [explain]
 * @property {Record<string, string>} [variables] Their secrets become known, and those of the usual files.
 */

/**
 * @param {unknown} options
 * @param {Extras} extras
 */
function redactingStream(options, { encoding, explain, variables }) {
  const json = toJson(checkOptions(options, REDACT_OPTIONS, 'createRedactor'));
  const redactor = callAddon(() =>
    loadAddon().redactor(json, encoding, explain !== undefined, variables && toJson(variables)),
  );

  /**
   * @param {() => Buffer} step
   * @param {import('node:stream').TransformCallback} done
   */
  function passOn(step, done) {
    let bytes;
    try {
      bytes = step();
      explain?.(JSON.parse(redactor.takeDecisions()));
    } catch (error) {
      return done(/** @type {Error} */ (error));
    }
    done(null, bytes.length > 0 ? bytes : undefined);
  }

  // Loaded here, so that a program that never streams does not pay for it.
  const { Transform } = require('node:stream');
  return new Transform({
    transform: (chunk, _encoding, done) => passOn(() => redactor.push(chunk), done),
    flush: (done) => passOn(() => redactor.finish(), done),
  });
}

/** @type {typeof import('../../index.js').createRedactor} */
function createRedactor(options) {
  return redactingStream(options, {});
}

module.exports = { createRedactor, redactingStream };
