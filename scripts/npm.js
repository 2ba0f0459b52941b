'use strict';

// How to start npm without a shell, from a script or a test.

const path = require('node:path');

/** On Windows npm is a batch file, so Node runs the script behind it. */
const NPM =
  process.platform === 'win32'
    ? [
        process.execPath,
        process.env.npm_execpath ??
          path.join(path.dirname(process.execPath), 'node_modules', 'npm', 'bin', 'npm-cli.js'),
      ]
    : ['npm'];

/** Under `npm run`, these variables would point a nested npm back at this repository. */
const OUTSIDE_NPM = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|command|config_local_prefix)|NODE_TEST_)/.test(name),
  ),
);

module.exports = { NPM, OUTSIDE_NPM };
