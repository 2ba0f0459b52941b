'use strict';

// Takes a packed release through smoke.mjs on other runtimes. It fetches them from npm into
// target/tools/, which is why `npm test` leaves it out.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { before, describe, it } = require('node:test');
const { startChild } = require('../support/child.js');
const { createProject, NPM, run } = require('../support/projects.js');
const { needsRelease, packWholeRelease } = require('../support/release.js');
const { until } = require('../support/wait.js');
const { QUIET, tool } = require('../support/tools.js');
const { assertTyped } = require('../support/typed-use.js');

const RUNTIMES = [
  ['node', 22, []],
  ['node', 24, []],
  ['bun', 1, ['--no-install']],
  // The last permission is for the smoke test's own `process.kill`.
  ['deno', 2, ['run', '--allow-read', '--allow-env', '--allow-ffi', '--allow-run']],
];
const PNPM = 10;
const OLDEST_TYPESCRIPT = '5.0';
const NEVER_EXITED = 60_000;

function assertSmokePasses(project, runtime) {
  fs.copyFileSync(path.join(__dirname, 'smoke.mjs'), path.join(project, 'smoke.mjs'));
  assert.equal(run(project, [...runtime, 'smoke.mjs'], QUIET, NEVER_EXITED), 'Passed\n');
}

const skip = needsRelease || (process.platform === 'win32' && 'npm installs batch files there');

describe('a packed release', { skip }, () => {
  let manifest;
  let project;

  before(() => {
    manifest = packWholeRelease();
    project = createProject('npm', manifest);
    run(project, [...NPM, 'install', '--offline', '--ignore-scripts']);
  });

  for (const [name, major, flags] of RUNTIMES) {
    it(`works on ${name} ${major}`, (t) => {
      assertSmokePasses(project, [tool(t, name, major), ...flags]);
    });
  }

  it('works again after a restart of deno run --watch', {
    timeout: 2 * NEVER_EXITED,
  }, async (t) => {
    const file = path.join(project, 'watched.mjs');
    const save = (word) =>
      fs.writeFileSync(
        file,
        `import { sandboxExec } from 'aioson-sandbox';
        console.log((await sandboxExec('echo ${word}')).stdout.trim());`,
      );
    save('first');
    const deno = [tool(t, 'deno', 2), 'run', '--allow-all', '--watch', file];
    const { child } = startChild(t, deno, { cwd: project, env: { ...process.env, ...QUIET } });
    // npm's launcher runs the real program as a child, in the same group.
    t.after(() => process.kill(-child.pid, 'SIGKILL'));
    let output = '';
    child.stdout.on('data', (text) => (output += text));
    child.stderr.on('data', (text) => (output += text));
    await until(() => /first.*Restarting on file change/s.test(output), 'it has run');
    save('second');
    await until(() => output.includes('second'), 'it has run again');
  });

  it(`has types that TypeScript ${OLDEST_TYPESCRIPT} accepts`, (t) => {
    assertTyped(project, [tool(t, 'typescript', OLDEST_TYPESCRIPT, 'tsc')]);
  });

  it('works when pnpm installs it', (t) => {
    const { dependencies, overrides } = manifest;
    const linked = createProject('pnpm', { dependencies, pnpm: { overrides } });
    const flags = ['--offline', '--ignore-scripts', '--store-dir=store'];
    run(linked, [tool(t, 'pnpm', PNPM), 'install', ...flags]);
    assertSmokePasses(linked, [process.execPath]);
  });
});
