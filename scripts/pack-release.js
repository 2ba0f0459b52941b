'use strict';

// Packs a release: a package for each platform's binaries, and a main package that lists them as
// optional dependencies.
//
//   pack-release.js [--scope=NAME] [--repository=URL] [--from=native] [--to=target/npm] [PLATFORM...]

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { binariesIn, needsSupervisor, packageFor } = require('../js/core/platform.js');
const manifest = require('../package.json');
const { noticesFor } = require('./notices.js');
const { NPM, OUTSIDE_NPM } = require('./npm.js');

const root = path.dirname(__dirname);
const DEFAULT_DESTINATION = path.join(root, 'target', 'npm');

/** Each platform's Rust target. */
const PLATFORMS = new Map([
  ['darwin-arm64', 'aarch64-apple-darwin'],
  ['darwin-x64', 'x86_64-apple-darwin'],
  ['linux-arm64-gnu', 'aarch64-unknown-linux-gnu'],
  ['linux-arm64-musl', 'aarch64-unknown-linux-musl'],
  ['linux-x64-gnu', 'x86_64-unknown-linux-gnu'],
  ['linux-x64-musl', 'x86_64-unknown-linux-musl'],
  ['win32-x64-msvc', 'x86_64-pc-windows-msvc'],
]);

/**
 * @typedef {object} Release
 * @property {string[]} platforms
 * @property {string} native Has a folder of binaries for each platform.
 * @property {string} destination
 * @property {string} [scope] Of the platform packages. npm takes such names without one for spam.
 * @property {string} [repository] Its URL, which npm compares with the workflow that publishes.
 */

/**
 * @param {string} platform
 * @param {Release} release
 */
function nameOf(platform, { scope }) {
  return scope ? `@${scope.replace(/^@/, '')}/${packageFor(platform)}` : packageFor(platform);
}

/** @param {Release} release */
const repositoryOf = ({ repository }) =>
  repository && { type: 'git', url: `git+${repository}.git` };

/**
 * The fields by which a package manager picks the package.
 * @param {string} platform
 */
function requirementsOf(platform) {
  const [system, processor, library] = platform.split('-');
  const libc = system === 'linux' ? [library === 'gnu' ? 'glibc' : library] : undefined;
  return { os: [system], cpu: [processor], libc };
}

/**
 * @param {string} folder
 * @param {object} contents
 */
function writeManifest(folder, contents) {
  fs.writeFileSync(path.join(folder, 'package.json'), `${JSON.stringify(contents, null, 2)}\n`);
}

/**
 * @param {string} folder
 * @param {string} platform
 * @param {Release} release
 */
function layOutPlatform(folder, platform, release) {
  const target = PLATFORMS.get(platform);
  if (!target) throw new Error(`${platform} is not one of ${[...PLATFORMS.keys()].join(', ')}`);
  const { addon, supervisor, standIn } = binariesIn(path.join(release.native, platform));
  for (const binary of needsSupervisor(platform) ? [addon, supervisor, standIn] : [addon]) {
    if (!fs.existsSync(binary)) throw new Error(`${binary} is missing`);
    const copy = path.join(folder, path.basename(binary));
    fs.copyFileSync(binary, copy);
    // A workflow's artifacts come back without their run bit.
    fs.chmodSync(copy, 0o755);
  }

  const description = `The ${platform} binaries of ${manifest.name}`;
  fs.copyFileSync(path.join(root, 'LICENSE'), path.join(folder, 'LICENSE'));
  fs.writeFileSync(path.join(folder, 'NOTICES'), noticesFor(target));
  fs.writeFileSync(path.join(folder, 'README.md'), `${description}. Install that package.\n`);
  writeManifest(folder, {
    name: nameOf(platform, release),
    version: manifest.version,
    description,
    license: manifest.license,
    repository: repositoryOf(release),
    main: path.basename(addon),
    engines: manifest.engines,
    ...requirementsOf(platform),
    // Yarn would keep the package zipped, and a program cannot run from there.
    preferUnplugged: true,
  });
}

/**
 * The sources and the build script stay in, for the platforms that have no package.
 * @param {string} folder
 * @param {Release} release
 */
function layOutMain(folder, release) {
  const files = manifest.files.filter((entry) => entry !== 'native/');
  for (const entry of [...files, manifest.main, 'README.md', 'LICENSE']) {
    // For a pattern its whole folder is copied, and npm picks from that.
    const source = entry.replace(/\/[^/]*\*.*/, '');
    fs.cpSync(path.join(root, source), path.join(folder, source), { recursive: true });
  }
  writeManifest(folder, {
    ...manifest,
    repository: repositoryOf(release),
    files,
    scripts: { build: manifest.scripts.build },
    devDependencies: undefined,
    overrides: undefined,
    optionalDependencies: Object.fromEntries(
      [...PLATFORMS.keys()].map((platform) => [nameOf(platform, release), manifest.version]),
    ),
  });
}

/**
 * @param {Release} release
 * @returns {Record<string, string>} The tarball of each package, by the package's name.
 */
function packRelease(release) {
  const { platforms, destination } = release;
  const stage = fs.mkdtempSync(path.join(os.tmpdir(), 'aioson-release-'));
  try {
    const names = [...platforms.map((platform) => nameOf(platform, release)), manifest.name];
    const folderOf = (/** @type {string} */ name) => path.join(stage, name);
    for (const name of names) fs.mkdirSync(folderOf(name), { recursive: true });
    for (const platform of platforms) {
      layOutPlatform(folderOf(nameOf(platform, release)), platform, release);
    }
    layOutMain(folderOf(manifest.name), release);

    fs.mkdirSync(destination, { recursive: true });
    const [program, ...args] = [...NPM, 'pack', '--loglevel=error', ...names.map(folderOf)];
    const listing = execFileSync(program, args, { cwd: destination, env: OUTSIDE_NPM });
    const files = listing.toString().trim().split(/\r?\n/);
    return Object.fromEntries(
      names.map((name, index) => [name, path.join(destination, files[index])]),
    );
  } finally {
    fs.rmSync(stage, { recursive: true, force: true });
  }
}

/** @returns {Release} */
function readArguments() {
  const text = /** @type {const} */ ({ type: 'string' });
  const { values, positionals } = parseArgs({
    options: { scope: text, repository: text, from: text, to: text },
    allowPositionals: true,
  });
  return {
    platforms: positionals.length > 0 ? positionals : [...PLATFORMS.keys()],
    native: values.from ?? path.join(root, 'native'),
    destination: values.to ?? DEFAULT_DESTINATION,
    scope: values.scope,
    repository: values.repository,
  };
}

if (require.main === module) {
  try {
    const release = readArguments();
    // All that is there gets published, so nothing of an earlier release may stay.
    if (release.destination === DEFAULT_DESTINATION) {
      fs.rmSync(DEFAULT_DESTINATION, { recursive: true, force: true });
    }
    console.log(Object.values(packRelease(release)).join('\n'));
  } catch (error) {
    console.error(`Could not pack the release: ${/** @type {Error} */ (error).message}`);
    process.exitCode = 1;
  }
}

module.exports = { packRelease, PLATFORMS };
