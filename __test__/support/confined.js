// What the suites about `confine` share.
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const path = require('node:path');
const { confinementSupport } = require('../..');
const { inHost } = require('./host');
const needs = require('./needs');
const { scratch } = require('./scratch');
const { currentUser } = require('./users');

const support = confinementSupport();
const unavailable = !support.available && `needs confinement: ${support.reason}`;

const noLoopback = unavailable || (!support.loopback && 'needs user and network namespaces');
const noMounts = unavailable || (!support.deniedPaths && 'needs user and mount namespaces');

// Without this, a fault in `confinementSupport` would skip every suite, and all would look well.
if (process.env.REQUIRE_CONFINEMENT && !needs.linux && (noLoopback || noMounts)) {
  throw new Error(`REQUIRE_CONFINEMENT is set, and this suite ${noLoopback || noMounts}`);
}

/** Values for a test's `skip` option, as in needs.js. */
const needsConfined = {
  writes: unavailable,
  loopback: noLoopback,
  namespaces: noLoopback || noMounts,
  /** For `WITHOUT_NAMESPACES`. */
  refusal: unavailable || (support.loopback && needs.program('unshare')),
  enforced: (what) =>
    unavailable || (support.notEnforced.find((gap) => gap.startsWith(what)) ?? false),
};

// The limit is set inside a new user namespace, and holds there alone.
const FORBID = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"';
/** The launcher of a host to which namespaces are refused. */
const WITHOUT_NAMESPACES = support.loopback ? ['unshare', '-Ur', 'sh', '-c', FORBID, 'sh'] : [];

// The proxy would hand its connections to this machine's own, and tests stay on loopback.
for (const name of Object.keys(process.env)) {
  if (/^(https?|all|no)_proxy$/i.test(name)) delete process.env[name];
}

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
function callsAs(t, user, calls, launcher) {
  const scenario = async ({ sandboxExec }, calls) => {
    const results = [];
    for (const call of calls) results.push(await sandboxExec(...call));
    return results;
  };
  return inHost(t, scenario, calls, { user, launcher });
}

/** Has a server greet its clients at `address` until the test ends. */
async function greeter(t, address) {
  const server = net.createServer((socket) => socket.on('error', () => {}).end('hello'));
  t.after(() => server.close());
  await once(server.listen(address), 'listening');
  return server.address();
}

/** An HTTP server on loopback until the test ends. `requests` has the heads of those that it got. */
async function webServer(t, answer = (_, response) => response.end('served'), host = '127.0.0.1') {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(request);
    answer(request, response);
  });
  t.after(() => server.close().closeAllConnections());
  await once(server.listen(0, host), 'listening');
  const { port } = server.address();
  return { address: `${host}:${port}`, port, requests, server };
}

/** A port of loopback that nobody had a moment ago. */
async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

module.exports = {
  WITHOUT_NAMESPACES,
  callsAs,
  folderOf,
  freePort,
  greeter,
  needsConfined,
  support,
  webServer,
};
