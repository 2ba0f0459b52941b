'use strict';

// Packs a release into target/npm/: a package for each platform's binaries in native/, and a main
// package that lists them as optional dependencies. Arguments name platforms; the default is all.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { binariesIn, needsSupervisor, packageFor } = require('../js/core/platform.js');
const manifest = require('../package.json');
const { NPM, OUTSIDE_NPM } = require('./npm.js');

const root = path.dirname(__dirname);

/** @type {Record<string, { os: string[], cpu: string[], libc?: string[] }>} */
const PLATFORMS = {
  'darwin-arm64': { os: ['darwin'], cpu: ['arm64'] },
  'darwin-x64': { os: ['darwin'], cpu: ['x64'] },
  'linux-arm64-gnu': { os: ['linux'], cpu: ['arm64'], libc: ['glibc'] },
  'linux-arm64-musl': { os: ['linux'], cpu: ['arm64'], libc: ['musl'] },
  'linux-x64-gnu': { os: ['linux'], cpu: ['x64'], libc: ['glibc'] },
  'linux-x64-musl': { os: ['linux'], cpu: ['x64'], libc: ['musl'] },
  'win32-x64-msvc': { os: ['win32'], cpu: ['x64'] },
};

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
 * @param {string} native
 */
function layOutPlatform(folder, platform, native) {
  if (!Object.hasOwn(PLATFORMS, platform)) {
    throw new Error(`${platform} is not one of ${Object.keys(PLATFORMS).join(', ')}`);
  }
  const { addon, supervisor } = binariesIn(path.join(native, platform));
  for (const binary of needsSupervisor(platform) ? [addon, supervisor] : [addon]) {
    if (!fs.existsSync(binary)) throw new Error(`${binary} is missing`);
    const copy = path.join(folder, path.basename(binary));
    fs.copyFileSync(binary, copy);
    // A workflow's artifacts come back without their run bit.
    fs.chmodSync(copy, 0o755);
  }

  const description = `The ${platform} binaries of ${manifest.name}`;
  fs.copyFileSync(path.join(root, 'LICENSE'), path.join(folder, 'LICENSE'));
  fs.writeFileSync(path.join(folder, 'README.md'), `${description}. Install that package.\n`);
  writeManifest(folder, {
    name: packageFor(platform),
    version: manifest.version,
    description,
    license: manifest.license,
    main: path.basename(addon),
    engines: manifest.engines,
    ...PLATFORMS[platform],
    // Yarn would keep the package zipped, and a program cannot run from there.
    preferUnplugged: true,
  });
}

/**
 * The sources and the build script stay in, for the platforms that have no package.
 * @param {string} folder
 */
function layOutMain(folder) {
  const files = manifest.files.filter((entry) => entry !== 'native/');
  for (const entry of [...files, manifest.main, 'README.md', 'LICENSE']) {
    // For a pattern its whole folder is copied, and npm picks from that.
    const source = entry.replace(/\/[^/]*\*.*/, '');
    fs.cpSync(path.join(root, source), path.join(folder, source), { recursive: true });
  }
  writeManifest(folder, {
    ...manifest,
    files,
    scripts: { build: manifest.scripts.build },
    devDependencies: undefined,
    overrides: undefined,
    optionalDependencies: Object.fromEntries(
      Object.keys(PLATFORMS).map((platform) => [packageFor(platform), manifest.version]),
    ),
  });
}

/**
 * @param {{ platforms: string[], native: string, destination: string }} release
 * @returns {Record<string, string>} The tarball of each package, by the package's name.
 */
function packRelease({ platforms, native, destination }) {
  const stage = fs.mkdtempSync(path.join(os.tmpdir(), 'aioson-release-'));
  try {
    const names = [...platforms.map(packageFor), manifest.name];
    const folderOf = (/** @type {string} */ name) => path.join(stage, name);
    for (const name of names) fs.mkdirSync(folderOf(name), { recursive: true });
    for (const platform of platforms) {
      layOutPlatform(folderOf(packageFor(platform)), platform, native);
    }
    layOutMain(folderOf(manifest.name));

    fs.mkdirSync(destination, { recursive: true });
    const [program, ...args] = [...NPM, 'pack', '--loglevel=error', ...names.map(folderOf)];
    execFileSync(program, args, { cwd: destination, env: OUTSIDE_NPM });
    return Object.fromEntries(
      names.map((name) => [name, path.join(destination, `${name}-${manifest.version}.tgz`)]),
    );
  } finally {
    fs.rmSync(stage, { recursive: true, force: true });
  }
}

if (require.main === module) {
  const named = process.argv.slice(2);
  const destination = path.join(root, 'target', 'npm');
  try {
    fs.rmSync(destination, { recursive: true, force: true });
    const platforms = named.length > 0 ? named : Object.keys(PLATFORMS);
    const tarballs = packRelease({ platforms, native: path.join(root, 'native'), destination });
    console.log(Object.values(tarballs).join('\n'));
  } catch (error) {
    console.error(`Could not pack the release: ${/** @type {Error} */ (error).message}`);
    process.exitCode = 1;
  }
}

module.exports = { packRelease, PLATFORMS };
