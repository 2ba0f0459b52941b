// Who runs a host. A user is the ids to start it with and the copies of Node and the package it can read.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT } = require('./commands');
const needs = require('./needs');
const { scratch } = require('./scratch');

const currentUser = { node: process.execPath, root: ROOT };

const NOT_NEEDED_TO_RUN = new Set(['.git', 'node_modules', 'target']);

/** The current user, or under root an unprivileged one. */
function ordinaryUser(t) {
  if (needs.root) return currentUser;

  // Process limits count by uid, so take one that nothing else is likely to use.
  const uid = 60_000 + (process.pid % 1000);
  const user = { ...currentUser, uid, gid: uid };
  const canLoad = spawnSync(user.node, ['-e', 'require(process.argv[1])', ROOT], {
    uid,
    gid: uid,
    cwd: '/',
  });
  if (canLoad.status === 0) return user;

  // The checkout or Node lies in a folder that only root may enter.
  const copy = scratch(t);
  const filter = (source) => !NOT_NEEDED_TO_RUN.has(path.relative(ROOT, source));
  fs.cpSync(ROOT, copy, { recursive: true, filter });
  fs.copyFileSync(user.node, path.join(copy, 'node'));
  spawnSync('chmod', ['-R', 'a+rX', copy]);
  return { ...user, node: path.join(copy, 'node'), root: copy };
}

/** Everyone the guarantees are checked for. */
const USERS = [
  { name: 'root', become: () => currentUser, skip: needs.root },
  { name: 'an ordinary user', become: ordinaryUser },
];

module.exports = { USERS, currentUser, ordinaryUser };
