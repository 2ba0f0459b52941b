// What the slow suites fetch from npm. It is kept in target/tools/ for the next run.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT } = require('./commands');
const { attempt, NPM, run } = require('./projects');

const TOOLS = path.join(ROOT, 'target', 'tools');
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
function tool(t, name, major) {
  const folder = path.join(TOOLS, `${name}-${major}`);
  const program = path.join(folder, 'node_modules', '.bin', name);
  if (attempt(ROOT, [program, '--version'], QUIET).status !== 0) {
    fs.rmSync(folder, { recursive: true, force: true });
    install(path.basename(folder), { [name]: `${major}` });
  }
  const [version] = run(folder, [program, '--version'], QUIET).match(/\d+\.\d+\.\d+/);
  assert.equal(Number.parseInt(version, 10), major);
  t.diagnostic(`${name} ${version}`);
  return program;
}

module.exports = { install, QUIET, TOOLS, tool };
