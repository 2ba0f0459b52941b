const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { fixture, quote } = require('../support/commands');
const { inHost, startHost } = require('../support/host');
const needs = require('../support/needs');
const { resultWith } = require('../support/results');
const { newForest } = require('../support/shapes');
const { newTree } = require('../support/tree');
const { USERS } = require('../support/users');

async function exitOnCue({ sandboxExec, cue }, { jobs, options }) {
  for (const { command } of jobs)
    sandboxExec(command, { timeout: Infinity, killGrace: 100, ...options });
  await cue();
  process.exit(0);
}

async function terminateWorkerOnCue({ sandboxExec, callInWorker, cue, say }, { jobs, options }) {
  const worker = callInWorker(
    jobs.map(({ command }) => [command, { timeout: Infinity, killGrace: 100, ...options }]),
  );
  await cue();
  await worker.terminate();
  say((await sandboxExec('exit 7')).exitCode);
  // Staying alive shows that the worker's end stopped the trees, and not the host's.
  await cue();
}

const ENDINGS = {
  'process.exit()': {
    scenario: exitOnCue,
    async end(host) {
      host.cue();
      await host.endsCleanly();
    },
  },
  'SIGKILL of the host': { scenario: exitOnCue, end: (host) => host.kill('SIGKILL') },
  'worker.terminate()': {
    scenario: terminateWorkerOnCue,
    async end(host) {
      host.cue();
      assert.equal(await host.heard(), 7, 'the host can still run commands');
    },
  },
};

for (const { name, become, skip } of USERS) {
  describe(`as ${name}, nothing survives`, { skip }, () => {
    for (const [ending, { scenario, end }] of Object.entries(ENDINGS)) {
      test(ending, async (t) => {
        const user = become(t);
        const forest = newForest(t, user);
        const host = startHost(t, scenario, { jobs: forest.jobs }, { user });
        await forest.ready();
        await end(host);
        await forest.eachShape((tree) => tree.gone());
      });
    }
  });
}

describe('whatever background says, an unsettled call is stopped by', () => {
  for (const [ending, { scenario, end }] of Object.entries(ENDINGS)) {
    for (const background of ['release', 'kill']) {
      test(`${ending} under '${background}'`, async (t) => {
        const tree = newTree(t);
        const host = startHost(t, scenario, {
          jobs: [{ command: tree.line('with-setsid-child') }],
          options: { background },
        });
        await tree.ready(2);
        await end(host);
        await tree.gone();
      });
    }
  }
});

test("neither tree nor supervisor survives SIGKILL of the host's whole group", {
  skip: needs.signals,
}, async (t) => {
  const tree = newTree(t);
  const command = `cd ${quote(tree.folder)}; : > $PPID.pid; ${tree.line('with-setsid-child')}`;
  const host = startHost(t, exitOnCue, { jobs: [{ command }] });
  await tree.ready(3);
  process.kill(-host.pid, 'SIGKILL');
  await tree.gone();
});

describe('workers', () => {
  test('can come and go, each running commands', async (t) => {
    const scenario = async ({ callInWorker, require }, command) => {
      const { once } = require('node:events');
      const run = async () => {
        const worker = callInWorker([[command]]);
        const [[result]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
        return result;
      };
      return [await run(), ...(await Promise.all([run(), run()]))];
    };
    assert.deepEqual(
      await inHost(t, scenario, fixture('say', '--out', 'hi')),
      Array(3).fill(resultWith({ stdout: 'hi' })),
    );
  });

  test("that are terminated leave the main thread's commands running", async (t) => {
    const [workerTree, mainTree] = [newTree(t), newTree(t)];
    const scenario = async ({ sandboxExec, callInWorker, cue }, [inWorker, inMain]) => {
      const worker = callInWorker([[inWorker, { timeout: Infinity }]]);
      sandboxExec(inMain, { timeout: Infinity });
      await cue();
      await worker.terminate();
    };
    const host = startHost(t, scenario, [workerTree.line(), mainTree.line()]);
    await Promise.all([workerTree.ready(), mainTree.ready()]);
    host.cue();
    await workerTree.gone();
    await mainTree.answers();
  });

  test('terminated as their calls settle do not crash the host', async (t) => {
    const scenario = async ({ sandboxExec, callInWorker, require }) => {
      for (let round = 0; round < 5; round++) {
        const worker = callInWorker(Array(10).fill(['exit 0']));
        await require('node:events').once(worker, 'message');
        await worker.terminate();
      }
      return sandboxExec('exit 0');
    };
    assert.deepEqual(await inHost(t, scenario), resultWith({}));
  });
});
