'use strict';

// What `confine`, `limits` and a request for access accept.

const check = require('./checks.js');
const { ranges } = require('./defaults.js');

/** @type {import('./wire.js').Network[]} */
const NETWORKS = ['none', 'loopback', 'all'];
/** @type {import('./wire.js').Preset} */
const PROJECT = 'project';

/** The last label of a name starts with no digit, since a resolver reads `127.1` as an address. */
const NAME = /^(\*\.)?([\w-]+\.)*[a-z_-][\w-]*\.?$/i;
const LONGEST_NAME = 253;
const HIGHEST_PORT = 65535;
const MOST_PORTS = 256;

/** @param {string} entry */
function isHostEntry(entry) {
  const { isIPv4, isIPv6 } = require('node:net');
  const [, inBrackets, host, port] = /^(?:\[([\da-f:.]+)\]|([^:]+))(?::(\d+))?$/i.exec(entry) ?? [];
  if (Number(port) < 1 || Number(port) > HIGHEST_PORT) return false;
  if (inBrackets !== undefined) return isIPv6(inBrackets);
  return host !== undefined && host.length <= LONGEST_NAME && (isIPv4(host) || NAME.test(host));
}

/** @type {check.Check<string>} */
function checkHostEntry(value, name) {
  const entry = check.string(value, name);
  if (isHostEntry(entry)) return entry;
  throw new TypeError(
    `${name} must be a host such as example.com, *.example.com, 127.0.0.1:5432 or [::1]:5432, with no scheme or path`,
  );
}

const checkPort = check.wholeNumber(`a port from 1 to ${HIGHEST_PORT}`, 1, HIGHEST_PORT);

const checkHosts = check.array('hosts', checkHostEntry, ranges.mostHosts);
const checkPorts = check.array('ports', checkPort, MOST_PORTS);
const checkPaths = check.array('paths', check.filledOsString);

/** @type {Record<keyof import('../../index.js').AllowedHosts, check.Check>} */
const HOSTS_OPTIONS = {
  allow: checkHosts,
  ask: check.callback,
  publish: (value, name) => [...new Set(checkPorts(value, name))],
};

/**
 * JSON leaves `ask` out, so `asks` tells the addon of it.
 * @type {check.Check}
 */
function checkNetwork(value, name) {
  if (NETWORKS.some((network) => network === value)) return value;
  if (!check.isRecord(value)) {
    throw new TypeError(`${name} must be 'none', 'loopback' or 'all', or { allow, ask }`);
  }
  const hosts = check.object(HOSTS_OPTIONS)(value, name);
  return { allow: [], publish: [], ...hosts, asks: 'ask' in hosts };
}

/** @type {Record<keyof import('../../index.js').ConfineOptions & keyof import('./wire.js').ConfineOptions, check.Check>} */
const CONFINE_OPTIONS = {
  allowWrite: checkPaths,
  network: checkNetwork,
  allowRead: checkPaths,
  denyRead: checkPaths,
  denyWrite: checkPaths,
  preset: check.oneOf(PROJECT),
};

/** @type {check.Check} */
function checkConfine(value, name) {
  if (typeof value === 'boolean') return value ? {} : undefined;
  if (value === PROJECT) return { preset: value };
  if (check.isRecord(value)) return check.object(CONFINE_OPTIONS)(value, name);
  const { message } = check.wrongType(name, 'true, false or an object', value);
  throw new TypeError(`${message}. The one preset is '${PROJECT}'`);
}

/** @type {Record<keyof import('../../index.js').Access & keyof import('./wire.js').Access, check.Check>} */
const ACCESS = { write: checkPaths, read: checkPaths, hosts: checkHosts, publish: checkPorts };

/** @type {check.Check<import('../../index.js').Access>} */
const checkAccess = check.object(ACCESS);

/** @param {string} unit */
const checkCount = (unit) =>
  check.wholeNumber(`a whole number of ${unit} above 0`, 1, Number.MAX_SAFE_INTEGER);

/** @type {Record<keyof import('../../index.js').Limits & keyof import('./wire.js').Limits, check.Check>} */
const LIMITS = { memory: checkCount('bytes'), processes: checkCount('processes') };

module.exports = {
  checkAccess,
  checkConfine,
  checkHostEntry,
  checkPort,
  LIMITS,
  NETWORKS,
  PROJECT,
};
