'use strict';

// Builds the addon, the supervisor and the stand-in for bash into native/<platform>/, with nothing but Node and cargo.
// It prints only to stderr, because `npm start` and `npm pack --json` share its stdout.

const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const readline = require('node:readline');
const { text } = require('node:stream/consumers');
const { locateBinaries, needsSupervisor } = require('../js/core/platform.js');

const { root, platform, addon, supervisor, standIn } = locateBinaries();
const profile = process.argv.includes('--quick') ? 'quick' : 'release';
const features = process.argv.filter((argument) => argument.startsWith('--features='));

/** @typedef {{ reason: string, filenames: string[], executable: string | null }} CargoMessage */

function cargoEnvironment() {
  // Stripping can misalign a library's strings, and macOS 27 then refuses to load it.
  if (process.platform === 'darwin') return { ...process.env, CARGO_PROFILE_RELEASE_STRIP: 'none' };
  if (!platform.endsWith('-musl')) return process.env;
  // Rust links musl statically unless told not to, and then cannot make a shared library.
  const RUSTFLAGS = `${process.env.RUSTFLAGS ?? ''} -C target-feature=-crt-static`;
  return { ...process.env, RUSTFLAGS };
}

/**
 * Runs a build and returns its artifacts.
 * Cargo reports the paths, so any target directory works.
 * @param {'build' | 'rustc'} subcommand
 * @param {string[]} args
 * @returns {Promise<CargoMessage[]>}
 */
async function cargo(subcommand, args) {
  const common = [`--profile=${profile}`, '--locked', '--message-format=json-render-diagnostics'];
  const child = spawn('cargo', [subcommand, ...common, ...args], {
    cwd: root,
    env: cargoEnvironment(),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  // `--quiet` would also hide the progress of a long first build.
  readline.createInterface(child.stderr).on('line', (line) => {
    if (!/Finished.* profile /.test(line)) console.error(line);
  });

  const [report, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]).catch(
    (error) => {
      throw new Error(`cannot run cargo (${error.code}); install Rust from https://rustup.rs`);
    },
  );
  if (status !== 0) throw new Error(`cargo ${subcommand} failed`);
  return report
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line))
    .filter((message) => message.reason === 'compiler-artifact');
}

/**
 * Replaces the file by renaming, since writing into a binary crashes whatever is running it.
 * @param {string | null | undefined} built
 * @param {string} destination
 */
function install(built, destination) {
  if (!built) throw new Error(`cargo made nothing to install as ${path.basename(destination)}`);
  const bytes = fs.readFileSync(built);
  if (fs.existsSync(destination) && bytes.equals(fs.readFileSync(destination))) return;

  const staged = `${destination}.${process.pid}.tmp`;
  fs.mkdirSync(path.dirname(destination), { recursive: true });
  try {
    fs.writeFileSync(staged, bytes, { mode: 0o755 });
    fs.renameSync(staged, destination);
  } finally {
    fs.rmSync(staged, { force: true });
  }
  console.error(`Built ${path.relative(root, destination)}`);
}

/** Some distributions ship `libc.a` in a package of its own. */
function canLinkStatically() {
  if (process.platform !== 'linux') return false;
  const { stdout } = spawnSync('cc', ['-print-file-name=libc.a'], { encoding: 'utf8' });
  return path.isAbsolute(stdout ?? '');
}

/** @param {boolean} withStandIn */
async function buildAddon(withStandIn) {
  const targets = withStandIn ? ['-p', 'aioson-shell'] : ['--lib'];
  const made = await cargo('build', ['-p', 'aioson-sandbox', ...targets, ...features]);
  const files = made.flatMap(({ filenames }) => filenames);
  install(
    files.find((file) => /aioson_sandbox\.(so|dylib|dll)$/.test(file)),
    addon,
  );
  if (withStandIn) install(executableAmong(made), standIn);
}

/** @param {CargoMessage[]} made */
const executableAmong = (made) => made.findLast(({ executable }) => executable)?.executable;

/**
 * These start once for every command, and a static one starts sooner.
 * @param {string} file It has the name of its crate.
 */
async function buildExecutable(file) {
  const args = ['-p', path.basename(file), '--bin', path.basename(file)];
  if (canLinkStatically()) {
    args.push('--', '-C', 'target-feature=+crt-static', '-C', 'relocation-model=static');
  }
  install(executableAmong(await cargo('rustc', args)), file);
}

async function build() {
  if (!['linux', 'darwin', 'win32'].includes(process.platform)) {
    throw new Error(`it has no port to ${process.platform}, only to Linux, macOS and Windows`);
  }
  if (!needsSupervisor(platform)) return buildAddon(false);
  // Built on its own, the stand-in can be static, but Cargo compiles the engine again for it.
  const isQuick = profile === 'quick';
  await buildAddon(isQuick);
  await buildExecutable(supervisor);
  if (!isQuick) await buildExecutable(standIn);
}

build().catch((error) => {
  console.error(`Could not build aioson-sandbox: ${error.message}`);
  process.exitCode = 1;
});
