// An agent's everyday work on real programs, each step chosen from the last reply. It fetches Vite
// and pytest, which is why `npm test` leaves it out.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
// First, so that npm keeps the certificates that support/commands.js takes from the environment.
const { OUTSIDE_NPM } = require('../../scripts/npm.js');
const needs = require('../support/needs');
const { scratch } = require('../support/scratch');
const { isAlive } = require('../support/tree');
const { install, TOOLS } = require('../support/tools');
const { serveShell } = require('../tool/mcp-client');
const { heldCommand, jobIn, newShell } = require('../tool/support');

const wait = 300_000;

/** The options of a shell in a new folder, outside the `npm run` that started this suite. */
const inNewFolder = (t, env) => ({
  cwd: scratch(t),
  inheritEnv: false,
  env: { ...OUTSIDE_NPM, ...env },
});

const FETCH = `node -e 'fetch(process.argv[1]).then(async (r) => console.log(r.status, await r.text()))'`;

test('over MCP: scaffold a Vite app, serve it, break it, mend it', {
  skip: needs.posixShell,
}, async (t) => {
  const vite = install('vite', { 'create-vite': '9', vite: '8' });
  const PATH = [path.join(vite, 'node_modules', '.bin'), process.env.PATH].join(path.delimiter);
  const [cwd, TMPDIR] = [scratch(t), scratch(t)];
  const env = { ...OUTSIDE_NPM, PATH, TMPDIR, NODE_DISABLE_COMPILE_CACHE: '1' };
  const { run, job, close, pid } = await serveShell(t, [`--cwd=${cwd}`], env);

  async function startServer() {
    const serve = 'npm run dev -- --host 127.0.0.1 --port 0';
    const reply = await run(serve, { background: true, until: 'Local:', wait });
    return { id: jobIn(reply), url: /Local: +(http:\S+)/.exec(reply)[1] };
  }

  assert.match(await run('create-vite app --template vanilla && cd app'), /^Exit code 0\n.* now /);
  const first = await startServer();
  assert.match(await run(`${FETCH} ${first.url}`), /^200 <!doctype html>/m);

  await run(`cp src/main.js .. && echo 'import "./nope.js"' >> src/main.js`);
  assert.match(await run(`${FETCH} ${first.url}src/main.js`), /^500 /m);
  const error = await job(first.id, { until: 'Failed to resolve' });
  assert.match(error, /Failed to resolve import "\.\/nope\.js" from "src\/main\.js"/);
  assert.doesNotMatch(error, /Local:/);

  await run('cp ../main.js src/');
  assert.match(await job(first.id, { stop: true }), /^Job \d+ ended\. Stopped\./);
  const second = await startServer();
  assert.match(await run(`${FETCH} ${second.url}src/main.js`), /^200 import/m);

  assert.match(await run('seq 50000'), /Grep the full log/);
  await close();
  await assert.rejects(fetch(second.url));
  assert.deepEqual([isAlive(pid), fs.readdirSync(TMPDIR)], [false, []]);
});

const CART = `def total(prices):
    discount = len(prices) * 3
    assert discount < 5
    return sum(prices) - discount

def test_total():
    assert total([10, 20]) == 27
`;

test('make a venv, run a failing pytest, and find the value in pdb', {
  skip: needs.linux || needs.program('python3'),
}, async (t) => {
  const options = inNewFolder(t, { PIP_CACHE_DIR: path.join(TOOLS, 'pip-cache') });
  const { run, job } = newShell(t, options);
  assert.match(
    await run('python3 -m venv .venv && source .venv/bin/activate', { wait }),
    /^Exit code 0/,
  );
  assert.match(await run('pip install -q pytest', { wait }), /^Exit code 0/);
  assert.ok((await run('command -v pytest')).endsWith(`${options.cwd}/.venv/bin/pytest`));

  await run(`cat > test_cart.py <<'END'\n${CART}END`);
  assert.match(
    await run('pytest -q', { wait }),
    /^Exit code 1\n.*FAILED test_cart\.py::test_total/s,
  );

  const prompt = await run('pytest -q --pdb', { tty: true, wait });
  assert.match(prompt, /^Running as job \d+, waiting for input\n.*\(Pdb\) $/s);
  const id = jobIn(prompt);
  assert.match(await job(id, { input: 'p discount\n', wait }), /\n6\n\(Pdb\) $/);
  assert.match(await job(id, { input: 'continue\n', wait }), /^Job \d+ ended\. Exit code 1\n/);
});

test('answer npm init, and get the exit code of a long build', { skip: needs.linux }, async (t) => {
  const options = inNewFolder(t);
  const { run, job } = newShell(t, options);
  const answers = { 'package name': 'demo', version: '2.0.0', 'Is this OK?': 'yes' };
  let reply = await run('npm init', { tty: true, wait });
  const id = jobIn(reply);
  while (reply.startsWith(`Running as job ${id}, waiting for input`)) {
    const question = reply.split('\n').at(-1);
    const [, answer = ''] =
      Object.entries(answers).find(([start]) => question.startsWith(start)) ?? [];
    reply = await job(id, { input: `${answer}\n`, wait });
  }
  assert.match(reply, /^Job \d+ ended\. Exit code 0/);
  const manifest = JSON.parse(fs.readFileSync(path.join(options.cwd, 'package.json'), 'utf8'));
  assert.deepEqual([manifest.name, manifest.version], ['demo', '2.0.0']);

  const build = heldCommand(t);
  await run(`npm pkg set scripts.build="${build.line} && exit 3"`);
  const buildId = jobIn(await run('npm run build', { wait: 100 }));
  build.release();
  assert.match(await job(buildId, { wait }), /^Job \d+ ended\. Exit code 3\n.*done/s);
});
