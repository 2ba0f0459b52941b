'use strict';

// The field `access`, with which the model asks for what the sandbox has blocked, and the words about it.

const fs = require('node:fs');
const { isIP, isIPv6 } = require('node:net');
const os = require('node:os');
const path = require('node:path');
const check = require('../core/checks.js');
const { checkAccess } = require('../core/confine-options.js');
const { readLeniently } = require('./form.js');

/** @typedef {import('../../index.js').Access} Access */
/** @typedef {InstanceType<typeof import('../core/engine-session.js').EngineSession>} Session */

/** Each kind of access, with the option and the flag that grant it from the start. */
const KINDS = /** @type {const} */ ({
  write: {
    words: 'writing',
    option: 'allowWrite',
    flag: '--allow-write',
    items: 'string',
    description: 'Files or folders to write. End a folder that is still to be made with "/".',
  },
  read: {
    words: 'reading',
    option: 'allowRead',
    flag: '--allow-read',
    items: 'string',
    description: "Closed files or folders to read, or those in the host's /tmp.",
  },
  hosts: {
    words: 'connecting to',
    option: 'network.allow',
    flag: '--allow-host',
    items: 'string',
    description: 'Such as "example.com", or "localhost:5432" for a server on the host.',
  },
  publish: {
    words: 'publishing port',
    option: 'network.publish',
    flag: '--publish',
    items: 'integer',
    description: 'Ports of your servers that the user is to open on 127.0.0.1.',
  },
});

const WEB_PORTS = [80, 443];
/** To remove or replace a file is to change its folder. What is "busy" is itself in the way. */
const REPLACING = /(^|[ ,])(remov|renam|unlink|delet|rmdir|lock )/i;
/** How output tells whether a missing path was to be a folder or a file. */
const MAKING_FOLDER = /mkdir|directory|\bdir\b/i;
const MAKING_FILE = /open|touch|creat|sh:/i;

/** @type {import('./form.js').Field} */
const ACCESS = {
  type: 'object',
  description:
    'What this command needs beyond the sandbox. The user is asked first, and a yes holds for later commands.',
  properties: Object.fromEntries(
    Object.entries(KINDS).map(([kind, { items, description }]) => [
      kind,
      { type: 'array', items: { type: items }, description },
    ]),
  ),
  check(value, name) {
    // A model that must fill in every list sends `null` for the others.
    const lists = Object.entries(check.record(value, name)).filter(([, list]) => list !== null);
    const access = Object.fromEntries(lists);
    if (Array.isArray(access.publish)) {
      access.publish = access.publish.map((port) => readLeniently(port, 'integer'));
    }
    return checkAccess(access, name);
  },
};

/** @param {Access} access */
const kindsIn = (access) =>
  /** @type {(keyof Access)[]} */ (Object.keys(KINDS)).filter((kind) => access[kind]?.length);

/**
 * @param {Access} access
 * @returns {Access | undefined} Nothing, if all are empty.
 */
function withoutEmptyLists(access) {
  const lists = kindsIn(access).map((kind) => [kind, access[kind]]);
  return lists.length > 0 ? Object.fromEntries(lists) : undefined;
}

/**
 * Nothing is left out, since a person decides on it.
 * @param {Access} access
 */
const wordAccess = (access) =>
  kindsIn(access)
    .flatMap((kind) => access[kind]?.map((item) => `${KINDS[kind].words} ${JSON.stringify(item)}`))
    .join(', ');

/** @param {Access} access */
function nobodyToAskNote(access) {
  const ways = kindsIn(access).map((kind) => `confine.${KINDS[kind].option} (${KINDS[kind].flag})`);
  return `There is nobody to ask for ${wordAccess(access)}. The user can allow it with ${ways.join(' and ')}, or have requests answered with the option approveAccess or an MCP client that has elicitation.`;
}

/** @param {Access} access */
function grantNotes(access) {
  const addresses = access.publish?.map((port) => `127.0.0.1:${port}`).join(', ');
  const reach = addresses ? [`The user can connect to ${addresses}.`] : [];
  return [`Allowed from now on: ${wordAccess(access)}.`, ...reach];
}

/**
 * @param {string} folder
 * @param {string} file
 */
const holds = (folder, file) => `${file}/`.startsWith(path.join(folder, '/'));

/**
 * The resolved path, if writing there can be asked for.
 * @param {string} place
 * @param {Session} session
 */
function closedPlace(place, session) {
  try {
    return session.missingAccess({ write: [place] }).write[0];
  } catch {
    return undefined;
  }
}

/**
 * What to ask for in order to create or change `file`: `../wt/` for `../wt/.git`, if `../wt` is missing.
 * @param {string} file
 * @param {string} output
 * @param {Session} session
 */
function placeToWrite(file, output, session) {
  const [folder, name] = [path.dirname(file), path.basename(file)];
  // A home is too much to suggest, be it the user's or the command's.
  const homes = () => [os.homedir(), closedPlace('~/', session)];
  const wholeFolder = () =>
    homes().some((home) => home && holds(folder, home)) ? undefined : folder;
  if (fs.existsSync(file)) {
    const lines = output.split('\n').filter((line) => line.includes(name));
    const isReplaced = lines.some((line) => REPLACING.test(line) && !/busy/i.test(line));
    return isReplaced && closedPlace(folder, session) ? wholeFolder() : file;
  }
  let missing = file;
  while (!fs.existsSync(path.dirname(missing))) missing = path.dirname(missing);
  if (missing !== file || MAKING_FOLDER.test(output)) return `${missing}/`;
  // A new file needs its whole folder. Where that is out of the question, `~/venv` may be no file.
  return wholeFolder() ?? (path.extname(name) || MAKING_FILE.test(output) ? undefined : `${file}/`);
}

/**
 * The access that would lift one denial.
 * @param {import('../../index.js').Denial} denial
 * @param {string} output
 * @param {Session} session
 * @returns {Access}
 */
function accessFor(denial, output, session) {
  if (denial.kind === 'read') return { read: [denial.path] };
  if (denial.kind === 'network') {
    const { host, port } = denial;
    const needsPort = !WEB_PORTS.includes(port) || host === 'localhost' || isIP(host);
    return { hosts: [needsPort ? `${isIPv6(host) ? `[${host}]` : host}:${port}` : host] };
  }
  const place = placeToWrite(denial.path, output, session);
  return { write: place ? [place] : [] };
}

/**
 * All that can be asked for to lift a command's denials.
 * @param {import('../../index.js').Reading} news
 * @param {Session} session
 */
function suggestAccess({ denials = [], stdout }, session) {
  /** @type {Record<'write' | 'read' | 'hosts', string[]>} */
  const all = { write: [], read: [], hosts: [] };
  for (const denial of denials) {
    try {
      const missing = session.missingAccess(accessFor(denial, stdout, session));
      for (const kind of /** @type {const} */ (['write', 'read', 'hosts'])) {
        all[kind] = [...new Set([...all[kind], ...missing[kind]])];
      }
    } catch {
      // It cannot be granted, as what the caller has denied cannot.
    }
  }
  const access = withoutEmptyLists(all);
  return access && session.redact(JSON.stringify(access));
}

module.exports = {
  ACCESS,
  grantNotes,
  nobodyToAskNote,
  suggestAccess,
  withoutEmptyLists,
  wordAccess,
};
