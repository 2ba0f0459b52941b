// The access that a denial's note names does lift the denial, and a grant takes nothing away.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { createAgentShell } = require('../../tool');
const { freePort, needsConfined } = require('../support/confined');
const needs = require('../support/needs');
const { currentUser } = require('../support/users');
const { PATIENCE } = require('../support/wait');
const { REPOSITORY, setUp } = require('./project');

const skip = needsConfined.namespaces || needs.program('git');
const PASSED = /^Exit code 0\n(Allowed.*\n)?\[(no )?output\]/;
const NO_ADVICE = /^Exit code [1-9]\d*\n(Allowed.*\n)?Blocked.*\n.*ask the user to allow it/;

const adviceIn = (reply) => JSON.parse(/"access": (.*)/.exec(reply)?.[1] ?? assert.fail(reply));

/** The project is `~/app`, a repository in which `line` has run. The user agrees to everything. */
function open(t, line = 'true') {
  const { HOME, prepare } = setUp(t, currentUser);
  const cwd = `${HOME}/app`;
  const outside = (line) => String(prepare(`cd ${cwd} && ${line}`));
  fs.mkdirSync(cwd);
  outside(`${REPOSITORY} && git branch -M main && ${line}`);
  const asked = [];
  const { tools, close } = createAgentShell({
    cwd,
    env: { HOME, npm_config_cache: `${HOME}/.npm`, npm_config_userconfig: `${HOME}/.npmrc` },
    confine: 'project',
    approveAccess: ({ access }) => asked.push(access) > 0,
  });
  t.after(close);
  const run = (command, access) => tools.shell.execute({ command, access, wait: PATIENCE });
  return { HOME, cwd, asked, outside, run };
}

describe('advice', { skip }, () => {
  for (const [folder, hooksPath] of [
    ['.githooks', '.githooks'],
    ['.husky', '.husky/_'],
  ]) {
    test(`a switch that leaves a hook in ${folder} says so, and can be repaired`, async (t) => {
      const hook = `${folder}/pre-commit`;
      const { cwd, run } = open(
        t,
        `mkdir -p ${hooksPath} && echo old > ${hook} && git add . && git commit -qm old &&
        git switch -qc other && echo new > ${hook} && git commit -qam new && git switch -q main &&
        git config core.hooksPath ${hooksPath}`,
      );
      const reply = await run('git switch other');
      assert.match(reply, /working tree is out of step/);
      const access = { write: [`${cwd}/${folder}`] };
      assert.deepEqual(adviceIn(reply), access);
      assert.deepEqual(adviceIn(await run(`git restore ${hook}`, { write: [hook] })), access);
      assert.match(await run(`git restore ${hook} && git diff --exit-code`, access), PASSED);
    });
  }

  const CLONE = 'git clone -q . vendor/lib';
  const TREE = 'git worktree add -q trees/one';
  const SUBMODULE = `git clone -q . ../lib && git -c protocol.file.allow=always submodule -q add ../lib`;
  for (const [before, line] of [
    [CLONE, 'rm -rf vendor'],
    [CLONE, 'mv vendor other'],
    [TREE, 'git worktree remove trees/one'],
    [`${TREE} && rm -r trees`, 'git worktree prune && test ! -e .git/worktrees/one'],
    [SUBMODULE, 'git submodule update'],
    ['true', 'git clone -q . ../copy'],
  ]) {
    test(`${line} works with what the note names`, async (t) => {
      const { run } = open(t, before);
      assert.match(await run(line, adviceIn(await run(line))), PASSED);
    });
  }

  test('a folder in the home is named even if the message does not call it one', {
    skip: needs.program('python3'),
  }, async (t) => {
    const { HOME, run } = open(t);
    const line = `python3 -c 'import os\ntry: os.makedirs("../env")\nexcept OSError as e: exit(e)'`;
    assert.deepEqual(adviceIn(await run(line)), { write: [`${HOME}/env/`] });
    assert.match(await run('echo > ../notes'), NO_ADVICE);
  });

  test('what would need the whole home is noted, with no advice', async (t) => {
    const { run } = open(t);
    const line = 'git config --global a.b c';
    assert.match(await run(line), NO_ADVICE);
    assert.match(await run(line, { write: ['~/.gitconfig'] }), NO_ADVICE);
    assert.match(await run('git worktree add -q ../tree', { write: ['../tree/'] }), PASSED);
    assert.match(await run('git worktree remove ../tree'), NO_ADVICE);
  });

  test("after a grant, the session's own clones and worktrees can still be removed", async (t) => {
    const { run } = open(t, 'git config core.hooksPath .githooks');
    assert.match(await run(`${CLONE} && ${TREE}`), PASSED);
    const line = 'rm -rf vendor && git worktree remove trees/one';
    assert.match(await run(line, { write: ['../other/'] }), PASSED);
  });

  test("to allow a clone's or a worktree's folder is not to allow planting there", async (t) => {
    const { outside, run } = open(t, `${CLONE} && git worktree add -q ../tree`);
    const line = `git -C vendor/lib config core.fsmonitor planted && cp -r vendor/lib/.git ../tree/own &&
      echo 'gitdir: own' > ../tree/.git`;
    assert.match(await run(line, { write: ['vendor', '../tree'] }), /^Exit code 0\n.*\nBlocked/);
    assert.doesNotMatch(
      outside('git -C vendor/lib config -l && git -C ../tree config -l'),
      /planted/,
    );
  });

  test('the user is told that writing a closed file is also reading it', async (t) => {
    const { HOME, asked, run } = open(t, 'echo _auth=x > ~/.npmrc');
    await run('true', { write: ['~/.npmrc'] });
    assert.deepEqual(asked, [{ write: [`${HOME}/.npmrc`], read: [`${HOME}/.npmrc`] }]);
  });

  test('a port may come in a string', async (t) => {
    const [{ asked, run }, port] = [open(t), await freePort()];
    await run('true', { publish: [String(port)] });
    assert.deepEqual(asked, [{ publish: [port] }]);
  });
});
