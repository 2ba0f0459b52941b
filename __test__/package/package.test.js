'use strict';

// The package as its users get it: installed into a project of their own, from a tarball or from git.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { before, describe, it } = require('node:test');
const { pathToFileURL } = require('node:url');
const { locateBinaries, needsSupervisor } = require('../../js/core/platform.js');
const needs = require('../support/needs.js');
const {
  assertRan,
  COMMAND,
  createProject,
  evaluate,
  finishedBuild,
  installed,
  NPM,
  RESULT,
  RUN_COMMAND,
  run,
  scratch,
} = require('../support/projects.js');
const { assertTyped } = require('../support/typed-use.js');

const { root, platform, addon, supervisor } = locateBinaries();
const binaries = needsSupervisor(platform) ? { addon, supervisor } : { addon };
const skip = needs.program('npm') || needs.program('cargo') || needs.program('git');
const OWN_TSC = path.join(root, 'node_modules', 'typescript', 'bin', 'tsc');

function installInto(name, spec, env) {
  const project = createProject(name);
  run(project, [...NPM, 'install', '--prefer-offline', '--no-audit', spec], env);
  return project;
}

/** Copies the files that a commit would hold. */
function copyWorkTree(name) {
  const copy = path.join(scratch, name);
  const files = run(root, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'])
    .split('\0')
    .filter((file) => file !== '' && fs.existsSync(path.join(root, file)));
  for (const file of files) {
    fs.cpSync(path.join(root, file), path.join(copy, file));
  }
  return copy;
}

const TOOL_IMPORTS = {
  require: "const { createShellTool } = require('aioson-sandbox/tool');",
  'a named import': "import { createShellTool } from 'aioson-sandbox/tool';",
};

function itWorksEveryWay(getProject) {
  it('works through require', () => {
    assertRan(evaluate(getProject(), `return ${RUN_COMMAND};`));
  });

  it('works through named imports', () => {
    const script = `
      import { executeInSandbox, redactCredentials, sandboxExec, summarizeOutput } from 'aioson-sandbox';
      console.log(JSON.stringify([
        await sandboxExec('${COMMAND}'),
        await executeInSandbox('${COMMAND}'),
        summarizeOutput(redactCredentials('secret=xyz')),
      ]));`;
    const output = run(getProject(), [process.execPath, '--input-type=module', '-e', script]);
    const [strict, lenient, text] = JSON.parse(output);
    assertRan(strict);
    assertRan(lenient);
    assert.equal(text, 'secret=[REDACTED]');
  });

  it('has types for CommonJS and ES modules that need no @types/node', () => {
    assertTyped(getProject(), [process.execPath, OWN_TSC]);
  });

  for (const [way, load] of Object.entries(TOOL_IMPORTS)) {
    it(`gives the shell tool through ${way}`, () => {
      const script = `${load}
        const { execute, close } = createShellTool();
        execute({ command: '${COMMAND}' }).then(console.log).finally(close);`;
      const type = `--input-type=${way === 'require' ? 'commonjs' : 'module'}`;
      const reply = run(getProject(), [process.execPath, type, '-e', script]);
      assert.match(reply, /^Exit code 0\n.*^\[stdout\]\npassword=\[REDACTED\]$/ms);
    });
  }

  it('works through its bin', () => {
    const bin = [...NPM, 'exec', '--offline', '--no', '--', 'aioson-sandbox'];
    assert.equal(run(getProject(), [...bin, 'exec', COMMAND]), RESULT.stdout);
  });
}

describe('installed from a tarball', { skip }, () => {
  let tarball;
  let project;

  before(() => {
    // Packing builds, which in the work tree could replace binaries that other suites are using.
    run(copyWorkTree('packed'), [...NPM, 'pack', '--pack-destination', scratch], finishedBuild());
    const file = fs.readdirSync(scratch).find((name) => name.endsWith('.tgz'));
    tarball = path.join(scratch, file);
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

describe('installed from git', { skip }, () => {
  let project;

  before(() => {
    const repository = copyWorkTree('repository');
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    run(repository, ['git', 'init']);
    run(repository, ['git', 'add', '.']);
    run(repository, ['git', ...identity, 'commit', '--no-gpg-sign', '-m', 'Copy the work tree']);
    project = installInto('git', `git+${pathToFileURL(repository)}`, finishedBuild());
  });

  itWorksEveryWay(() => project);
});
