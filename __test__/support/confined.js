// What the suites about `confine` share.
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { confinementSupport } = require('../..');
const { inHost } = require('./host');
const { scratch } = require('./scratch');
const { currentUser } = require('./users');

const support = confinementSupport();
const unavailable = !support.available && `needs confinement: ${support.reason}`;

/** Values for a test's `skip` option, as in needs.js. */
const needsConfined = {
  writes: unavailable,
  loopback: unavailable || (!support.loopback && 'needs user and network namespaces'),
  enforced: (what) =>
    unavailable || (support.notEnforced.find((gap) => gap.startsWith(what)) ?? false),
};

/** A scratch folder that holds `files`, all of it owned by `user`. */
function folderOf(t, user = currentUser, files = {}) {
  const folder = scratch(t);
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  for (const name of user.uid ? ['.', ...fs.readdirSync(folder, { recursive: true })] : []) {
    fs.chownSync(path.join(folder, name), user.uid, user.gid);
  }
  return folder;
}

/** The results of `calls`, each the arguments of `sandboxExec`, made in turn by a host that `user` runs. */
function callsAs(t, user, calls) {
  const scenario = async ({ sandboxExec }, calls) => {
    const results = [];
    for (const call of calls) results.push(await sandboxExec(...call));
    return results;
  };
  return inHost(t, scenario, calls, { user });
}

/** Has a server greet its clients at `address` until the test ends. */
async function greeter(t, address) {
  const server = net.createServer((socket) => socket.on('error', () => {}).end('hello'));
  t.after(() => server.close());
  await once(server.listen(address), 'listening');
  return server.address();
}

module.exports = { callsAs, folderOf, greeter, needsConfined, support };
