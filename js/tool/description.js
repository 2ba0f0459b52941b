'use strict';

// Tells the model how a tool behaves under the options that it was made with.

const { wordLimit } = require('../core/result.js');
const { list } = require('./notes.js');
const { ON_WINDOWS } = require('./settings.js');

/** @typedef {import('../core/engine-session.js').CallOptions} CallOptions */

/** A longer list is cut short, since the description goes with every request. */
const MOST_LISTED = 30;

const OWN_LOOPBACK = "Your localhost is private: the host's servers are not on it.";

const NETWORK = {
  none: 'There is no network.',
  loopback: `There is no network beyond localhost. ${OWN_LOOPBACK}`,
  all: 'The network is open.',
};

/** @param {CallOptions} options */
const shellName = ({ shell }) => shell ?? (ON_WINDOWS ? 'cmd.exe' : '/bin/sh');

/** @param {string[]} items */
const quoteAll = (items) =>
  list(
    items.map((item) => JSON.stringify(item)),
    MOST_LISTED,
  );

/** @param {NonNullable<CallOptions['confine']>} confine */
function describeWritable({ preset, allowWrite }) {
  const listed = allowWrite?.length ? [quoteAll(allowWrite)] : [];
  if (preset) return ['the project', ...listed, 'package caches', 'a private /tmp'];
  return allowWrite ? listed : ['the starting directory'];
}

/** @param {NonNullable<CallOptions['confine']>} confine */
function describeNetwork({ preset, network }) {
  if (typeof network !== 'object' || network === null) {
    return NETWORK[network ?? (preset ? 'loopback' : 'none')];
  }
  const { allow, asks, publish } = network;
  const own =
    publish.length > 0
      ? `${OWN_LOOPBACK} The user can open your ports ${publish.join(', ')}.`
      : OWN_LOOPBACK;
  const others = asks ? "need the user's approval" : 'are blocked';
  if (allow.length === 0) return `Hosts beyond localhost ${others}. ${own}`;
  return `Beyond localhost you can reach ${quoteAll(allow)}, with the proxy variables left as they are. Other hosts ${others}. ${own}`;
}

/** @param {CallOptions} options */
function describeConfinement({ confine }) {
  if (!confine) return [];
  const { preset, denyRead = [], denyWrite = [] } = confine;
  const folders = describeWritable(confine).join(', ');
  return [
    `You can write only in ${folders && `${folders} and `}$TMPDIR. ${describeNetwork(confine)}`,
    ...(preset
      ? [
          "The host's /tmp is hidden. Git's settings and hooks are read-only. Credentials such as ~/.ssh are closed, and ~/.npmrc shows without its tokens.",
        ]
      : []),
    ...(denyWrite.length > 0 ? [`You cannot change ${quoteAll(denyWrite)}.`] : []),
    ...(denyRead.length > 0 ? [`You cannot read ${quoteAll(denyRead)}.`] : []),
  ];
}

/** @param {CallOptions} options */
function describeLimits({ limits = {} }) {
  const set = /** @type {const} */ (['memory', 'processes']).flatMap((limit) => {
    const most = limits[limit];
    return most ? wordLimit(limit, most) : [];
  });
  return set.length > 0 ? [`A command is stopped if it passes ${set.join(' or ')}.`] : [];
}

/**
 * @param {CallOptions} options
 * @param {boolean} canAsk Whether somebody is asked about what the whitelist lacks.
 */
function describePolicy({ policy }, canAsk) {
  const { shell_whitelist: whitelist, shell_blacklist: blacklist } = policy ?? {};
  const lines = [];
  if (whitelist?.length) {
    const others = canAsk ? "need the user's approval" : 'are refused';
    lines.push(`A policy allows these commands, and others ${others}: ${quoteAll(whitelist)}.`);
  }
  if (blacklist?.length) lines.push(`A policy refuses these commands: ${quoteAll(blacklist)}.`);
  return lines;
}

/**
 * What the sandbox's guards will do to a command. Each guard's line belongs in this list.
 * @param {CallOptions} options
 * @param {boolean} [canAsk]
 */
const describeGuards = (options, canAsk = false) => [
  'Long output is summarized, and the reply names a full log: read that instead of running the command again.',
  'A secret shows as a mask such as [REDACTED:k7f2qa], and equal values have the same name. Write a mask whole in a command, a here-document or an input, and its real value takes its place as data.',
  ...describeConfinement(options),
  ...describeLimits(options),
  ...describePolicy(options, canAsk),
];

module.exports = { describeGuards, shellName };
