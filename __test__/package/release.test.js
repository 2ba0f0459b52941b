'use strict';

// A release as its users get it: the main package, and one platform's package chosen by npm.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { before, describe, it } = require('node:test');
const { binariesIn, locateBinaries } = require('../../js/core/platform.js');
const { version } = require('../../package.json');
const { packRelease, PLATFORMS } = require('../../scripts/pack-release.js');
const needs = require('../support/needs.js');
const {
  assertRan,
  attempt,
  createProject,
  evaluate,
  howToBuild,
  installed,
  NPM,
  RUN_COMMAND,
  run,
  scratch,
} = require('../support/projects.js');
const { needsRelease, packWholeRelease, REPOSITORY, SCOPE } = require('../support/release.js');

const { root, platform, addon } = locateBinaries();
const platformPackage = `${SCOPE}/aioson-sandbox-${platform}`;

const hasRust = (folder) =>
  ['cargo', 'rustc', 'cargo.exe'].some((name) => fs.existsSync(path.join(folder, name)));

/** Node and npm are linked in, since they may share a folder with Rust. */
function withoutRust() {
  const folders = process.env.PATH.split(path.delimiter);
  const links = fs.mkdtempSync(path.join(scratch, 'bin'));
  for (const name of process.platform === 'win32' ? [] : ['node', 'npm']) {
    const program = folders.map((folder) => path.join(folder, name)).find(fs.existsSync);
    fs.symlinkSync(program, path.join(links, name));
  }
  return { PATH: [links, ...folders.filter((folder) => !hasRust(folder))].join(path.delimiter) };
}

function packagesIn(project) {
  const record = path.join(project, 'node_modules', '.package-lock.json');
  const folders = Object.keys(JSON.parse(fs.readFileSync(record)).packages);
  return folders.map((folder) => folder.replace('node_modules/', '')).reverse();
}

const prebuiltIn = (project) => path.join(project, 'node_modules', platformPackage);
const runIn = (project, env) => evaluate(project, `return ${RUN_COMMAND};`, env);

describe('installed from a release', { skip: needsRelease }, () => {
  let manifest;
  let noRust;
  let project;

  function install(name, ...flags) {
    const folder = createProject(name, manifest);
    run(folder, [...NPM, 'install', '--offline', '--ignore-scripts', ...flags], noRust);
    return folder;
  }

  before(() => {
    manifest = packWholeRelease();
    noRust = withoutRust();
    project = install('plain');
  });

  it("brings this platform's package alone, and runs with no script and no Rust", () => {
    assert.equal(attempt(project, ['cargo', '--version'], noRust).error?.code, 'ENOENT');
    assert.deepEqual(packagesIn(project), ['aioson-sandbox', platformPackage]);
    assert.equal(fs.existsSync(installed(project, path.join(root, 'native'))), false);
    assertRan(runIn(project, noRust));
  });

  it('asks for no install script and no other dependency', () => {
    const { packages } = JSON.parse(fs.readFileSync(path.join(project, 'package-lock.json')));
    assert.equal(Object.keys(packages).length, 2 + PLATFORMS.size);
    for (const entry of Object.values(packages)) assert.equal(entry.hasInstallScript, undefined);
  });

  it('names its repository in each manifest, as trusted publishing requires', () => {
    for (const folder of [installed(project), prebuiltIn(project)]) {
      const { repository } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json')));
      assert.deepEqual(repository, { type: 'git', url: `git+${REPOSITORY}.git` });
    }
  });

  it('has the notices of the crates in its binaries', () => {
    const notices = fs.readFileSync(path.join(prebuiltIn(project), 'NOTICES'), 'utf8');
    for (const crate of ['napi', 'regex', 'tokio']) {
      assert.match(notices, new RegExp(`^${crate} \\d`, 'm'));
    }
    assert.match(notices, /^Copyright .*Tokio Contributors/m);
    assert.doesNotMatch(notices, /^(proptest|syn|aioson-\w+) \d/m);
  });

  it('ships a supervisor that can run from a read-only install', { skip: needs.signals }, () => {
    const { supervisor } = binariesIn(prebuiltIn(install('untouched')));
    assert.equal(fs.statSync(supervisor).mode & 0o100, 0o100);
  });

  for (const [flags, name, files] of [
    [
      '--os=linux --cpu=arm64 --libc=musl',
      'linux-arm64-musl',
      ['aioson-shell', 'aioson-supervisor'],
    ],
    ['--os=darwin --cpu=arm64', 'darwin-arm64', ['aioson-shell', 'aioson-supervisor']],
    ['--os=win32 --cpu=x64', 'win32-x64-msvc', []],
  ]) {
    it(`brings ${name} for ${flags}`, () => {
      const other = install(name, ...flags.split(' '));
      assert.deepEqual(packagesIn(other), ['aioson-sandbox', `${SCOPE}/aioson-sandbox-${name}`]);
      assert.deepEqual(
        fs.readdirSync(path.join(other, 'node_modules', `${SCOPE}/aioson-sandbox-${name}`)).sort(),
        ['LICENSE', 'NOTICES', 'README.md', 'aioson-sandbox.node', ...files, 'package.json'],
      );
    });
  }

  it('prefers a local build, supervisor and all', () => {
    const both = install('both');
    for (const file of Object.values(binariesIn(prebuiltIn(both)))) fs.writeFileSync(file, 'bad');
    assert.match(runIn(both).error, /^aioson-sandbox cannot load its addon: /);
    const folder = path.dirname(addon);
    fs.cpSync(folder, installed(both, folder), { recursive: true });
    assertRan(runIn(both));
  });

  it('refuses binaries of another version', () => {
    const stale = install('stale');
    const file = path.join(prebuiltIn(stale), 'package.json');
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(version, '0.0.1'));
    assert.equal(
      runIn(stale).error,
      `aioson-sandbox has no addon for ${platform}: the installed one is version 0.0.1. ` +
        `Install ${platformPackage}@${version}, or build the addon. ${howToBuild(stale)}`,
    );
  });

  it('names the package that was left out', () => {
    const bare = install('bare', '--omit=optional');
    assert.equal(
      runIn(bare).error,
      `aioson-sandbox has no addon for ${platform}: an optional dependency is missing. ` +
        `Install ${platformPackage}@${version}, or build the addon. ${howToBuild(bare)}`,
    );
  });

  it('brings no binaries to a platform that has no package', () => {
    assert.deepEqual(packagesIn(install('riscv64', '--cpu=riscv64')), ['aioson-sandbox']);
  });
});

describe('packing a release', () => {
  const native = path.join(scratch, 'incomplete');
  const destination = path.join(scratch, 'refused');
  const pack = (name) => () => packRelease({ platforms: [name], native, destination });

  it('refuses a platform without its supervisor, and one that it does not know', () => {
    fs.mkdirSync(path.join(native, 'darwin-x64'), { recursive: true });
    fs.writeFileSync(binariesIn(path.join(native, 'darwin-x64')).addon, 'a stand-in');
    assert.throws(pack('darwin-x64'), /aioson-supervisor is missing/);
    assert.throws(pack('linux-x64'), /linux-x64 is not one of darwin-arm64, /);
    assert.equal(fs.existsSync(destination), false);
  });

  it('covers the platforms that the workflow builds', () => {
    const workflow = fs.readFileSync(path.join(root, '.github', 'workflows', 'ci.yml'), 'utf8');
    const built = [...workflow.matchAll(/\{ platform: ([\w-]+)/g)].map(([, name]) => name);
    assert.deepEqual(built, [...PLATFORMS.keys()]);
  });
});
