// The calls of a session share one confinement.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { createSession } = require('../..');
const { WITHOUT_NAMESPACES, folderOf, needsConfined } = require('../support/confined');
const { inHost, startHost } = require('../support/host');
const needs = require('../support/needs');
const { assertError, assertResult } = require('../support/results');
const { newTree } = require('../support/tree');
const { PATIENCE, until } = require('../support/wait');

function open(t, confine, cwd = folderOf(t)) {
  const session = createSession({ cwd, confine, timeout: PATIENCE });
  t.after(session.close);
  return session;
}

describe('a confined session', { skip: needsConfined.writes }, () => {
  test('has one TMPDIR, which is gone when it is closed', async (t) => {
    const session = open(t, true);
    const { stdout: folder } = await session.exec('echo kept > "$TMPDIR/file"; printf "$TMPDIR"');
    assertResult(await session.exec('cat "$TMPDIR/file"'), { stdout: 'kept\n' });
    await session.close();
    assert.equal(fs.existsSync(folder), false);
  });

  test('keeps what is writable, wherever it goes and whatever it exports', async (t) => {
    const [first, other] = [folderOf(t), folderOf(t)];
    const session = open(t, true, first);
    await session.exec(`cd ${other}; export HOME=${other} TMPDIR=${other}`);
    const result = await session.exec(`touch ${first}/file file`);
    assertResult(result, { denials: [{ kind: 'write', path: `${other}/file` }] });
    assert.deepEqual([fs.readdirSync(first), result.confinement.writable], [['file'], [first]]);
  });

  test("lets a call signal another's processes, and a timeout stops only its own", async (t) => {
    const tree = newTree(t);
    const session = open(t, true, tree.folder);
    const job = session.spawn(tree.command());
    await tree.ready();
    assertResult(await session.exec('sleep 60', { timeout: 100 }), { timedOut: true });
    await tree.answers();
    assertResult(await session.exec(`kill -KILL ${tree.members()[0]}`), { ok: true });
    assertResult(await job.wait(), { signal: 'SIGKILL' });
  });

  test("cannot signal the host or another session's", {
    skip: needsConfined.enforced('signals'),
  }, async (t) => {
    const tree = newTree(t);
    open(t, true, tree.folder).spawn(tree.command());
    await tree.ready();
    const { stderr } = await open(t, true).exec(
      `kill -CONT ${process.pid}; kill -CONT ${tree.members()[0]}`,
    );
    assert.equal(stderr.match(/not permitted/g).length, 2);
  });

  test('gives a job a terminal', async (t) => {
    assertResult(await open(t, true).exec('test -t 0 && : < /dev/tty', { tty: true }), {
      ok: true,
    });
  });

  test('keeps the deadline of a command that suspends its supervisor', async (t) => {
    const result = await open(t, true).exec('kill -STOP $PPID; sleep 60', { timeout: 300 });
    assertResult(result, { timedOut: true, error: undefined });
  });

  test('ends the tree of a command that kills its supervisor, and no other', async (t) => {
    const [tree, other] = [newTree(t), newTree(t)];
    const session = open(t, { allowWrite: [tree.folder, other.folder] });
    session.spawn(other.command());
    const killing = session.spawn(`${tree.line('with-daemon')} & read _; kill -KILL $PPID; wait`);
    await Promise.all([tree.ready(2), other.ready()]);
    killing.closeInput();
    assertError(await killing.wait(), /supervisor was killed/);
    assert.deepEqual(tree.survivors(), []);
    await other.answers();
  });

  test('is set up again after a command has destroyed it, and follows no new link', async (t) => {
    const tree = newTree(t);
    const outside = folderOf(t);
    fs.mkdirSync(path.join(tree.folder, 'sub'));
    const session = open(t, { allowWrite: ['.', 'sub'] }, tree.folder);
    const killForkServer = `kill -KILL $(cut -d' ' -f4 /proc/$PPID/stat); sleep 60`;
    session.spawn(tree.command('with-daemon'));
    await tree.ready(2);
    await session.exec(killForkServer);
    await tree.gone();
    assertResult(await session.exec(`touch ${outside}/file`), { exitCode: 1 });

    await session.exec(`rmdir sub; ln -s ${outside} sub; ${killForkServer}`);
    assertError(await session.exec('touch sub/file'), /cannot open .*sub/);
  });

  test('fails each call for a path that was missing when it was made', async (t) => {
    const session = open(t, { allowWrite: ['late'] });
    fs.mkdirSync(path.join(session.cwd, 'late'));
    assertError(await session.exec('true'), /allowWrite path does not exist/);
  });

  test('leaves nothing when its host is killed', async (t) => {
    const [tree, TMPDIR] = [newTree(t), folderOf(t)];
    const scenario = ({ createSession }, { TMPDIR, command, cwd }) => {
      process.env.TMPDIR = TMPDIR;
      return createSession({ cwd, confine: true }).exec(command);
    };
    const host = startHost(t, scenario, {
      TMPDIR,
      command: tree.command('with-daemon'),
      cwd: tree.folder,
    });
    await tree.ready(2);
    assert.equal(fs.readdirSync(TMPDIR).length, 1);
    host.kill('SIGKILL');
    await until(() => fs.readdirSync(TMPDIR).length === 0, 'its folder is gone');
    assert.deepEqual(tree.survivors(), []);
  });

  test('needs no namespaces', { skip: needsConfined.refusal }, async (t) => {
    const scenario = async ({ createSession }, cwd) => {
      const { exec } = createSession({ cwd, confine: true });
      await exec('sleep 60 >/dev/null 2>&1 & echo $! > "$TMPDIR/pid"');
      return exec('kill $(cat "$TMPDIR/pid")');
    };
    assertResult(await inHost(t, scenario, folderOf(t), { launcher: WITHOUT_NAMESPACES }), {
      ok: true,
    });
  });

  const skip = needsConfined.loopback || needs.program('curl');
  test('gives each of two overlapping calls its own denials', { skip }, async (t) => {
    const session = open(t, { network: { allow: [] } });
    const job = session.spawn('read _; curl -qs job.test; touch done');
    const call = session.exec('curl -qs call.test; until [ -e done ]; do sleep 0.02; done');
    job.closeInput();
    const hosts = ({ denials }) => denials.map(({ host }) => host);
    assert.deepEqual([hosts(await job.wait()), hosts(await call)], [['job.test'], ['call.test']]);
  });
});
