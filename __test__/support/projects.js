// Projects of a user's own, with the package installed in them. Nothing here writes to the work tree.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after } = require('node:test');
const { locateBinaries } = require('../../js/core/platform.js');
const { NPM, OUTSIDE_NPM } = require('../../scripts/npm.js');

const { root, platform, addon } = locateBinaries();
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

/** Returns the tarball. */
function pack(folder, env) {
  run(folder, [...NPM, 'pack'], env);
  return path.join(
    folder,
    fs.readdirSync(folder).find((name) => name.endsWith('.tgz')),
  );
}

/** Returns a tarball of this package. `prepare` would build, and from-source.js tests that script. */
function packLastBuild() {
  const copy = copyWorkTree('packed');
  fs.cpSync(path.dirname(addon), path.join(copy, 'native', platform), { recursive: true });
  const manifest = require('../../package.json');
  const scripts = { ...manifest.scripts, prepare: undefined };
  fs.writeFileSync(path.join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts }));
  return pack(copy);
}

const howToBuild = (project) =>
  `To build it, install Rust and run "npm run build" in ${installed(project)}`;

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
  copyWorkTree,
  createProject,
  evaluate,
  howToBuild,
  installed,
  installInto,
  NPM,
  pack,
  packLastBuild,
  RESULT,
  RUN_COMMAND,
  run,
  scratch,
};
