'use strict';

// Runs `cargo test` with a time limit on each test program. Arguments take the place of `--workspace`.

const { spawnSync } = require('node:child_process');
const { TEST_SECONDS } = require('./limit.js');

const runner = [process.execPath, require.resolve('./limit.js'), `${TEST_SECONDS}`];
const setting = `target.'cfg(all())'.runner=${JSON.stringify(runner)}`;
const args = process.argv.length > 2 ? process.argv.slice(2) : ['--workspace'];
const { status } = spawnSync('cargo', ['test', '--locked', '--config', setting, ...args], {
  stdio: 'inherit',
  // So that a commit passes or fails the same each time.
  env: { PROPTEST_RNG_SEED: '1', ...process.env },
});
process.exitCode = status ?? 1;
