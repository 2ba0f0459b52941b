const { confine } = require('./confine.js');
const { functions, read, session } = require('./jobs.js');
const { busy, largeHost, latency, paused, stall, startup } = require('./latency.js');
const { memory } = require('./memory.js');
const { replies } = require('./replies.js');
const { standIn } = require('./stand-in.js');
const { pipe, redact } = require('./throughput.js');

/** @type {Record<string, (scratch: string) => Promise<import('./table.js').Row[]>>} */
const BENCHMARKS = {
  latency,
  paused,
  'large-host': largeHost,
  busy,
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
