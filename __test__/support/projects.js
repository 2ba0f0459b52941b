// Projects of a user's own, with the package installed in them. Nothing here writes to the work tree.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after } = require('node:test');
const { locateBinaries } = require('../../js/core/platform.js');
const { NPM, OUTSIDE_NPM } = require('../../scripts/npm.js');

const { root } = locateBinaries();
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'aioson package ')));
after(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

const HUNG = 600_000;

function attempt(cwd, [program, ...args], env = {}, timeout = HUNG) {
  const options = { cwd, encoding: 'utf8', timeout, killSignal: 'SIGKILL' };
  return spawnSync(program, args, { ...options, env: { ...OUTSIDE_NPM, ...env } });
}

function run(cwd, command, env, timeout) {
  const { status, stdout, stderr, error } = attempt(cwd, command, env, timeout);
  assert.equal(status, 0, `${command.join(' ')}\n${stdout}${stderr}${error ?? ''}`);
  return stdout;
}

/** Runs the body of an async function in a project and returns what it returns. */
function evaluate(project, body, env) {
  const script = `(async () => { ${body} })().then((value) => console.log(JSON.stringify(value)))`;
  return JSON.parse(run(project, [process.execPath, '-e', script], env));
}

function createProject(name, manifest) {
  const project = path.join(scratch, name);
  fs.mkdirSync(project);
  const contents = JSON.stringify({ private: true, ...manifest });
  fs.writeFileSync(path.join(project, 'package.json'), contents);
  return project;
}

/** Where a file of this repository is once the package is installed. */
const installed = (project, file = root) =>
  path.join(project, 'node_modules', 'aioson-sandbox', path.relative(root, file));

/**
 * Settings for a build elsewhere that reuses the compiled dependencies. It gets a copy of them,
 * because cargo would take what it left in the real directory for a build of this work tree.
 */
function warmBuild() {
  const target = path.join(scratch, 'target');
  if (!fs.existsSync(target)) {
    const metadata = run(root, ['cargo', 'metadata', '--no-deps', '--format-version=1']);
    const release = path.join(JSON.parse(metadata).target_directory, 'release');
    fs.cpSync(release, path.join(target, 'release'), { recursive: true, preserveTimestamps: true });
  }
  return { CARGO_TARGET_DIR: target };
}

/** The same, dated tomorrow, so that cargo takes a new copy of the sources for built already. */
function finishedBuild() {
  const settings = warmBuild();
  const tomorrow = new Date(Date.now() + 24 * 60 * 60 * 1000);
  for (const file of fs.readdirSync(settings.CARGO_TARGET_DIR, { recursive: true })) {
    fs.utimesSync(path.join(settings.CARGO_TARGET_DIR, file), tomorrow, tomorrow);
  }
  return settings;
}

/** A real build, without optimization, which is most of a build's time and nothing to do with packaging. */
function quickBuild() {
  if (process.platform === 'win32') return warmBuild();
  const wrapper = path.join(scratch, 'unoptimized');
  if (!fs.existsSync(wrapper)) {
    fs.writeFileSync(wrapper, '#!/bin/sh\nexec "$@" -C opt-level=0\n', { mode: 0o755 });
  }
  return { ...warmBuild(), RUSTC_WORKSPACE_WRAPPER: wrapper };
}

const COMMAND = 'echo password=hunter2';
const RUN_COMMAND = `require('aioson-sandbox').sandboxExec('${COMMAND}')`;
const RESULT = {
  ok: true,
  stdout: `password=[REDACTED]${os.EOL}`,
  stderr: '',
  exitCode: 0,
  timedOut: false,
  signal: null,
};

function assertRan(result) {
  const firstSix = Object.fromEntries(Object.entries(result).slice(0, 6));
  assert.deepEqual(firstSix, RESULT);
}

module.exports = {
  assertRan,
  attempt,
  COMMAND,
  createProject,
  evaluate,
  finishedBuild,
  installed,
  NPM,
  quickBuild,
  RESULT,
  RUN_COMMAND,
  run,
  scratch,
};
