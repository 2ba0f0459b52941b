'use strict';

// The ways to install that compile the package. They take minutes, which is why `npm test` leaves them out.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { before, describe, it } = require('node:test');
const { pathToFileURL } = require('node:url');
const { locateBinaries } = require('../../js/core/platform.js');
const {
  assertRan,
  attempt,
  copyWorkTree,
  createProject,
  evaluate,
  howToBuild,
  installed,
  installInto,
  NPM,
  pack,
  RUN_COMMAND,
  run,
  scratch,
} = require('../support/projects.js');
const { needsRelease, packWholeRelease } = require('../support/release.js');
const { itWorksEveryWay } = require('../support/ways-in.js');

const { platform } = locateBinaries();

/** The builds share their dependencies, and skip optimization, which has nothing to do with packaging. */
const QUICK_BUILD = {
  CARGO_TARGET_DIR: path.join(scratch, 'target'),
  CARGO_PROFILE_RELEASE_OPT_LEVEL: '0',
  CARGO_PROFILE_RELEASE_LTO: 'off',
};

const runIn = (project, env) => evaluate(project, `return ${RUN_COMMAND};`, env);

it('packing a clone builds it', () => {
  assertRan(runIn(installInto('tarball', pack(copyWorkTree('clone'), QUICK_BUILD))));
});

describe('installed from git', () => {
  let project;

  before(() => {
    const repository = copyWorkTree('repository');
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    run(repository, ['git', 'init']);
    run(repository, ['git', 'add', '.']);
    run(repository, ['git', ...identity, 'commit', '--no-gpg-sign', '-m', 'Copy the work tree']);
    project = installInto('git', `git+${pathToFileURL(repository)}`, QUICK_BUILD);
  });

  itWorksEveryWay(() => project);
});

describe('a release', { skip: needsRelease }, () => {
  it('tells another platform how to build, which works', () => {
    const other = createProject('riscv64', packWholeRelease());
    run(other, [...NPM, 'install', '--offline', '--ignore-scripts', '--cpu=riscv64']);
    const preload = path.join(other, 'riscv64.js');
    fs.writeFileSync(preload, "Object.defineProperty(process, 'arch', { value: 'riscv64' });");
    const env = { ...QUICK_BUILD, NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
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
