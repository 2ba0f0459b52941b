'use strict';

// Where this machine's binaries live. The build writes them there and the loader reads them.

const fs = require('node:fs');
const path = require('node:path');

/** The C library that this process runs on. `process.report` knows too, but takes milliseconds. */
function libc() {
  try {
    // glibc's is `libc.so.6`. Outside Alpine, musl's loader is a link to a plain `libc.so`.
    const mapped = fs.readFileSync('/proc/self/maps', 'utf8');
    return mapped.includes('/ld-musl-') || mapped.includes('/libc.so\n') ? 'musl' : 'gnu';
  } catch {
    return fs.existsSync('/etc/alpine-release') ? 'musl' : 'gnu';
  }
}

/** The platform as napi-rs spells it, such as `linux-x64-gnu` or `darwin-arm64`. */
function platformName() {
  const name = `${process.platform}-${process.arch}`;
  if (process.platform === 'linux') return `${name}-${libc()}`;
  return process.platform === 'win32' ? `${name}-msvc` : name;
}

/** Windows has job objects, which do the supervisor's work, and no stand-in for bash. */
const needsSupervisor = (/** @type {string} */ platform) => !platform.startsWith('win32-');

/** @typedef {{ root: string, platform: string, addon: string, supervisor: string, standIn: string }} Binaries */

/** @param {string} folder */
function binariesIn(folder) {
  return {
    addon: path.join(folder, 'aioson-sandbox.node'),
    supervisor: path.join(folder, 'aioson-supervisor'),
    standIn: path.join(folder, 'aioson-shell'),
  };
}

/** @returns {Binaries} Where a local build is, or would be. */
function locateBinaries() {
  const root = path.resolve(__dirname, '..', '..');
  const platform = platformName();
  return { root, platform, ...binariesIn(path.join(root, 'native', platform)) };
}

/** The package that holds a platform's prebuilt binaries, less the scope that a release gives it. */
const packageFor = (/** @type {string} */ platform) => `aioson-sandbox-${platform}`;

module.exports = { binariesIn, locateBinaries, needsSupervisor, packageFor };
