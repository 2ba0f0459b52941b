const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { callsAs, folderOf, needsConfined } = require('../support/confined');
const { inHost, startHost } = require('../support/host');
const needs = require('../support/needs');
const { assertError, assertResult } = require('../support/results');
const { newTree, timeOutWhenReady } = require('../support/tree');
const { USERS } = require('../support/users');
const { until, withEnoughTime } = require('../support/wait');

const FILL = 'mkdir -p "$TMPDIR/a/b" && echo x > "$TMPDIR/a/b/file"';

for (const { name, become, skip } of USERS) {
  describe(`the private TMPDIR of ${name}`, { skip: skip || needsConfined.writes }, () => {
    /** A host that makes one call and stays until its cue. `left` lists its own temporary folder. */
    function start(t, user, line, options) {
      const parent = folderOf(t, user);
      const scenario = async ({ cue, sandboxExec, say }, { parent, line, options }) => {
        process.env.TMPDIR = parent;
        say(await sandboxExec(line, { confine: true, ...options }));
        await cue();
      };
      const host = startHost(t, scenario, { parent, line, options }, { user });
      const left = () => fs.readdirSync(parent);
      return {
        host,
        left,
        parent,
        removed: () => until(() => left().length === 0, 'it is removed'),
      };
    }

    test("lies in the host's, is closed to others, and is gone when the call settles", async (t) => {
      const user = become(t);
      const line = `${FILL} && dirname "$TMPDIR" && stat -c %a "$TMPDIR" && ! touch "$TMPDIR/../x"`;
      const { host, left, parent } = start(t, user, line, {
        cwd: folderOf(t, user),
        inheritEnv: false,
      });
      assertResult(await host.heard(), { ok: true, stdout: `${parent}\n700\n` });
      assert.deepEqual(left(), []);
    });

    test('is removed with read-only folders inside, but not what it links to', async (t) => {
      const user = become(t);
      const cwd = folderOf(t, user, { file: 'kept' });
      const line = `${FILL} && ln -s "$PWD" "$TMPDIR/a/link" && cd "$TMPDIR" && chmod 0 a/b && chmod 500 a .`;
      const { host, left } = start(t, user, line, { cwd });
      assertResult(await host.heard(), { ok: true });
      assert.deepEqual([left(), fs.readdirSync(cwd)], [[], ['file']]);
    });

    /** The result of a command that is run with few descriptors, once its folder has gone. */
    async function runAndExpectRemoval(t, user, command, options) {
      const parent = folderOf(t, user);
      const scenario = async ({ sandboxExec }, { parent, command, options }) => {
        process.env.TMPDIR = parent;
        return sandboxExec(command, { confine: true, ...options });
      };
      const launcher = ['/bin/sh', '-c', 'ulimit -n 256 && exec "$@"', 'sh'];
      const result = await inHost(t, scenario, { parent, command, options }, { user, launcher });
      assert.deepEqual(fs.readdirSync(parent), []);
      return result;
    }

    test("with 20,000 folders is removed outside the command's time", async (t) => {
      const user = become(t);
      const cwd = folderOf(t, user);
      const { uid, gid } = user;
      execFileSync('sh', ['-c', 'mkdir full && cd full && seq 20000 | xargs mkdir'], {
        cwd,
        uid,
        gid,
      });
      // Moving them in takes an instant, and removing them takes longer than the timeout.
      const result = await withEnoughTime(async (timeout) => {
        const result = await runAndExpectRemoval(t, user, 'exec mv full "$TMPDIR"', {
          cwd,
          timeout,
        });
        return !fs.existsSync(`${cwd}/full`) && result;
      }, 200);
      assertResult(result, { ok: true });
    });

    test('is removed however deep it is', async (t) => {
      const user = become(t);
      const script = 'chdir $ENV{TMPDIR}; mkdir "d" and chdir "d" or die for 1..3000';
      const options = { cwd: folderOf(t, user), timeout: 600_000 };
      assertResult(await runAndExpectRemoval(t, user, ['perl', '-e', script], options), {
        ok: true,
      });
    });

    test('is removed if the program cannot start', async (t) => {
      const user = become(t);
      const { host, left } = start(t, user, ['./missing'], { cwd: folderOf(t, user) });
      assertError(await host.heard(), /program not found/);
      assert.deepEqual(left(), []);
    });

    test('is removed after a timeout', async (t) => {
      const user = become(t);
      const { result, tree } = await timeOutWhenReady(t, async (tree, timeout) => {
        if (user.uid) fs.chownSync(tree.folder, user.uid, user.gid);
        const line = `${FILL} && : > $$.pid && exec sleep 300`;
        const { host, left } = start(t, user, line, { cwd: tree.folder, timeout });
        return { timedOut: (await host.heard()).timedOut, left: left() };
      });
      assert.deepEqual(result, { timedOut: true, left: [] });
      assert.deepEqual(tree.survivors(), []);
    });

    test('is removed after the host is killed', async (t) => {
      const user = become(t);
      const tree = newTree(t, user);
      const { host, left, removed } = start(t, user, `${FILL} && ${tree.line()}`, {
        cwd: tree.folder,
      });
      await tree.ready();
      assert.equal(left().length, 1);
      host.kill('SIGKILL');
      await removed();
      assert.deepEqual(tree.survivors(), []);
    });

    test('stays while a daemon lives, even past the host', async (t) => {
      const user = become(t);
      const tree = newTree(t, user);
      const { host, left, removed } = start(t, user, tree.command('leave-daemon'), {
        cwd: tree.folder,
      });
      assertResult(await host.heard(), { ok: true });
      host.cue();
      await host.endsCleanly();
      await tree.answers();
      assert.equal(left().length, 1);
      process.kill(tree.members()[0], 'SIGKILL');
      await removed();
    });

    test('stays while a released process lives', async (t) => {
      const user = become(t);
      const tree = newTree(t, user);
      const options = { cwd: tree.folder, background: 'release' };
      const { host, left, removed } = start(t, user, tree.command('leave-holder'), options);
      assertResult(await host.heard(), { ok: true });
      await tree.answers();
      assert.equal(left().length, 1);
      host.cue();
      await removed();
      assert.deepEqual(tree.survivors(), []);
    });

    test("takes zsh's here-documents", { skip: needs.program('zsh') }, async (t) => {
      const user = become(t);
      const options = { cwd: folderOf(t, user), confine: true, shell: 'zsh' };
      const [result] = await callsAs(t, user, [['cat > file <<END\ntext\nEND\ncat file', options]]);
      assertResult(result, { ok: true, stdout: 'text\n' });
    });

    test('gives way to one in env, which is not made writable', async (t) => {
      const user = become(t);
      const TMPDIR = folderOf(t, user);
      const options = { cwd: folderOf(t, user), confine: true, env: { TMPDIR } };
      const [result] = await callsAs(t, user, [['echo "$TMPDIR"; touch "$TMPDIR/x"', options]]);
      assertResult(result, { ok: false, stdout: `${TMPDIR}\n` });
    });
  });
}
