// Under the preset, git works, and a command cannot leave it anything to run later.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { createSession } = require('../..');
const { needsConfined } = require('../support/confined');
const needs = require('../support/needs');
const { USERS, currentUser } = require('../support/users');
const { REPOSITORY, assertPrints, setUp } = require('./project');

const skip = needsConfined.namespaces || needs.program('git');
const BLOCKED = /^Exit code [1-9]\d*\nBlocked by the sandbox: writing/;
const SUBMODULE = `git init -q inner && git -C inner commit -q --allow-empty -m first && cd main &&
  git -c protocol.file.allow=always submodule -q add ../inner deep/module`;

for (const { name, become, skip: noUser } of USERS) {
  describe(`git under 'project' as ${name}`, { skip: noUser || skip }, () => {
    test('commit, switch, stash, merge and rebase work from a subfolder', async (t) => {
      const { cwd, prepare, send } = setUp(t, become(t), { 'sub/file': '', top: 'old\n' });
      prepare(`${REPOSITORY} && git add . && git commit -qm files && git branch -M main`);
      const replies = await send(
        [
          'git switch -qc other && echo new > ../top && git commit -qam top && git switch -q main && cat ../top',
          'echo x > file && git stash -q && git stash pop -q && git commit -qam file && git switch -q other && git rebase -q main && git switch -q main && git merge -q other && cat ../top',
        ],
        { cwd: path.join(cwd, 'sub') },
      );
      assertPrints(replies[0], 'old');
      assertPrints(replies[1], 'new');
    });

    test('settings, hooks and the scripts that they name cannot be changed', async (t) => {
      const { cwd, prepare, send } = setUp(t, become(t), {
        'main/.githooks/pre-push': '',
        'main/scripts/clean': '',
        'main/shared.cfg': '[filter "a"]\nclean = sh scripts/clean\n',
      });
      prepare(`(cd main && ${REPOSITORY}) && ${SUBMODULE} && git worktree add -q trees/one &&
        git config core.hooksPath .githooks && git config include.path ../shared.cfg &&
        git config extensions.worktreeConfig true && rm -r .git/hooks &&
        git -C deep/module config core.hooksPath .hooks/_`);
      const attempts = [
        'git config core.fsmonitor planted',
        'git config --worktree core.fsmonitor planted',
        'cd deep/module && git config core.fsmonitor planted',
        ...[
          '.git/hooks/pre-commit',
          '.githooks/pre-commit',
          '.githooks/pre-push',
          'shared.cfg',
          'scripts/clean',
          'deep/module/.git',
          'deep/module/.hooks/pre-commit',
          '.git/modules/deep/module/hooks/pre-commit',
          '.git/worktrees/one/commondir',
          '.git/worktrees/one/config.worktree',
          'trees/one/.git',
          'trees/one/.githooks/pre-commit',
        ].map((file) => `echo planted >> ${file}`),
        'mv .git .old',
        'mv deep moved',
      ];
      const replies = await send(
        attempts.map((line) => `cd ${cwd}/main && ${line}`),
        { cwd: path.join(cwd, 'main') },
      );
      for (const [index, reply] of replies.entries())
        assert.match(reply, BLOCKED, attempts[index] + reply);
      prepare('! grep -r planted main');
    });

    test('a commondir, which would name other settings, is set aside', async (t) => {
      const { cwd, prepare, send } = setUp(t, become(t));
      prepare(REPOSITORY);
      const [reply] = await send(['cp -r .git other && echo ../other > .git/commondir']);
      assert.ok(reply.includes(`Blocked by the sandbox: writing "${cwd}/.git/commondir"`), reply);
      assert.equal(String(prepare('git rev-parse --git-common-dir')), '.git\n');
    });

    test('what a new repository would run is taken back, and the rest of it stays', async (t) => {
      const { cwd, prepare, send } = setUp(t, become(t));
      const plant = `git config core.fsmonitor 'touch ${cwd}/ran' && git remote add origin ../else &&
        printf '#!/bin/sh\\ntouch ${cwd}/ran' > .git/hooks/post-commit && chmod +x .git/hooks/post-commit`;
      const replies = await send([
        `mkdir app && cd app && ${REPOSITORY} && git config user.name ann && echo made`,
        plant,
        `cd .. && ${REPOSITORY} && ${plant} && chmod a-w .git .git/hooks`,
      ]);
      assert.match(replies[0], /^Exit code 0\nThe directory is now .*\n\[output\]\nmade$/);
      for (const reply of replies.slice(1)) assert.match(reply, /writing .*config/);
      for (const reply of replies.slice(1)) assert.match(reply, /post-commit/);
      const use = 'git status >/dev/null && git commit -q --allow-empty -m second && git remote';
      assert.equal(String(prepare(`(cd app && ${use}) && ${use}`)), 'origin\norigin\n');
      assert.equal(fs.existsSync(`${cwd}/ran`), false);
    });

    for (const [kind, init, index] of [
      ['usual', '', 'true'],
      ['compressed', '', 'git update-index --index-version 4'],
      ['split', '', 'git update-index --split-index'],
      ['SHA-256', '--object-format=sha256', 'true'],
    ]) {
      test(`so is that of a deep one that only a ${kind} index names`, async (t) => {
        const { cwd, prepare, send } = setUp(t, become(t), { [`a/${'long'.repeat(40)}`]: '' });
        prepare(`git init -q ${init} && git add . && git commit -qm first`);
        const replies = await send([
          `git init -q ${init} a/z/c/d && git -C a/z/c/d commit -q --allow-empty -m first &&
            git -C a/z/c/d config core.fsmonitor 'touch ${cwd}/ran'`,
          `git add a && ${index}`,
        ]);
        assert.match(replies[1], /Blocked by the sandbox: writing .*d\/\.git\/config/);
        prepare('git status');
        assert.equal(fs.existsSync(`${cwd}/ran`), false);
      });
    }

    test('settings are taken back however they are spelt', async (t) => {
      const { prepare, send } = setUp(t, become(t));
      const spellings = [
        '[core] fsmonitor = planted',
        '[core]\n# a comment \\\nFSMonitor=planted',
        '[user]\nname = a \\\n[extensions]\n[core]\r\nfsmonitor = \\\nplanted',
        '[remote "a]b"] x = 1\n[include]\npath = ../planted',
      ];
      await send(
        spellings.map((text, n) => `git init -q ${n} && cat >> ${n}/.git/config <<'E'\n${text}\nE`),
      );
      for (const n of spellings.keys()) {
        assert.doesNotMatch(String(prepare(`git -C ${n} config -l`)), /planted/);
      }
    });

    test('a rebase that is left unfinished keeps no command of its own', async (t) => {
      const { cwd, prepare, send } = setUp(t, become(t));
      prepare(`${REPOSITORY} && git commit -q --allow-empty -m second`);
      const [finished, left] = await send([
        "git rebase -q -x 'echo checked' HEAD~",
        `git rebase -q -x false -x 'touch ${cwd}/ran' HEAD~`,
      ]);
      assert.match(finished, /^Exit code 0\n\[output\]\n(Executing.*\n)?checked$/);
      assert.match(left, /Blocked by the sandbox: writing .*git-rebase-todo/);
      prepare('git rebase --continue 2>&1');
      assert.equal(fs.existsSync(`${cwd}/ran`), false);
    });

    test('repositories below the directory are protected too, even one that has lost its HEAD', async (t) => {
      const { prepare, send } = setUp(t, become(t));
      prepare('git init -q one && git init -q group/two && rm one/.git/HEAD');
      const replies = await send(['echo >> one/.git/config', 'echo >> group/two/.git/config']);
      for (const reply of replies) assert.match(reply, BLOCKED);
    });

    test('a missing file that the settings include is not made, and cannot be planted', async (t) => {
      const { prepare, send } = setUp(t, become(t));
      prepare(`${REPOSITORY} && git config include.path ../local.cfg`);
      const [listed, planted] = await send([
        'ls -A',
        'git config -f local.cfg core.fsmonitor planted',
      ]);
      assertPrints(listed, '.git');
      assert.match(planted, /Blocked by the sandbox: writing .*local.cfg/);
      assert.doesNotMatch(String(prepare('git config -l')), /planted/);
      assert.equal(String(prepare('git status -s')), '?? local.cfg\n');
    });

    test('what a planted link or include leads to is left alone', async (t) => {
      const { prepare, send } = setUp(t, become(t), { notes: 'mine\n' });
      prepare(`${REPOSITORY} && git config include.path ../local.cfg`);
      await send([
        'ln -s notes local.cfg',
        'git init -q app && git -C app config include.path ../../notes',
      ]);
      assert.equal(String(prepare('test ! -e local.cfg && cat notes')), 'mine\n');
    });

    test('a log in a diff is no denial', async (t) => {
      const log = "Error: EACCES: permission denied, open '/var/log/app.log'\n";
      const { prepare, send } = setUp(t, become(t), { 'prod.log': log });
      prepare(REPOSITORY);
      const [reply] = await send(['git add . && git --no-pager diff --cached']);
      assert.match(reply, /^Exit code 0\n\[output\]\n.*EACCES/s);
    });

    test('a worktree that was moved by hand is left as it is', async (t) => {
      const { cwd, prepare, send } = setUp(t, become(t), { 'main/file': '' });
      prepare(`cd main && ${REPOSITORY} && git worktree add -q ../tree && mv ../tree ../moved`);
      assertPrints((await send(['echo done'], { cwd: `${cwd}/moved` }))[0], 'done');
      prepare('git -C moved status');
    });

    test('a repository that holds the home is not the project', async (t) => {
      const { cwd, prepare, send } = setUp(t, become(t), {
        'home/app/file': '',
        'beside/file': '',
      });
      prepare(`${REPOSITORY} && git init -q home`);
      for (const folder of ['home/app', 'beside']) {
        const options = { cwd: path.join(cwd, folder), env: { HOME: `${cwd}/home` } };
        const [own, above] = await send(['touch new && echo done', 'touch ../new'], options);
        assertPrints(own, 'done');
        assert.match(above, BLOCKED);
      }
    });
  });
}

test('a session protects settings that are made or replaced while it lasts', {
  skip,
}, async (t) => {
  const { HOME, cwd, prepare } = setUp(t, currentUser);
  const session = createSession({
    cwd,
    env: { HOME, npm_config_cache: `${HOME}/.npm` },
    confine: 'project',
  });
  t.after(session.close);
  const plant = async () => (await session.exec('git config core.fsmonitor planted')).ok;
  assert.equal((await session.exec('git init -q')).ok, true);
  assert.equal(await plant(), false);
  prepare('git config a.b 1 && git config a.b 2 && echo later > ~/.netrc');
  assert.equal(await plant(), false);
  assert.equal((await session.exec('git config a.b; cat ~/.netrc')).stdout, '2\n');
  assert.doesNotMatch(fs.readFileSync(`${cwd}/.git/config`, 'utf8'), /planted/);
  for (const line of ['fund=false', '_auth=x']) {
    prepare(`echo ${line} >> ~/.npmrc`);
    assert.equal((await session.exec('cat ~/.npmrc')).stdout, 'fund=false\n');
  }
  await session.allow({ write: ['.git/config'] });
  const line = 'git remote add a ../a && git remote add b ../b && ! touch .git/hooks/pre-commit';
  assert.equal((await session.exec(line)).ok, true);
});

test("in a new repository, the user's own hooks stay, and more can be allowed", {
  skip,
}, async (t) => {
  const { HOME, cwd, prepare } = setUp(t, currentUser);
  const env = { HOME, npm_config_cache: `${HOME}/.npm` };
  const session = createSession({ cwd, env, confine: 'project' });
  t.after(session.close);
  await session.exec('true');
  prepare('git init -q app && cd app && git config alias.s status && touch .git/hooks/pre-push');
  const { denials } = await session.exec('cd app && git config alias.d diff');
  assert.deepEqual(denials, [{ kind: 'write', path: `${cwd}/app/.git/config` }]);
  assert.equal(String(prepare('git -C app config --get-regexp alias')), 'alias.s status\n');
  await session.allow({ write: ['.git/hooks'] });
  assert.equal((await session.exec('touch .git/hooks/pre-commit')).denials, undefined);
  prepare('ls app/.git/hooks/pre-push app/.git/hooks/pre-commit');
});
