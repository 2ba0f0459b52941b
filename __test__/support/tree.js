// Follows a command's processes through the files that fixtures/linger.js leaves in a folder.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { fixtureAt, shellLine } = require('./commands');
const { scratch } = require('./scratch');
const { currentUser } = require('./users');
const { until, withEnoughTime } = require('./wait');

/** A zombie counts as dead: where init does not reap, it stays listed for good. */
function isAlive(pid) {
  try {
    process.kill(pid, 0);
    if (process.platform === 'win32') return true;
    if (process.platform === 'linux')
      return !/\) [ZX] /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]).stdout);
  } catch (error) {
    if (error.code === 'ESRCH' || error.code === 'ENOENT') return false;
    throw error;
  }
}

function membersIn(folder) {
  const announcements = fs.readdirSync(folder).filter((name) => name.endsWith('.pid'));
  return announcements.map((name) => Number.parseInt(name, 10));
}

const survivorsIn = (folder) => membersIn(folder).filter(isAlive);

function killSurvivors(folder) {
  // Windows reuses pids at once. There the members leave by themselves when their folder goes.
  if (process.platform === 'win32') return;
  for (const pid of survivorsIn(folder)) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
}

/** A tree with no members yet. Whatever is left of it is ended with the test. */
function newTree(t, user = currentUser) {
  const folder = scratch(t, killSurvivors);
  if (user.uid) fs.chownSync(folder, user.uid, user.gid);

  const command = (...role) => fixtureAt(user, 'linger', folder, ...role);
  const has = (name) => fs.existsSync(path.join(folder, name));
  return {
    folder,
    has,
    command,
    line: (...role) => shellLine(command(...role)),
    members: () => membersIn(folder),
    survivors: () => survivorsIn(folder),
    ready: (size = 1) => until(() => membersIn(folder).length >= size, 'the tree is ready'),
    gone: () => until(() => survivorsIn(folder).length === 0, 'the tree is gone'),
    /** Resolves once a member has shown that it is running and can write to its stdout. */
    answers() {
      fs.writeFileSync(path.join(folder, 'poke'), '');
      return until(() => has('answer'), 'the tree answers');
    },
  };
}

/** The outcome of `run(tree, timeout)` in which the tree was ready before the timeout fired. */
function timeOutWhenReady(t, run) {
  return withEnoughTime(async (timeout) => {
    const tree = newTree(t);
    const result = await run(tree, timeout);
    return tree.members().length > 0 && { result, timeout, tree };
  });
}

/** The outcome of `run(tree, signal)`, aborted as soon as the tree has `size` members. */
async function abortWhenReady(t, run, size = 1) {
  const tree = newTree(t);
  const controller = new AbortController();
  const running = run(tree, controller.signal);
  await tree.ready(size);
  const abortedAt = performance.now();
  controller.abort();
  const result = await running;
  return { result, tree, stoppingTime: performance.now() - abortedAt };
}

module.exports = { abortWhenReady, isAlive, newTree, survivorsIn, timeOutWhenReady };
