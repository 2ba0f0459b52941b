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
const MOST_PORTS = 256;

/** @param {unknown} port */
const isPort = (port) =>
  Number.isInteger(Number(port)) && Number(port) >= 1 && Number(port) <= 65535;

/** @param {string} entry */
function isHostEntry(entry) {
  const { isIPv4, isIPv6 } = require('node:net');
  const [, inBrackets, host, port] = /^(?:\[([\da-f:.]+)\]|([^:]+))(?::(\d+))?$/i.exec(entry) ?? [];
  if (port !== undefined && !isPort(port)) return false;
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

const checkHosts = check.array('hosts', checkHostEntry, ranges.mostHosts);
const checkPorts = check.array('ports', check.number('a port from 1 to 65535', isPort), MOST_PORTS);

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
  const hosts = check.checkOptions(value, HOSTS_OPTIONS, name, `${name}.`);
  return { allow: [], publish: [], ...hosts, asks: 'ask' in hosts };
}

const checkPaths = check.array('paths', check.filledOsString);

/** @type {Record<keyof import('../../index.js').ConfineOptions & keyof import('./wire.js').ConfineOptions, check.Check>} */
const CONFINE_OPTIONS = {
  allowWrite: checkPaths,
  network: checkNetwork,
  allowRead: checkPaths,
  denyRead: checkPaths,
  denyWrite: checkPaths,
  preset(value, name) {
    if (value !== PROJECT) throw new TypeError(`${name} must be '${PROJECT}'`);
    return value;
  },
};

/** @type {check.Check} */
function checkConfine(value, name) {
  if (typeof value === 'boolean') return value ? {} : undefined;
  if (value === PROJECT) return { preset: value };
  if (!check.isRecord(value)) {
    const { message } = check.wrongType(name, 'true, false or an object', value);
    throw new TypeError(`${message}. The one preset is '${PROJECT}'`);
  }
  return check.checkOptions(value, CONFINE_OPTIONS, name, `${name}.`);
}

/** @type {Record<keyof import('../../index.js').Access & keyof import('./wire.js').Access, check.Check>} */
const ACCESS = { write: checkPaths, read: checkPaths, hosts: checkHosts, publish: checkPorts };

/** @type {check.Check<import('../../index.js').Access>} */
const checkAccess = (value, name) =>
  check.checkOptions(check.record(value, name), ACCESS, name, `${name}.`);

/** @param {string} unit */
const checkCount = (unit) =>
  check.number(`a whole number of ${unit} above 0`, (n) => Number.isSafeInteger(n) && n > 0);

/** @type {Record<keyof import('../../index.js').Limits & keyof import('./wire.js').Limits, check.Check>} */
const LIMITS = { memory: checkCount('bytes'), processes: checkCount('processes') };

/** @type {check.Check} */
const checkLimits = (value, name) =>
  check.checkOptions(check.record(value, name), LIMITS, name, `${name}.`);

module.exports = { checkAccess, checkConfine, checkLimits, isHostEntry, isPort, NETWORKS, PROJECT };
