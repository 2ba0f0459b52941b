const { confine } = require('./confine.js');
const { busy, largeHost, latency, stall, startup } = require('./latency.js');
const { memory } = require('./memory.js');
const { pipe, redact } = require('./throughput.js');

/** @type {Record<string, (scratch: string) => Promise<import('./table.js').Row[]>>} */
const BENCHMARKS = {
  latency,
  'large-host': largeHost,
  busy,
  stall,
  startup,
  confine,
  redact,
  pipe,
  memory,
};

module.exports = { BENCHMARKS };
