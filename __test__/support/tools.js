// What the slow suites fetch from npm. It is kept in target/tools/ for the next run.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { locateBinaries } = require('../../js/core/platform.js');
const { attempt, NPM, run } = require('./projects');

const { root } = locateBinaries();
const TOOLS = path.join(root, 'target', 'tools');
const QUIET = { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };

/** Returns a folder in which these dependencies are installed. */
function install(name, dependencies, flags = []) {
  const folder = path.join(TOOLS, name);
  const manifest = JSON.stringify({ private: true, dependencies });
  const receipt = path.join(folder, 'node_modules', '.installed');
  if (fs.existsSync(receipt) && fs.readFileSync(receipt, 'utf8') === manifest) return folder;

  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'package.json'), manifest);
  run(folder, [...NPM, 'install', '--no-audit', '--no-package-lock', ...flags]);
  fs.writeFileSync(receipt, manifest);
  return folder;
}

/** Returns the program, installed if need be, and reports the version that is really there. */
function tool(t, name, wanted, bin = name) {
  const folder = path.join(TOOLS, `${name}-${wanted}`);
  const program = path.join(folder, 'node_modules', '.bin', bin);
  if (attempt(root, [program, '--version'], QUIET).status !== 0) {
    fs.rmSync(folder, { recursive: true, force: true });
    install(path.basename(folder), { [name]: `${wanted}` });
  }
  const [version] = run(folder, [program, '--version'], QUIET).match(/\d+\.\d+\.\d+/);
  assert.ok(version.startsWith(`${wanted}.`), `${name} is ${version}`);
  t.diagnostic(`${name} ${version}`);
  return program;
}

module.exports = { install, QUIET, TOOLS, tool };
