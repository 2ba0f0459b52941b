const { confine } = require('./confine.js');
const { functions, read, session } = require('./jobs.js');
const { largeHost, latency, stall, startup } = require('./latency.js');
const { lone } = require('./lone.js');
const { memory } = require('./memory.js');
const { replies } = require('./replies.js');
const { standIn } = require('./stand-in.js');
const { pipe, redact } = require('./throughput.js');

/** @type {Record<string, (scratch: string) => Promise<import('./table.js').Row[]>>} */
const BENCHMARKS = {
  lone,
  latency,
  'large-host': largeHost,
  session,
  functions,
  stall,
  read,
  startup,
  'stand-in': standIn,
  confine,
  redact,
  pipe,
  memory,
  replies,
};

module.exports = { BENCHMARKS };
