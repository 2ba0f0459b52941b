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
  installed,
  NPM,
  quickBuild,
  RUN_COMMAND,
  run,
  scratch,
} = require('../support/projects.js');
const { needsRelease, packWholeRelease } = require('../support/release.js');

const { root, platform, addon } = locateBinaries();
const platformPackage = `aioson-sandbox-${platform}`;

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

const packagesIn = (project) =>
  fs.readdirSync(path.join(project, 'node_modules')).filter((name) => !name.startsWith('.'));
const prebuiltIn = (project) => path.join(project, 'node_modules', platformPackage);
const runIn = (project, env) => evaluate(project, `return ${RUN_COMMAND};`, env);
const howToBuild = (project) =>
  `To build it, install Rust and run "npm run build" in ${installed(project)}`;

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
    assert.equal(Object.keys(packages).length, 2 + Object.keys(PLATFORMS).length);
    for (const entry of Object.values(packages)) assert.equal(entry.hasInstallScript, undefined);
  });

  it('ships a supervisor that can run from a read-only install', { skip: needs.signals }, () => {
    const { supervisor } = binariesIn(prebuiltIn(install('untouched')));
    assert.equal(fs.statSync(supervisor).mode & 0o100, 0o100);
  });

  for (const [flags, name, files] of [
    ['--os=linux --cpu=arm64 --libc=musl', 'linux-arm64-musl', ['aioson-supervisor']],
    ['--os=darwin --cpu=arm64', 'darwin-arm64', ['aioson-supervisor']],
    ['--os=win32 --cpu=x64', 'win32-x64-msvc', []],
  ]) {
    it(`brings ${name} for ${flags}`, () => {
      const other = install(name, ...flags.split(' '));
      assert.deepEqual(packagesIn(other), ['aioson-sandbox', `aioson-sandbox-${name}`]);
      assert.deepEqual(
        fs.readdirSync(path.join(other, 'node_modules', `aioson-sandbox-${name}`)).sort(),
        ['LICENSE', 'README.md', 'aioson-sandbox.node', ...files, 'package.json'],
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

  it('tells another platform how to build, which works', { skip: needs.program('cargo') }, () => {
    const other = install('riscv64', '--cpu=riscv64');
    assert.deepEqual(packagesIn(other), ['aioson-sandbox']);
    const preload = path.join(other, 'riscv64.js');
    fs.writeFileSync(preload, "Object.defineProperty(process, 'arch', { value: 'riscv64' });");
    const env = { ...quickBuild(), NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
    assert.equal(
      runIn(other, env).error,
      `aioson-sandbox has no addon for ${platform.replace(process.arch, 'riscv64')}: ` +
        `there is no prebuilt one for this platform. ${howToBuild(other)}`,
    );

    const build = [...NPM, 'run', '--silent', 'build'];
    assert.equal(run(installed(other), build, env), '');
    assertRan(runIn(other, env));

    const again = attempt(installed(other), build, env);
    assert.deepEqual([again.status, again.stdout, again.stderr], [0, '', '']);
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
    assert.deepEqual(built, Object.keys(PLATFORMS));
  });
});
