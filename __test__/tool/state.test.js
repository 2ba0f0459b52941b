// When a command's directory and variables become those of later commands.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const needs = require('../support/needs');
const { scratch } = require('../support/scratch');
const { PATIENCE: wait, until } = require('../support/wait');
const { heldCommand, jobIn, newShell } = require('./support');

/** A shell in a folder that holds the folders `a` and `b`. `ended` has the ids of its ended commands. */
function inProject(t, options) {
  const cwd = scratch(t);
  for (const name of ['a', 'b']) fs.mkdirSync(path.join(cwd, name));
  const ended = new Set();
  return { cwd, ended, ...newShell(t, { cwd, onResult: ({ id }) => ended.add(id), ...options }) };
}

describe('state', { skip: needs.posixShell }, () => {
  /** A shell whose first job has moved to `a` and ended, with nobody looking. */
  async function afterUnseenEnd(t) {
    const shell = inProject(t);
    const held = heldCommand(t);
    jobIn(await shell.run(`cd a; STAGE=slow; ${held.line}`, { until: 'waiting' }));
    held.release();
    await until(() => shell.ended.has(1), 'the job has ended');
    return shell;
  }

  test('of a job that ended unseen waits for the reply that tells of it', async (t) => {
    const { cwd, run } = await afterUnseenEnd(t);
    const reply = await run('echo "<$STAGE>$PWD"');
    assert.match(reply, /^Exit code 0\nJob 1 ended/);
    assert.ok(reply.includes(`\nThis command started in ${cwd}, before that job's`), reply);
    assert.ok(reply.endsWith(`The directory is now ${cwd}/a\n[output]\n<>${cwd}`), reply);
    assert.equal(await run('echo "<$STAGE>$PWD"'), `Exit code 0\n[output]\n<slow>${cwd}/a`);
  });

  test('of the command that a reply is about wins over that of an earlier job', async (t) => {
    const { cwd, run } = await afterUnseenEnd(t);
    assert.ok((await run('cd b')).includes(`The directory is now ${cwd}/b\n`));
    assert.equal(await run('echo $STAGE $PWD'), `Exit code 0\n[output]\nslow ${cwd}/b`);
  });

  test('of a command that prompted carries over', { skip: needs.linux }, async (t) => {
    const { cwd, run, job } = inProject(t);
    const id = jobIn(await run('cd a; printf "Name: "; read NAME', { tty: true, wait }));
    const end = await job(id, { input: 'Ann\n', wait });
    assert.ok(end.startsWith(`Job 1 ended. Exit code 0\nThe directory is now ${cwd}/a\n`), end);
    assert.equal(await run('echo $NAME'), 'Exit code 0\n[output]\nAnn');
  });

  test('does not carry over with a reply that nobody reads', async (t) => {
    const controller = new AbortController();
    const { cwd, run } = inProject(t, { onResult: () => controller.abort() });
    await run('cd a', {}, { signal: controller.signal });
    assert.equal(await run('pwd'), `Exit code 0\n[output]\n${cwd}`);
  });

  test('that is lost is told of', async (t) => {
    const { cwd, run } = inProject(t);
    assert.match(await run('cd a; exec true'), /^Exit code 0\n.*did not carry over/);
    assert.equal(await run('pwd'), `Exit code 0\n[output]\n${cwd}`);
  });
});
