// What an agent sees: calls that are over a second apart, through each way in.

const assert = require('node:assert/strict');
const { exec } = require('node:child_process');
const { setTimeout: pause } = require('node:timers/promises');
const { promisify } = require('node:util');
const { sandboxExec } = require('../index.js');
const { createAgentShell } = require('../tool.js');
const { againstExec, withEveryCoreBusy } = require('./latency.js');
const { interleave, milliseconds, runFile } = require('./measure.js');

const ROUNDS = 15;
/** With two contenders taking turns, the calls of each are over a second apart. */
const PAUSE_MS = 550;

const run = promisify(exec);

/**
 * @param {string} measure
 * @param {() => Promise<string>} ours
 * @param {() => Promise<string>} peer Both give the output of `echo hi`.
 */
async function compare(measure, ours, peer) {
  /** @param {() => Promise<string>} call */
  const afterPause = (call) => async () => {
    await pause(PAUSE_MS);
    return milliseconds(async () => assert.match(await call(), /^hi$/m));
  };
  await Promise.all([ours(), peer()]);
  const medians = await interleave(ROUNDS, {
    sandboxExec: afterPause(ours),
    exec: afterPause(peer),
  });
  return againstExec(measure, medians);
}

/** @param {Promise<{ stdout: string }>} result */
const stdoutOf = async (result) => (await result).stdout;

async function lone() {
  const plain = /** @type {const} */ ([
    () => stdoutOf(sandboxExec('echo hi')),
    () => stdoutOf(run('echo hi')),
  ]);
  const { tools, close } = createAgentShell();
  /** @param {string[]} args */
  const node = (...args) => stdoutOf(runFile(process.execPath, args));
  const script = "process.stdout.write(require('node:child_process').execSync('echo hi'))";
  const rows = [
    await compare('A lone `echo hi`', ...plain),
    await withEveryCoreBusy(() => compare('The same, with every core busy', ...plain)),
    await compare(
      "The same in the agent's shell, beside `exec` with bash",
      () => tools.shell.execute({ command: 'echo hi' }),
      () => stdoutOf(run('echo hi', { shell: 'bash' })),
    ),
    await compare(
      '`aioson-sandbox exec`, beside a script with `execSync`',
      () => node(require.resolve('../js/cli/bin.js'), 'exec', 'echo hi'),
      () => node('-e', script),
    ),
  ];
  await close();
  return rows.flat();
}

module.exports = { lone };
