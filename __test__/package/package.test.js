'use strict';

// The package as its users get it: installed into a project of their own, from a tarball.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { before, describe, it } = require('node:test');
const { locateBinaries, needsSupervisor } = require('../../js/core/platform.js');
const needs = require('../support/needs.js');
const {
  assertRan,
  evaluate,
  installed,
  installInto,
  packLastBuild,
  RESULT,
  RUN_COMMAND,
} = require('../support/projects.js');
const { itWorksEveryWay } = require('../support/ways-in.js');

const { platform, addon, supervisor } = locateBinaries();
const binaries = needsSupervisor(platform) ? { addon, supervisor } : { addon };
const skip = needs.program('npm') || needs.program('git');

describe('installed from a tarball', { skip }, () => {
  let tarball;
  let project;

  before(() => {
    tarball = packLastBuild();
    project = installInto('tarball', tarball);
  });

  itWorksEveryWay(() => project);

  it('brings no dependency and no install script', () => {
    const { packages } = JSON.parse(fs.readFileSync(path.join(project, 'package-lock.json')));
    assert.deepEqual(Object.keys(packages), ['', 'node_modules/aioson-sandbox']);
    assert.equal(packages['node_modules/aioson-sandbox'].hasInstallScript, undefined);
  });

  it('loads the addon at the first call, not at require', () => {
    const loaded = evaluate(
      project,
      `const isLoaded = () =>
         process.report.getReport().sharedObjects.some((file) => file.endsWith('aioson-sandbox.node'));
       const { redactCredentials } = require('aioson-sandbox');
       const atRequire = isLoaded();
       redactCredentials('text');
       return { atRequire, atCall: isLoaded() };`,
    );
    assert.deepEqual(loaded, { atRequire: false, atCall: true });
  });

  it("restores the supervisor's run bit", { skip: needs.signals }, () => {
    fs.chmodSync(installed(project, supervisor), 0o644);
    assertRan(evaluate(project, `return ${RUN_COMMAND};`));
  });

  for (const [name, binary] of Object.entries(binaries)) {
    it(`says how to build a missing ${name}, and finds it once it is there`, () => {
      const file = installed(project, binary);
      fs.renameSync(file, `${file}.away`);
      const [without, restored] = evaluate(
        project,
        `const without = await ${RUN_COMMAND};
         require('node:fs').renameSync(...${JSON.stringify([`${file}.away`, file])});
         return [without, await ${RUN_COMMAND}];`,
      );
      const { error } = without;
      assert.match(error, new RegExp(`has no ${name} for .* is missing.*"npm run build"`));
      const failure = { ok: false, stdout: '', stderr: error, exitCode: null, error };
      assert.deepEqual(without, { ...RESULT, ...failure });
      assertRan(restored);
    });
  }

  it("starts the supervisor from beside Electron's archive", { skip: needs.signals }, () => {
    const app = installInto('app.asar', tarball);
    const inElectron = `process.versions.electron = '40.0.0'; return ${RUN_COMMAND};`;
    assert.match(evaluate(app, inElectron).error, /inside an archive: have the packager unpack it/);
    fs.cpSync(app, `${app}.unpacked`, { recursive: true });
    fs.writeFileSync(installed(app, supervisor), 'cannot be started');
    assertRan(evaluate(app, inElectron));
  });

  it('throws from the synchronous functions when the addon is damaged', () => {
    const damaged = installInto('damaged', tarball);
    fs.writeFileSync(installed(damaged, addon), 'not a shared library');
    const messages = evaluate(
      damaged,
      `const { redactCredentials, summarizeOutput } = require('aioson-sandbox');
       return [redactCredentials, summarizeOutput].map((call) => {
         try { return call('text'); } catch (error) { return error.message; }
       });`,
    );
    assert.equal(messages.length, 2);
    for (const message of messages)
      assert.match(message, /^aioson-sandbox cannot load its addon: /);
  });
});
