'use strict';

// Installs the development dependencies if any is missing, so that a fresh clone can run `npm test`.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { devDependencies } = require('../package.json');

const root = path.dirname(__dirname);

/** @param {string} name */
const isInstalled = (name) => fs.existsSync(path.join(root, 'node_modules', name, 'package.json'));

if (!Object.keys(devDependencies).every(isInstalled)) {
  // Through the shell, because npm is a batch file on Windows.
  const { status } = spawnSync('npm ci --include=dev --ignore-scripts', {
    cwd: root,
    shell: true,
    stdio: 'inherit',
  });
  process.exitCode = status ?? 1;
}
