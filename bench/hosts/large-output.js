// Runs one command. Prints its output's speed in MB/s, and the peak growth of resident memory in MB.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { RUNNERS } = require('../runners.js');

/** The kernel's own record, since sampling would grow the heap. Linux's maxRSS counts the parent's. */
function peakResidentBytes() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS * 1024;
  return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))?.[1]) * 1024;
}

async function main() {
  const [runner, command, bytes] = process.argv.slice(2);
  const run = await RUNNERS[runner]();
  await run('echo hi');

  const before = process.memoryUsage.rss();
  const started = performance.now();
  const result = await run(command);
  const speed = Number(bytes) / 1e3 / (performance.now() - started);
  const growth = (peakResidentBytes() - before) / 1e6;
  assert.equal(result.bytes(), Number(bytes));
  console.log(JSON.stringify({ speed, growth }));
}

main();
