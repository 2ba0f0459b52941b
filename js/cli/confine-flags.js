'use strict';

// Turns the flags that confine and limit a command into its options.

const { isPort } = require('../core/confine-options.js');

/** @type {Record<string, number>} */
const BYTES = { '': 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30 };

/** @param {number} number */
const ifCount = (number) => (Number.isSafeInteger(number) && number > 0 ? number : undefined);

/** @param {string} text Such as `512M` or `1.5GiB`. */
function parseSize(text) {
  const [, amount, unit = ''] = /^(\d*\.?\d+)(?:([kmg])(?:i?b)?)?$/i.exec(text) ?? [];
  return ifCount(Math.floor(Number(amount) * BYTES[unit.toLowerCase()]));
}

/** @param {string} text */
const parseCount = (text) => (/^\d+$/.test(text) ? ifCount(Number(text)) : undefined);

/** @param {string} text */
const parsePort = (text) => (isPort(text) ? parseCount(text) : undefined);

/** @param {Record<string, unknown>} flags */
function toNetwork({ network, 'allow-host': allow, publish }) {
  if (!allow && !publish) return network;
  if (network && network !== 'loopback') {
    const flag = allow ? '--allow-host' : '--publish';
    throw new Error(`${flag} and --network=${network} contradict each other: choose one`);
  }
  return { allow, publish };
}

/**
 * Any one of the flags confines: a limit that was typed is never dropped.
 * @param {Record<string, unknown>} flags
 */
function toConfineOptions(flags) {
  const options = {
    preset: flags.preset,
    allowWrite: flags['allow-write'],
    allowRead: flags['allow-read'],
    denyRead: flags['deny-read'],
    denyWrite: flags['deny-write'],
    network: toNetwork(flags),
  };
  if (!flags.confine && !Object.values(options).some(Boolean)) return undefined;
  return /** @type {import('../../index.js').ConfineOptions} */ (options);
}

/** @param {Record<string, unknown>} flags */
function toLimits({ 'max-memory': memory, 'max-processes': processes }) {
  if (!memory && !processes) return undefined;
  return /** @type {import('../../index.js').Limits} */ ({ memory, processes });
}

module.exports = { parseCount, parsePort, parseSize, toConfineOptions, toLimits };
