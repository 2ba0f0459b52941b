// Finds a host's supervisors in Linux's /proc.
const fs = require('node:fs');
const { isAlive } = require('./tree');
const { until } = require('./wait');

/** The text of a file of /proc, or none if its process has gone. */
function read(file) {
  try {
    return fs.readFileSync(`/proc/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The pids of this process's supervisors, zombies included. */
function supervisors() {
  return fs
    .readdirSync('/proc/self/task')
    .flatMap((thread) => read(`self/task/${thread}/children`).split(' '))
    .filter((pid) => pid && read(`${pid}/comm`).startsWith('aioson-superv'))
    .map(Number);
}

/** Makes a call, in a host that has no other, and returns the pid of the supervisor that is parked after it. */
async function parkedAfterCall(run) {
  const used = Number((await run('echo $PPID')).stdout);
  let living;
  await until(() => {
    living = supervisors().filter(isAlive);
    return living.length === 1 && living[0] !== used;
  }, 'a supervisor is parked');
  return living[0];
}

module.exports = { parkedAfterCall, supervisors };
