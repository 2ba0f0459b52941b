// Prints the milliseconds that loading a runner and running its first command take.

const { RUNNERS } = require('../runners.js');

async function main() {
  const started = process.hrtime.bigint();
  const run = await RUNNERS[process.argv[2]]();
  const { stdout } = await run('echo hi');
  const elapsed = Number(process.hrtime.bigint() - started) / 1e6;
  if (stdout !== 'hi\n') throw new Error('echo did not print its argument');
  console.log(elapsed);
}

main();
