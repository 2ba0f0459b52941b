// What models send because other shell tools have taught them to.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { describe, test } = require('node:test');
const needs = require('../support/needs');
const { scratch } = require('../support/scratch');
const { newTree } = require('../support/tree');
const { PATIENCE } = require('../support/wait');
const { heldCommand, jobIn, line, newShell } = require('./support');

const posix = { skip: needs.posixShell };

/** A folder that holds the folder `app`. */
function project(t) {
  const cwd = scratch(t);
  fs.mkdirSync(path.join(cwd, 'app'));
  return cwd;
}

describe('cwd', posix, () => {
  test('is for that command alone', async (t) => {
    const cwd = project(t);
    const records = [];
    const { run } = newShell(t, { cwd, onResult: (record) => records.push(record.cwd) });
    assert.equal(await run('pwd', { cwd: 'app' }), `Exit code 0\n[output]\n${cwd}/app`);
    assert.equal(await run('pwd'), `Exit code 0\n[output]\n${cwd}`);
    assert.deepEqual(records, [`${cwd}/app`, cwd]);
    assert.equal(await run('pwd', { cwd: '~' }), await run('pwd', { cwd: os.homedir() }));
    assert.match(await run('pwd', { cwd: 'missing' }), /^Could not run.*does not exist/s);
  });

  test('is judged by a policy as a cd', async (t) => {
    const cwd = project(t);
    const records = [];
    const onResult = ({ result }) => records.push(result.refusedByPolicy);
    const strict = newShell(t, { cwd, onResult, policy: { shell_whitelist: ['touch *'] } });
    assert.match(await strict.run('touch a', { cwd: 'app' }), /^Refused by policy.*\nReason: .*cd/);
    assert.match(await strict.run('touch b', { cwd }), /^Exit code 0/);
    assert.deepEqual(records, [true, undefined]);

    const open = newShell(t, { cwd, policy: { shell_whitelist: ['touch *', 'cd *'] } });
    assert.match(await open.run('touch c', { cwd: 'app' }), /^Exit code 0/);
    assert.deepEqual(fs.readdirSync(path.join(cwd, 'app')), ['c']);
  });

  test('can be approved, unless the blacklist has it or the command', async (t) => {
    const cwd = project(t);
    const asked = [];
    const { run } = newShell(t, {
      cwd,
      policy: { shell_whitelist: ['pwd'], shell_blacklist: ['cd /', 'rm *'] },
      approve: (request) => asked.push(request.cwd) > 0,
    });
    assert.equal(await run('pwd', { cwd: 'app' }), `Exit code 0\n[output]\n${cwd}/app`);
    assert.match(await run('pwd', { cwd: '/' }), /^Refused by policy/);
    assert.match(await run('rm x', { cwd: 'app' }), /^Refused by policy/);
    assert.deepEqual(asked, [`${cwd}/app`]);
  });
});

test('timeout is the deadline, up to maxTimeout, and may come in a string', async (t) => {
  const { run } = newShell(t, { maxTimeout: 300 });
  assert.match(await run(newTree(t).line(), { timeout: '100' }), /^Timed out after 100 ms/);
  assert.match(await run(newTree(t).line(), { timeout: 1e9 }), /^Timed out after 300 ms/);
});

test('description labels what a summary leaves out', async (t) => {
  const reply = await newShell(t).run(line('seq', 50_000), { description: 'Count up' });
  assert.match(reply, /bytes omitted \(Count up\)/);
});

test('a model that must fill in every field can still list the jobs, and stop one', async (t) => {
  const { run, job } = newShell(t);
  const id = jobIn(await run(heldCommand(t).line, { wait: '0', timeout: 0, cwd: '' }));
  const filled = { wait: 0, until: '', input: '', stop: false };
  assert.match(await job(0, filled), /^Running as job 1: /);
  assert.match(await job(String(id), { stop: 'true' }), /^Job 1 ended\. Stopped/);
});

test("a background job's stdin stays open", async (t) => {
  const watcher = `process.stdin.on('end', () => process.exit(9)).resume();
    setTimeout(() => console.log('watching'), 200)`;
  const cwd = scratch(t);
  fs.writeFileSync(path.join(cwd, 'watch.js'), watcher);
  const { run, close } = newShell(t, { cwd });
  const reply = await run('node watch.js', { background: true, until: 'watching' });
  // Windows cannot remove a folder in which a process runs.
  await close();
  assert.equal(reply, 'Running as job 1\n[output]\nwatching');
});

describe('Ctrl-C for a job with no terminal', { skip: needs.signals }, () => {
  /** A shell whose first job is a server with this handler. */
  async function serving(t, handler, options) {
    const cwd = scratch(t);
    const server = `process.on('SIGINT', ${handler}); setInterval(() => {}, 1e6); console.log('up')`;
    fs.writeFileSync(path.join(cwd, 'server.js'), server);
    const shell = newShell(t, { cwd, ...options });
    jobIn(await shell.run('node server.js', { background: true, until: 'up' }));
    return shell;
  }

  test('lets its handler run, also under a policy', async (t) => {
    const handler = "() => { console.log('saved'); process.exit(3); }";
    for (const [input, policy] of [['\u0003'], ['\u0003\n', { shell_blacklist: ['rm *'] }]]) {
      const { job } = await serving(t, handler, { policy });
      const reply = await job(1, { input, wait: PATIENCE });
      assert.equal(reply, 'Job 1 ended. Exit code 3\n[output]\nsaved');
    }
  });

  test('says so if the job goes on', async (t) => {
    const { job } = await serving(t, "() => console.log('not yet')");
    const reply = await job(1, { input: '\u0003', until: 'not yet' });
    assert.match(reply, /^Running as job 1\nIt was sent Ctrl-C.*"stop".*\n\[output\]\nnot yet$/);
  });
});
