const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { fixture, shellLine } = require('../support/commands');
const { inHost } = require('../support/host');
const { startSession } = require('../support/jobs');
const { scratch } = require('../support/scratch');

test('the logs of a tool in a worker go when the worker is terminated', async (t) => {
  const scenario = async ({ require }, { folder, command }) => {
    const { once } = require('node:events');
    const { readdirSync } = require('node:fs');
    const { Worker } = require('node:worker_threads');
    const script = `
      const { parentPort, workerData } = require('node:worker_threads');
      globalThis.tool = require(workerData.entry).createShellTool({ maxOutput: 500 });
      tool.execute({ command: workerData.command }).then((reply) => parentPort.postMessage(reply));
      setInterval(() => {}, 1000);`;
    Object.assign(process.env, { TMPDIR: folder, TEMP: folder });
    const workerData = { entry: require.resolve('../../tool.js'), command };
    const worker = new Worker(script, { eval: true, workerData });
    await once(worker, 'message');
    const before = readdirSync(folder).length;
    await worker.terminate();
    return [before, readdirSync(folder)];
  };
  const argument = { folder: scratch(t), command: shellLine(fixture('seq', 5000)) };
  assert.deepEqual(await inHost(t, scenario, argument), [1, []]);
});

test("a session leaves the logs in its caller's logDir", async (t) => {
  const { session } = startSession(t, { logDir: scratch(t) });
  const { truncated } = await session.exec(fixture('seq', 5000));
  await session.close();
  assert.ok(fs.existsSync(truncated.stdout.logFile));
});
