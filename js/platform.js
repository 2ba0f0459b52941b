'use strict';

// Where this machine's binaries live. The build writes them there and the loader reads them.

const fs = require('node:fs');
const path = require('node:path');

/** The C library that this process runs on. `process.report` knows too, but takes milliseconds. */
function libc() {
  try {
    return fs.readFileSync('/proc/self/maps', 'latin1').includes('/ld-musl-') ? 'musl' : 'gnu';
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

/** @returns {{ root: string, platform: string, addon: string, supervisor: string }} */
function locateBinaries() {
  const root = path.dirname(__dirname);
  const platform = platformName();
  const folder = path.join(root, 'native', platform);
  return {
    root,
    platform,
    addon: path.join(folder, 'aioson-sandbox.node'),
    supervisor: path.join(folder, 'aioson-supervisor'),
  };
}

/** Windows has job objects, which do the supervisor's work. */
const NEEDS_SUPERVISOR = process.platform !== 'win32';

module.exports = { locateBinaries, NEEDS_SUPERVISOR };
