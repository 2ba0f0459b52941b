'use strict';

// `sandboxSpawn`, and the `Job` that it returns.

const check = require('./checks.js');
const { EngineJob } = require('./engine.js');
const { stayAliveFor } = require('./host.js');
const { checkCall, checkInput, JOB_OPTIONS, NO_TIMEOUT } = require('./options.js');
const { takeReading, waitForNews } = require('./reading.js');
const { toResult } = require('./result.js');
const { unawaitedAfter } = require('./abort.js');
const { assertPatternsCompile } = require('./text.js');

/** @typedef {import('../../index.js').Job} Job */

/** @type {Record<keyof import('../../index.js').ReadOptions, check.Check>} */
const READ_OPTIONS = {
  wait: check.milliseconds,
  until(value, name) {
    if (value === '') throw new TypeError(`${name} must not be empty`);
    if (typeof value === 'string' || check.isRegExp(value)) return value;
    throw check.wrongType(name, 'a string or a RegExp', value);
  },
};

/**
 * @param {InstanceType<typeof EngineJob>} job
 * @param {Uint8Array} bytes
 */
async function writeTo(job, bytes) {
  const answer = await job.ask((handle, id) => handle.write(id, bytes));
  const failure = answer ? answer.value : 'it has ended';
  if (failure !== null) throw new Error(`cannot write to the job: ${failure}`);
}

/**
 * @param {import('./options.js').Call} call
 * @param {(call: import('./options.js').Call, mode: Partial<import('./wire.js').Mode>) => InstanceType<typeof EngineJob>} start
 * @returns {Job} Its functions work without their object.
 */
function spawnJob(call, start) {
  const stdin = call.input === undefined ? 'open' : 'closed';
  const stopping = new AbortController();
  const onOutput = unawaitedAfter(stopping.signal, call.onOutput);
  const job = start(
    { ...call, onOutput, timeout: call.timeout ?? NO_TIMEOUT },
    { until: 'treeEmpty', output: 'readable', stdin },
  );
  const hasTerminal = call.tty !== undefined;
  const wait = async () => toResult(await stayAliveFor(job.report()));
  return {
    get running() {
      return job.running;
    },
    async read(options) {
      const { wait = 0, until } = /** @type {import('../../index.js').ReadOptions} */ (
        check.checkOptions(options, READ_OPTIONS, 'read')
      );
      const { notices: _, ...reading } = await stayAliveFor(
        waitForNews(job, { wait, until, hasTerminal }).then(() => takeReading(job)),
      );
      return reading;
    },
    write: async (data) => stayAliveFor(writeTo(job, checkInput(data, 'data'))),
    closeInput: () => job.closeInput(),
    wait,
    stop() {
      stopping.abort();
      job.stop();
      return wait();
    },
  };
}

/** @type {typeof import('../../index.js').sandboxSpawn} */
function sandboxSpawn(command, options) {
  const call = checkCall(command, options, 'sandboxSpawn', JOB_OPTIONS);
  assertPatternsCompile(call.redact);
  return spawnJob(call, (call, mode) => new EngineJob(call, mode));
}

module.exports = { sandboxSpawn, spawnJob, writeTo };
