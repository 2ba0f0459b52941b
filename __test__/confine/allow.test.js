// `session.allow`, and published ports. Every server is the test's own, on loopback.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { createSession, sandboxExec, sandboxSpawn } = require('../..');
const { folderOf, freePort, needsConfined, webServer } = require('../support/confined');
const needs = require('../support/needs');
const { assertError, assertResult } = require('../support/results');
const { PATIENCE } = require('../support/wait');

const skip = needsConfined.namespaces || needs.program('curl');
const HOME_FILES = { '.aws/config': 'region', '.aws/credentials': 'hidden', '.npmrc': '_auth=x\n' };

function open(t, confine = 'project') {
  const [HOME, cwd] = [
    folderOf(t, undefined, HOME_FILES),
    folderOf(t, undefined, { 'sub/key': '' }),
  ];
  const env = { HOME, npm_config_cache: `${HOME}/.npm` };
  const session = createSession({ cwd, env, confine, timeout: PATIENCE });
  t.after(session.close);
  return { HOME, cwd, session, works: async (line) => (await session.exec(line)).ok };
}

/** Starts a server that echoes what it is sent, after the word `inside`. */
async function serve(t, spawn, port, host = '127.0.0.1') {
  const script = `require('http').createServer((request, response) => {
    response.write('inside');
    request.pipe(response);
  }).listen(${port}, '${host}', () => console.log('ready'))`;
  const job = spawn([process.execPath, '-e', script]);
  t.after(job.stop);
  assert.equal((await job.read({ wait: PATIENCE, until: 'ready\n' })).stdout, 'ready\n');
  return job;
}

const get = async (port, options) => (await fetch(`http://127.0.0.1:${port}`, options)).text();

describe('session.allow', { skip }, () => {
  test('opens a folder, and the state, /tmp, loopback and running jobs stay', async (t) => {
    const { session, works } = open(t);
    const outside = folderOf(t);
    const job = await serve(t, session.spawn, 3000);
    await session.exec('cd sub && export KEPT=state && printf tmp > /tmp/own');
    assert.equal(await works(`touch ${outside}/file`), false);
    await session.allow({ write: [outside] });
    const line = `touch ${outside}/file && ls && echo $KEPT && cat /tmp/own && curl -qsS localhost:3000`;
    const result = await session.exec(line);
    assertResult(result, { ok: true, stdout: 'key\nstate\ntmpinside' });
    assert.ok(result.confinement.writable.includes(outside) && fs.existsSync(`${outside}/file`));
    await job.stop();
    assert.equal(await works('curl -qsS localhost:3000'), false);
  });

  test('closing ends a daemon from before it', async (t) => {
    const { session, works } = open(t);
    const { stdout } = await session.exec('setsid sleep 60 >/dev/null 2>&1 & echo $!');
    await session.allow({ write: [folderOf(t)] });
    assert.equal(await works('true'), true);
    assert.equal(fs.existsSync(`/proc/${Number(stdout)}`), true);
    await session.close();
    assert.equal(fs.existsSync(`/proc/${Number(stdout)}`), false);
  });

  test("opens what it names of the preset's lists, and no more", async (t) => {
    const { HOME, session, works } = open(t);
    await session.allow({ write: ['~/'], read: ['~/.aws/config'] });
    assertResult(await session.exec('touch ~/new && cat ~/.aws/config ~/.npmrc'), {
      stdout: 'region',
    });
    assert.equal(
      await works('cat ~/.aws/credentials || echo >> ~/.aws/config || mv ~/.aws ~/a'),
      false,
    );
    await session.allow({ read: ['~/.npmrc'], write: [`${HOME}/.aws`] });
    assert.equal(await works('grep -q x ~/.npmrc && echo >> ~/.aws/credentials'), true);
  });

  test("shows a file of the host's /tmp, and makes a missing folder", async (t) => {
    const { HOME, session, works } = open(t);
    const file = `${folderOf(t, undefined, { file: 'text' })}/file`;
    assertResult(await session.exec(`cat ${file}`), {
      ok: false,
      denials: [{ kind: 'read', path: file }],
    });
    await assert.rejects(
      session.allow({ write: ['~/new'] }),
      /does not exist. End it with a slash/,
    );
    await session.allow({ read: [file], write: ['~/new/'] });
    assert.equal(await works(`cp ${file} ~/new && ! rm ${file}`), true);
    assert.equal(fs.readFileSync(`${HOME}/new/file`, 'utf8'), 'text');
  });

  test("the caller's denials are final, and a refusal grants nothing", async (t) => {
    const { session, works } = open(t, {
      preset: 'project',
      denyRead: ['sub/key'],
      denyWrite: ['~/.aws'],
    });
    const [outside, taken] = [folderOf(t), await webServer(t)];
    for (const [access, reason] of [
      [{ read: ['sub/key'] }, /denyRead, which is final/],
      [{ write: [outside, '~/.aws/config'] }, /denyWrite, which is final/],
      [{ write: [outside], publish: [taken.port] }, /already in use/],
      [{ write: [outside], hosts: ['localhost'] }, /without a port/],
      [{ write: ['/tmp'] }, /a \/tmp of its own/],
      [{ hosts: ['https://a.test'] }, /access.hosts\[0\] must be a host/],
      [{ publish: [1.5] }, /must be a port/],
      [{ writes: [] }, /unknown option/],
    ]) {
      await assert.rejects(session.allow(access), reason);
      assert.equal(await works(`touch ${outside}/file`), false);
    }
    await session.close();
    await assert.rejects(session.allow({}), /closed/);
  });

  for (const confine of ['project', true]) {
    test(`adds a host and a published port to confine: ${confine}`, async (t) => {
      const { session } = open(t, confine);
      const [{ port }, own] = [await webServer(t), await freePort()];
      const line = `curl -qsS localhost:${port}`;
      const denials = [{ kind: 'network', host: 'localhost', port }];
      assertResult(await session.exec(line), { ok: false, denials });
      await session.allow({ hosts: [`localhost:${port}`] });
      assertResult(await session.exec(line), { stdout: 'served', denials: undefined });
      await serve(t, session.spawn, own);
      await session.allow({ publish: [own] });
      assert.equal(await get(own), 'inside');
    });
  }

  test('after a host is added, a call can still signal an earlier one', async (t) => {
    const { session, works } = open(t);
    const { stdout } = await session.exec('setsid sleep 60 >/dev/null 2>&1 & echo $!');
    await session.allow({ hosts: ['a.test'] });
    assert.equal(await works(`grep -q a.test /etc/hosts && kill ${stdout}`), true);
  });

  test('a port that its own server has cannot lead to the host', async (t) => {
    const { session, works } = open(t);
    const { port } = await webServer(t);
    await serve(t, session.spawn, port);
    await assert.rejects(
      session.allow({ hosts: [`localhost:${port}`] }),
      /cannot listen on its own/,
    );
    assert.equal(await works(`curl -qsS localhost:${port} | grep inside`), true);
  });
});

describe('published ports', { skip }, () => {
  for (const host of ['127.0.0.1', 'localhost', '0.0.0.0']) {
    test(`a server on ${host} is served on 127.0.0.1 alone, until its call ends`, async (t) => {
      const port = await freePort();
      const options = { cwd: folderOf(t), confine: { network: { publish: [port] } } };
      const job = await serve(t, (command) => sandboxSpawn(command, options), port, host);
      const body = 'x'.repeat(1 << 20);
      const replies = await Promise.all(
        Array.from({ length: 20 }, () => get(port, { method: 'POST', body })),
      );
      assert.ok(replies.every((reply) => reply === `inside${body}`));
      const hex = port.toString(16).toUpperCase().padStart(4, '0');
      const listening = fs
        .readFileSync('/proc/net/tcp', 'utf8')
        .match(new RegExp(`\\w+(?=:${hex} 0+:0000 0A)`, 'g'));
      assert.deepEqual(listening, ['0100007F']);
      assert.deepEqual((await job.stop()).confinement.published, [port]);
      assertResult(await sandboxExec('true', options), { ok: true });
    });
  }

  test('a port that is taken is an error, and a closed session frees its own', async (t) => {
    const { port, server } = await webServer(t);
    const confine = { network: { publish: [port] } };
    const run = () => sandboxExec('true', { cwd: folderOf(t), confine });
    assertError(await run(), new RegExp(`cannot publish port ${port}: it is already in use`));
    await once(server.close(), 'close');
    const { session, works } = open(t, confine);
    assert.equal(await works('true'), true);
    await assert.rejects(get(port));
    await session.close();
    assertResult(await run(), { ok: true });
  });

  test('a port is free once the host has closed it, though a supervisor was starting', async (t) => {
    const cwd = folderOf(t);
    for (let round = 0; round < 50; round++) {
      const { port, server } = await webServer(t);
      // As it ends, a supervisor is started for the next call.
      await sandboxExec('true');
      await once(server.close(), 'close');
      const session = createSession({ cwd, confine: { network: { publish: [port] } } });
      t.after(session.close);
      assertResult(await session.exec('true'), { ok: true });
      await session.close();
    }
  });
});
