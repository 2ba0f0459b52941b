'use strict';

// The package as its users get it: installed into a project of their own, from a tarball or from git.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, before, describe, it } = require('node:test');
const { pathToFileURL } = require('node:url');
const { locateBinaries } = require('../js/platform.js');

const { root, addon, supervisor } = locateBinaries();
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'aioson package ')));
after(() => fs.rmSync(scratch, { recursive: true, force: true }));

// Under `npm test` these variables would point a nested npm back at this repository.
const outsideNpm = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|command|config_local_prefix)|NODE_TEST_)/.test(name),
  ),
);

function attempt(cwd, [program, ...args], env = {}) {
  return spawnSync(program, args, { cwd, encoding: 'utf8', env: { ...outsideNpm, ...env } });
}

function run(cwd, command, env) {
  const { status, stdout, stderr, error } = attempt(cwd, command, env);
  assert.ifError(error);
  assert.equal(status, 0, `${command.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

/** Runs the body of an async function in a project and returns what it returns. */
function evaluate(project, body) {
  const script = `(async () => { ${body} })().then((value) => console.log(JSON.stringify(value)))`;
  return JSON.parse(run(project, [process.execPath, '-e', script]));
}

function installInto(name, spec, env) {
  const project = path.join(scratch, name);
  fs.mkdirSync(project);
  fs.writeFileSync(path.join(project, 'package.json'), '{ "private": true }');
  run(project, ['npm', 'install', '--prefer-offline', '--no-audit', spec], env);
  return project;
}

/** Where a file of this repository is once the package is installed. */
const installed = (project, file) =>
  path.join(project, 'node_modules', 'aioson-sandbox', path.relative(root, file));

/** The files that a commit of the work tree would hold. */
function sourceFiles() {
  return run(root, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'])
    .split('\0')
    .filter((file) => file !== '' && fs.existsSync(path.join(root, file)));
}

/**
 * Settings for a build elsewhere that reuses the compiled dependencies. It gets a copy of them,
 * because cargo would take what it left in the real directory for a build of this work tree.
 */
let warmBuild;
function withCompiledDependencies() {
  if (!warmBuild) {
    const metadata = run(root, ['cargo', 'metadata', '--no-deps', '--format-version=1']);
    const release = path.join(JSON.parse(metadata).target_directory, 'release');
    const target = path.join(scratch, 'target');
    fs.cpSync(release, path.join(target, 'release'), { recursive: true, preserveTimestamps: true });
    warmBuild = { CARGO_TARGET_DIR: target };
  }
  return warmBuild;
}

const COMMAND = 'echo password=hunter2';
const RESULT = {
  ok: true,
  stdout: 'password=[REDACTED]\n',
  stderr: '',
  exitCode: 0,
  timedOut: false,
  signal: null,
};
const RUN_COMMAND = `require('aioson-sandbox').sandboxExec('${COMMAND}')`;

function assertRan(result) {
  const firstSix = Object.fromEntries(Object.entries(result).slice(0, 6));
  assert.deepEqual(firstSix, RESULT);
}

const TYPED_USE = `
import { executeInSandbox, redactCredentials, sandboxExec, summarizeOutput } from 'aioson-sandbox';
import type { Options, Result } from 'aioson-sandbox';

export async function use(maybe: string | undefined): Promise<string> {
  const options: Options = { timeout: 500, env: { CI: '1', HOME: undefined }, background: 'kill' };
  const result: Result = await sandboxExec(['git', 'status'], options);
  const omitted: number | undefined = result.truncated?.stdout?.omittedBytes;
  await executeInSandbox('npm test', { timeout: '60000', shell: false });

  // @ts-expect-error
  await sandboxExec('npm test', { timeOut: 500 });
  // @ts-expect-error
  await sandboxExec('npm test', { shell: false });
  // @ts-expect-error
  redactCredentials(maybe).length;

  return summarizeOutput(redactCredentials(result.stdout), 'status', omitted);
}
`;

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
    const project = getProject();
    const files = ['use.cts', 'use.mts'];
    for (const file of files) fs.writeFileSync(path.join(project, file), TYPED_USE);
    const compilerOptions = { module: 'node16', strict: true, noEmit: true, types: [] };
    const config = JSON.stringify({ compilerOptions, files });
    fs.writeFileSync(path.join(project, 'tsconfig.json'), config);
    assert.equal(run(project, [path.join(root, 'node_modules', '.bin', 'tsc')]), '');
  });

  it('works through its bin', () => {
    const bin = path.join(getProject(), 'node_modules', '.bin', 'aioson-sandbox');
    assert.equal(run(getProject(), [bin, 'exec', COMMAND]), RESULT.stdout);
  });
}

describe('installed from a tarball', () => {
  let tarball;
  let project;

  before(() => {
    run(root, ['npm', 'pack', '--pack-destination', scratch]);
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

  it("restores the supervisor's run bit", () => {
    fs.chmodSync(installed(project, supervisor), 0o644);
    assertRan(evaluate(project, `return ${RUN_COMMAND};`));
  });

  for (const [name, binary] of Object.entries({ addon, supervisor })) {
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

  it('can be rebuilt in place, after which building is silent', () => {
    const bare = installInto('rebuilt', tarball);
    fs.rmSync(installed(bare, path.join(root, 'native')), { recursive: true });
    const build = ['npm', 'run', '--silent', 'build'];
    assert.equal(run(installed(bare, root), build, withCompiledDependencies()), '');
    assertRan(evaluate(bare, `return ${RUN_COMMAND};`));

    const again = attempt(installed(bare, root), build, withCompiledDependencies());
    assert.deepEqual([again.status, again.stdout, again.stderr], [0, '', '']);
  });
});

describe('installed from git', () => {
  let project;

  before(() => {
    const repository = path.join(scratch, 'repository');
    for (const file of sourceFiles()) fs.cpSync(path.join(root, file), path.join(repository, file));
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    run(repository, ['git', 'init']);
    run(repository, ['git', 'add', '.']);
    run(repository, ['git', ...identity, 'commit', '--no-gpg-sign', '-m', 'Copy the work tree']);
    project = installInto('git', `git+${pathToFileURL(repository)}`, withCompiledDependencies());
  });

  itWorksEveryWay(() => project);
});
