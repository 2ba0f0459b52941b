'use strict';

// Finds the binaries on first use. Only success is remembered: a failure such as running out of
// descriptors may be over by the next call.

const fs = require('node:fs');
const { locateBinaries, NEEDS_SUPERVISOR } = require('./platform.js');

/** @type {import('./addon.js').Addon | undefined} */
let loadedAddon;
/** @type {string | undefined} */
let readySupervisor;

/**
 * @param {'addon' | 'supervisor'} binary
 * @returns {string} Its path.
 */
function find(binary) {
  const { root, platform, [binary]: file } = locateBinaries();
  if (fs.statSync(file, { throwIfNoEntry: false })) return file;
  throw new Error(
    `aioson-sandbox has no ${binary} for ${platform}: ${file} is missing. ` +
      `To build it, install Rust and run "npm run build" in ${root}`,
  );
}

/**
 * @param {string} action
 * @param {unknown} cause
 */
function cannot(action, cause) {
  const reason = /** @type {Error} */ (cause).message;
  return new Error(`aioson-sandbox cannot ${action}: ${reason}`, { cause });
}

/** @returns {import('./addon.js').Addon} */
function requireAddon() {
  const file = find('addon');
  try {
    return require(file);
  } catch (cause) {
    throw cannot('load its addon', cause);
  }
}

/** @param {string} file */
function isExecutable(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Some packers and archives drop the run bit, so this puts it back. */
function prepareSupervisor() {
  if (!NEEDS_SUPERVISOR) return locateBinaries().supervisor;
  const file = find('supervisor');
  try {
    if (!isExecutable(file)) fs.chmodSync(file, 0o755);
    return file;
  } catch (cause) {
    throw cannot('make its supervisor executable', cause);
  }
}

function loadAddon() {
  loadedAddon ??= requireAddon();
  return loadedAddon;
}

function supervisorPath() {
  readySupervisor ??= prepareSupervisor();
  return readySupervisor;
}

module.exports = { loadAddon, supervisorPath };
