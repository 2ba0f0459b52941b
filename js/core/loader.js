'use strict';

// Finds the binaries on first use: a local build, or else the platform's package. Only success is
// remembered: a failure such as running out of descriptors may be over by the next call.

const fs = require('node:fs');
const path = require('node:path');
const { binariesIn, locateBinaries, needsSupervisor, packageFor } = require('./platform.js');

/** @typedef {import('./platform.js').Binaries} Binaries */

const BUNDLED =
  'aioson-sandbox has been bundled, and cannot find its binaries. Leave the package external, ' +
  'as with --external:aioson-sandbox in esbuild or serverExternalPackages in Next.js';

/**
 * The addon with the place it came from, so that the supervisor is of the same build.
 * @type {{ addon: import('./addon.js').Addon, binaries: Binaries } | undefined}
 */
let loaded;
/** @type {string | undefined} */
let readySupervisor;

/** @param {string} file */
const exists = (file) => fs.statSync(file, { throwIfNoEntry: false }) !== undefined;

const NAMES = { addon: 'addon', supervisor: 'supervisor', standIn: 'stand-in for bash' };

/**
 * @param {keyof typeof NAMES} binary
 * @param {Binaries} binaries
 * @param {string} reason
 */
function lacking(binary, { root, platform, [binary]: file }, reason = `${file} is missing`) {
  return new Error(
    `aioson-sandbox has no ${NAMES[binary]} for ${platform}: ${reason}. ` +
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

/** @param {string} manifest */
const readManifest = (manifest) => JSON.parse(fs.readFileSync(manifest, 'utf8'));

/** @param {string} name */
function findManifest(name) {
  try {
    return require.resolve(`${name}/package.json`);
  } catch (cause) {
    if (/** @type {NodeJS.ErrnoException} */ (cause).code === 'MODULE_NOT_FOUND') return undefined;
    throw cannot(`find ${name}`, cause);
  }
}

/**
 * Only a release lists platform packages, so no other install picks one up by its name.
 * @param {Binaries} local
 * @returns {Binaries}
 */
function findPrebuilt(local) {
  // A bundler has moved this code away from its package.
  if (!exists(path.join(local.root, 'js', 'core', 'loader.js'))) throw new Error(BUNDLED);
  const { optionalDependencies } = readManifest(path.join(local.root, 'package.json'));
  if (!optionalDependencies) throw lacking('addon', local);

  const isOurs = (/** @type {string} */ name) => path.basename(name) === packageFor(local.platform);
  const name = Object.keys(optionalDependencies).find(isOurs);
  if (!name) throw lacking('addon', local, 'there is no prebuilt one for this platform');

  const wanted = optionalDependencies[name];
  const remedy = `Install ${name}@${wanted}, or build the addon`;
  const manifest = findManifest(name);
  if (!manifest) throw lacking('addon', local, `an optional dependency is missing. ${remedy}`);
  const { version } = readManifest(manifest);
  if (version !== wanted) {
    throw lacking('addon', local, `the installed one is version ${version}. ${remedy}`);
  }

  const prebuilt = { ...local, ...binariesIn(path.dirname(manifest)) };
  if (!exists(prebuilt.addon)) throw lacking('addon', prebuilt);
  return prebuilt;
}

function requireAddon() {
  // As it is in a bundle that is an ES module.
  if (typeof __dirname === 'undefined') throw new Error(BUNDLED);
  const local = locateBinaries();
  const binaries = exists(local.addon) ? local : findPrebuilt(local);
  try {
    return { addon: require(binaries.addon), binaries };
  } catch (cause) {
    throw cannot('load its addon', cause);
  }
}

function load() {
  loaded ??= requireAddon();
  return loaded;
}

/**
 * Electron reads files inside its archive, but the system cannot start one. Packagers put a copy beside it.
 * @param {string} file
 */
function outsideArchive(file) {
  const unpacked = file.replace(/\.asar(?=[\\/])/, '.asar.unpacked');
  if (!process.versions.electron || unpacked === file) return file;
  if (exists(unpacked)) return unpacked;
  throw new Error(
    `aioson-sandbox cannot start ${file} from inside an archive: have the packager unpack it`,
  );
}

/**
 * Some packers and archives drop the run bit, so this puts it back.
 * @param {'supervisor' | 'standIn'} binary
 */
function prepare(binary) {
  const { binaries } = load();
  if (!needsSupervisor(binaries.platform)) return binaries[binary];
  const file = outsideArchive(binaries[binary]);
  // Not `accessSync`, for which Deno wants one more permission.
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) throw lacking(binary, binaries);
  try {
    if (!(stats.mode & fs.constants.S_IXUSR)) fs.chmodSync(file, 0o755);
    return file;
  } catch (cause) {
    throw cannot(`make its ${NAMES[binary]} executable`, cause);
  }
}

function loadAddon() {
  return load().addon;
}

function supervisorPath() {
  readySupervisor ??= prepare('supervisor');
  return readySupervisor;
}

function standInPath() {
  if (process.platform !== 'win32') return prepare('standIn');
  throw new Error('there is no stand-in for bash on Windows: run the client and this in WSL');
}

module.exports = { standInPath, loadAddon, supervisorPath };
