// What a session adds to a call, and how soon a job's output reaches its reader.

const assert = require('node:assert/strict');
const { exec, spawn } = require('node:child_process');
const { once } = require('node:events');
const { promisify } = require('node:util');
const { createSession, sandboxSpawn } = require('../index.js');
const { addedCost, againstExec, echoTurn } = require('./latency.js');
const { interleave, milliseconds } = require('./measure.js');

const LINE = 'a line\n';

/**
 * @param {(command: string) => Promise<{ stdout: string }>} run
 * @returns {() => Promise<number>}
 */
const turnsOf = (run) => () =>
  echoTurn(async (command) => ({ ...(await run(command)), bytes: () => 0 }));

async function session() {
  const rows = [];
  for (const shell of ['/bin/sh', 'bash']) {
    const { exec: inSession, close } = createSession({ shell });
    const medians = await interleave(32, {
      sandboxExec: turnsOf(inSession),
      exec: turnsOf((command) => promisify(exec)(command, { shell })),
    });
    await close();
    rows.push(...againstExec(`In a session, with \`${shell}\``, medians));
  }
  return rows;
}

/** Both send a line through `cat`, so the job's figure has its `write` in it too. */
async function read() {
  const job = sandboxSpawn(['cat']);
  const child = spawn('cat');
  async function throughJob() {
    const reading = job.read({ wait: 10_000, until: LINE });
    job.write(LINE);
    assert.equal((await reading).stdout, LINE);
  }
  function throughSpawn() {
    child.stdin.write(LINE);
    return once(child.stdout, 'data');
  }
  const medians = await interleave(500, {
    job: () => milliseconds(throughJob),
    spawn: () => milliseconds(throughSpawn),
  });
  child.stdin.end();
  await job.stop();
  const extra = { over: "`spawn`'s `data` event", by: medians.job - medians.spawn };
  return addedCost("A job's line reaches a pending `read`", { sandboxExec: medians.job }, extra);
}

module.exports = { read, session };
