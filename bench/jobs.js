// What a session adds to a call, and how soon a job's output reaches its reader.

const assert = require('node:assert/strict');
const { exec, spawn } = require('node:child_process');
const { once } = require('node:events');
const { promisify } = require('node:util');
const { createSession, sandboxSpawn } = require('../index.js');
const { createAgentShell } = require('../tool.js');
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

/** What 100 KB of sourced functions cost a later call in the agent's shell. */
async function functions() {
  const define = `for i in $(seq 1000); do eval "f$i() { echo '${'x'.repeat(80)}'; }"; done`;
  const [plain, laden] = [createAgentShell(), createAgentShell({ init: define })];
  /**
   * @param {import('../tool.js').AgentShell} shell
   * @param {string} command
   */
  const call = (shell, command) => () =>
    milliseconds(async () => assert.match(await shell.tools.shell.execute({ command }), /\nhi$/));
  await call(laden, 'f1000 >/dev/null && echo hi')();
  const rows = [];
  // A line with an expansion could name any function, so its shell is sent them all.
  for (const command of ['echo hi', 'echo "$(echo hi)"']) {
    const medians = await interleave(100, {
      plain: call(plain, command),
      laden: call(laden, command),
    });
    const over = `none, or ${(medians.laden / medians.plain).toFixed(2)} times as long`;
    const measure = `\`${command}\` in the agent's shell, with 100 KB of functions`;
    const by = medians.laden - medians.plain;
    rows.push(...addedCost(measure, { sandboxExec: medians.laden }, { over, by }));
  }
  await Promise.all([plain.close(), laden.close()]);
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

module.exports = { functions, read, session };
