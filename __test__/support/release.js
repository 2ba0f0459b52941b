// A whole release as tarballs: this machine's real binaries, and stand-ins for the other platforms.
const fs = require('node:fs');
const path = require('node:path');
const { binariesIn, locateBinaries } = require('../../js/core/platform.js');
const { packRelease, PLATFORMS } = require('../../scripts/pack-release.js');
const needs = require('./needs.js');
const { scratch } = require('./projects.js');

const local = locateBinaries();
const SCOPE = '@example';
const REPOSITORY = 'https://example.invalid/aioson-sandbox';

const needsRelease =
  needs.program('npm') ||
  needs.program('cargo') ||
  (!PLATFORMS.has(local.platform) && 'needs a platform that has a package');

/** Returns the main package, and overrides that take the place of a registry for the others. */
function packWholeRelease() {
  const native = path.join(scratch, 'native');
  const platforms = [...PLATFORMS.keys()];
  for (const platform of platforms) {
    fs.mkdirSync(path.join(native, platform), { recursive: true });
    for (const [binary, file] of Object.entries(binariesIn(path.join(native, platform)))) {
      const isReal = platform === local.platform && fs.existsSync(local[binary]);
      fs.writeFileSync(file, isReal ? fs.readFileSync(local[binary]) : 'a stand-in');
    }
  }
  const destination = path.join(scratch, 'release');
  const tarballs = packRelease({
    platforms,
    native,
    destination,
    scope: SCOPE,
    repository: REPOSITORY,
  });
  const specs = Object.entries(tarballs).map(([name, file]) => [name, `file:${file}`]);
  const { 'aioson-sandbox': main, ...overrides } = Object.fromEntries(specs);
  return { dependencies: { 'aioson-sandbox': main }, overrides };
}

module.exports = { needsRelease, packWholeRelease, REPOSITORY, SCOPE };
