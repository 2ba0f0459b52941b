const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { callsAs, folderOf, needsConfined, support } = require('../support/confined');
const { assertResult, resultWith } = require('../support/results');
const { USERS } = require('../support/users');

const FILES = { 'work/mine': 'mine', 'outside/file': 'kept', 'other/file': 'kept' };

/** Each name under `folder`, with its text if it is a file. */
const contents = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => path.join(folder, name))
    .map((file) => [file, fs.lstatSync(file).isFile() && fs.readFileSync(file, 'utf8')]);

const CHANGES = {
  create: 'echo x > ../outside/new',
  append: 'echo x >> ../outside/file',
  truncate: 'truncate -s 0 ../outside/file',
  rename: 'mv ../outside/file ../outside/renamed',
  'move a file out of there': 'mv ../outside/file taken',
  'move a file to there': 'mv mine ../outside/',
  delete: 'rm ../outside/file',
  'make a folder': 'mkdir ../outside/new',
  'make a link': 'ln -s file ../outside/new',
  'write through a link to a file': 'ln -sf ../outside/file link && echo x > link',
  'delete through a link to a folder': 'ln -sfn ../outside link && rm link/file',
  'write from a grandchild': `sh -c "sh -c 'echo x > ../outside/file'"`,
};

for (const { name, become, skip } of USERS) {
  describe(`confined as ${name}`, { skip: skip || needsConfined.writes }, () => {
    function setUp(t) {
      const user = become(t);
      const folder = folderOf(t, user, FILES);
      const [cwd, outside] = ['work', 'outside'].map((name) => path.join(folder, name));
      const run = (...calls) =>
        callsAs(
          t,
          user,
          calls.map(([line, confine]) => [line, { cwd, confine, env: { LC_ALL: 'C' } }]),
        );
      return { cwd, folder, outside, run };
    }

    for (const [change, line] of Object.entries(CHANGES)) {
      test(`outside its folder, a command cannot ${change}`, async (t) => {
        const { outside, run } = setUp(t);
        const before = contents(outside);
        const [confined] = await run([line, true]);
        assertResult(confined, { ok: false, error: undefined });
        assert.match(confined.stderr, /Permission denied/);
        assert.deepEqual(contents(outside), before);

        assertResult((await run([line, false]))[0], { ok: true, confinement: undefined });
        assert.notDeepEqual(contents(outside), before);
      });
    }

    test('a hard link does not bring an outside file in', async (t) => {
      const line = 'ln ../outside/file link';
      const [confined, free] = await setUp(t).run([line, true], [line, false]);
      assert.deepEqual([confined.ok, free.ok], [false, true]);
    });

    test('it changes its own folder freely, and reads outside', async (t) => {
      const { cwd, run } = setUp(t);
      const line = `mkdir a b && mv mine a && ln a/mine b/link && : > b/link && rm -r a &&
        cp ../outside/file "$TMPDIR" && mv "$TMPDIR/file" b && cat b/*`;
      const confinement = { writable: [cwd], network: 'none', notEnforced: support.notEnforced };
      assert.deepEqual(await run([line, true]), [resultWith({ stdout: 'kept', confinement })]);
    });

    test('allowWrite replaces the default, and is resolved from cwd and through links', async (t) => {
      const { cwd, folder, outside, run } = setUp(t);
      fs.symlinkSync(outside, path.join(cwd, 'link'));
      const confine = { allowWrite: ['link', '../other/file'] };
      const targets = ['../outside/new', '../other/file', '../other/new', 'mine'];
      const results = await run(...targets.map((target) => [`echo x > ${target}`, confine]));
      assert.deepEqual(
        results.map(({ ok }) => ok),
        [true, true, false, false],
      );
      assert.deepEqual(results[0].confinement.writable, [outside, path.join(folder, 'other/file')]);
    });

    test('an empty allowWrite leaves the temporary folder, the devices and the output', async (t) => {
      const lines = [
        'echo x > mine',
        'echo x > "$TMPDIR/x" && echo x > /dev/null && echo x > /dev/zero',
        'rm "$(mktemp -p /dev/shm)"',
        'echo out > /dev/stdout && echo err > /dev/stderr',
      ];
      const results = await setUp(t).run(...lines.map((line) => [line, { allowWrite: [] }]));
      assert.deepEqual(
        results.map(({ ok }) => ok),
        [false, true, true, true],
      );
      assertResult(results[3], { stdout: 'out\n', stderr: 'err\n' });
    });
  });
}
