'use strict';

// Where a tool's logs go, and how they are removed.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/**
 * @typedef {object} Logs
 * @property {() => { logDir?: string, logError?: string }} prepare Call before each run.
 * @property {(result: import('../../index.js').Result) => void} record Call after each run.
 * @property {() => Promise<void>} remove
 */

/** The retries are for Windows, where a file that was just closed can still be busy. */
const THOROUGHLY = { recursive: true, force: true, maxRetries: 3 };

/**
 * The private folders of all open tools, which share one listener on the process.
 * @type {Set<string>}
 */
const removedAtExit = new Set();

function removeAllNow() {
  for (const folder of removedAtExit) {
    try {
      fs.rmSync(folder, THOROUGHLY);
    } catch {
      // A leftover folder must not change how the process exits.
    }
  }
}

/** `mkdtemp` gives it mode 0700. */
function makePrivateFolder() {
  const folder = fs.mkdtempSync(path.resolve(os.tmpdir(), 'aioson-logs-'));
  if (removedAtExit.size === 0) process.on('exit', removeAllNow);
  removedAtExit.add(folder);
  return folder;
}

/** @param {string} folder */
async function removePrivateFolder(folder) {
  await fs.promises.rm(folder, THOROUGHLY);
  removedAtExit.delete(folder);
  if (removedAtExit.size === 0) process.off('exit', removeAllNow);
}

/**
 * A command or a cleaner may have removed it, and whatever took its place is open to others.
 * @param {string} folder
 */
function isStillPrivate(folder) {
  const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return false;
  return !process.geteuid || (stats.uid === process.geteuid() && (stats.mode & 0o077) === 0);
}

/** @returns {Logs} */
function privateLogs() {
  /** @type {string[]} The newest is first. */
  const folders = [];
  return {
    prepare() {
      try {
        if (folders.length === 0 || !isStillPrivate(folders[0])) {
          folders.unshift(makePrivateFolder());
        }
        return { logDir: folders[0] };
      } catch (error) {
        const { code } = /** @type {NodeJS.ErrnoException} */ (error);
        return { logError: `cannot make a temporary folder: ${code}` };
      }
    },
    record() {},
    async remove() {
      await Promise.all(folders.map(removePrivateFolder));
    },
  };
}

/**
 * In the caller's folder, only the files that results have named are ours.
 * @param {string} logDir
 * @returns {Logs}
 */
function logsIn(logDir) {
  /** @type {string[]} */
  const files = [];
  return {
    prepare: () => ({ logDir }),
    record({ truncated = {} }) {
      files.push(...Object.values(truncated).flatMap(({ logFile }) => logFile ?? []));
    },
    async remove() {
      await Promise.all(files.map((file) => fs.promises.rm(file, { force: true })));
    },
  };
}

/** @param {string | undefined} logDir */
const openLogs = (logDir) => (logDir === undefined ? privateLogs() : logsIn(logDir));

module.exports = { openLogs };
