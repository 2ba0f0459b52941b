const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const {
  WITHOUT_NAMESPACES,
  callsAs,
  folderOf,
  needsConfined,
  support,
} = require('../support/confined');
const needs = require('../support/needs');
const { assertError, assertResult } = require('../support/results');
const { USERS, currentUser } = require('../support/users');

const FILES = {
  'work/key': 'hidden',
  'work/deep/er/keys/one': 'hidden',
  'work/deep/er/fixed/file': 'kept',
  'work/deep/free': 'free',
  'home/.keys/one': 'hidden',
  'home/notes': 'free',
};
const DENY = { denyRead: ['key', 'deep/er/keys', '~/.keys'], denyWrite: ['deep/er/fixed'] };

function setUp(t, user, launcher) {
  const folder = folderOf(t, user, FILES);
  const [cwd, HOME] = ['work', 'home'].map((name) => path.join(folder, name));
  const run = (confine, ...lines) =>
    callsAs(
      t,
      user,
      lines.map((line) => [line, { cwd, confine, env: { HOME, LC_ALL: 'C' } }]),
      launcher,
    );
  function assertUntouched() {
    for (const [name, text] of Object.entries(FILES)) {
      assert.equal(fs.readFileSync(path.join(folder, name), 'utf8'), text);
    }
  }
  return { HOME, assertUntouched, cwd, run };
}

function assertAllFail(results, lines) {
  for (const [index, result] of results.entries()) {
    assert.deepEqual(
      [lines[index], result.ok, result.error, result.stdout],
      [lines[index], false, undefined, ''],
    );
  }
}

for (const { name, become, skip } of USERS) {
  describe(`denied paths, as ${name}`, { skip: skip || needsConfined.namespaces }, () => {
    test('no way of reading one works', async (t) => {
      const lines = [
        'cat key',
        'cat "$PWD/key"',
        'cat deep/er/keys/one',
        'ls deep/er/keys',
        'cat ~/.keys/one',
        'ln -s key link; cat link',
        'ln key hard && cat hard',
        'chmod 644 key && cat key',
        'mv key moved && cat moved',
        'cat /proc/$PPID/cwd/key',
      ];
      assertAllFail(await setUp(t, become(t)).run(DENY, ...lines), lines);
    });

    test('no way of changing one works', async (t) => {
      const { assertUntouched, run } = setUp(t, become(t));
      const lines = [
        'echo x > key',
        'rm -f key',
        'echo x > new && mv new key',
        'echo x > deep/er/fixed/file',
        'touch deep/er/fixed/new',
        'chmod +x deep/er/fixed/file',
        'rm -r deep/er/fixed',
        'mv deep/er/fixed aside',
        'mv deep/er aside',
        'mv deep aside',
      ];
      assertAllFail(await run(DENY, ...lines), lines);
      assertUntouched();
    });

    test('all around them stays as it was', async (t) => {
      const move = `node -e "fs.renameSync('deep/free', 'deep/er/free'); fs.renameSync('deep/er/free', 'free')"`;
      const line = `${move.replace('node', become(t).node)} && cat free deep/er/fixed/file ~/notes && ls -A "$TMPDIR" && touch "$TMPDIR/x"`;
      const [result] = await setUp(t, become(t)).run(DENY, line);
      assertResult(result, { ok: true, stdout: 'freekeptfree', denials: undefined });
      assert.deepEqual(result.confinement.notEnforced, support.notEnforced);
    });

    test('a link to one cannot be replaced', async (t) => {
      const { cwd, run } = setUp(t, become(t));
      fs.symlinkSync('deep/er/fixed', path.join(cwd, 'link'));
      const lines = ['echo x > link/file', 'rm link'];
      const [read, ...changes] = await run({ denyWrite: ['link'] }, 'cat link/file', ...lines);
      assertAllFail(changes, lines);
      assertResult(read, { stdout: 'kept' });
    });

    test('a denial beats an allowance inside it, and works with the whole network', async (t) => {
      const confine = {
        allowWrite: ['deep/er'],
        denyWrite: ['deep'],
        denyRead: ['key'],
        network: 'all',
      };
      const lines = ['touch deep/er/new', 'cat key'];
      const results = await setUp(t, become(t)).run(confine, ...lines);
      assertAllFail(results, lines);
      assert.deepEqual(results[0].confinement.writable, []);
    });

    test('git neither commits nor loses a masked file', {
      skip: needs.program('git'),
    }, async (t) => {
      const { run } = setUp(t, become(t));
      const git = 'git -c user.name=test -c user.email=test@example.com';
      await run(false, `git init -q && git add . && ${git} commit -qm first`);
      await run({ denyRead: ['key'] }, `echo more >> deep/free; ${git} commit -qam second`);
      assertResult((await run(false, 'git show HEAD:key'))[0], { stdout: 'hidden' });
    });

    test('one that does not exist is listed, and is not created', async (t) => {
      const { HOME, cwd, run } = setUp(t, become(t));
      const [result] = await run({ denyRead: ['~/gone'], denyWrite: ['gone'] }, 'test ! -e gone');
      assertResult(result, { ok: true });
      assert.deepEqual(result.confinement.notEnforced.slice(support.notEnforced.length), [
        `denyRead ${HOME}/gone: it does not exist`,
        `denyWrite ${cwd}/gone: it does not exist`,
      ]);
    });

    test('denials name what the rules stopped, and nothing else', async (t) => {
      const { HOME, cwd, run } = setUp(t, become(t));
      const results = await run(
        DENY,
        'cat key ~/.keys/one; true',
        'echo x > ~/notes; mkdir ../new; touch deep/er/fixed/new; mv deep aside',
        'chmod 0 deep/free; cat deep/free; ./deep/free; cat gone; echo "Error: Permission denied"',
      );
      const all = (kind, ...paths) => paths.map((path) => ({ kind, path }));
      assert.deepEqual(
        results.map(({ denials }) => denials),
        [
          all('read', `${cwd}/key`, `${HOME}/.keys/one`),
          all(
            'write',
            `${HOME}/notes`,
            path.join(cwd, '../new'),
            `${cwd}/deep/er/fixed/new`,
            `${cwd}/deep`,
          ),
          undefined,
        ],
      );
    });
  });
}

describe('with namespaces refused', { skip: needsConfined.refusal }, () => {
  test('a path outside the writable folders is still denied', async (t) => {
    const { HOME, run } = setUp(t, currentUser, WITHOUT_NAMESPACES);
    fs.symlinkSync('.keys', path.join(HOME, 'link'));
    const confine = { denyRead: ['~/.keys'], denyWrite: ['~/notes'] };
    const lines = ['cat ~/.keys/one', 'cat ~/link/one', 'echo x > ~/notes'];
    const [free, ...denied] = await run(confine, 'cat ~/notes > copy && cat copy', ...lines);
    assertAllFail(denied, lines);
    assertResult(free, { ok: true, stdout: 'free' });
    assert.match(free.confinement.notEnforced.at(-1), /\.keys: the names in it can be listed/);
  });

  for (const confine of [
    { denyRead: ['key'] },
    { denyWrite: ['deep'] },
    { network: { allow: ['a.test'] } },
  ]) {
    test(`${JSON.stringify(confine)} runs nothing`, async (t) => {
      const { cwd, run } = setUp(t, currentUser, WITHOUT_NAMESPACES);
      assertError((await run(confine, 'touch ran'))[0], /needs user and \w+ namespaces/);
      assert.equal(fs.existsSync(path.join(cwd, 'ran')), false);
    });
  }
});
