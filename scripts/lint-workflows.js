'use strict';

// Checks .github/ with actionlint and shellcheck, from PATH or else installed into target/tools/.

const { spawnSync } = require('node:child_process');
const path = require('node:path');

const root = path.dirname(__dirname);
const prefix = path.join(root, 'target', 'tools', 'actionlint');
const PATH = [process.env.PATH, path.join(prefix, 'bin')].join(path.delimiter);
const options = { cwd: root, env: { ...process.env, PATH } };

/** @param {string} program */
const isInstalled = (program) => spawnSync(program, ['--version'], options).status === 0;

/** @param {string[]} command */
function run(...[program, ...args]) {
  const { status } = spawnSync(program, args, { ...options, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

// Without shellcheck, actionlint passes over the `run` steps in silence.
const tools = ['actionlint', 'shellcheck'];
if (!tools.every(isInstalled)) {
  if (!isInstalled('micromamba')) {
    console.error('Install actionlint and shellcheck, or micromamba, which fetches them.');
    process.exit(1);
  }
  run('micromamba', 'create', '--yes', '--quiet', '-p', prefix, '-c', 'conda-forge', ...tools);
}

run('actionlint');
run('shellcheck', '.github/build-linux.sh', '.github/publish.sh');
