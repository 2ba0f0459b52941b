'use strict';

// Builds the addon and the supervisor into native/<platform>/, with nothing but Node and cargo.
// It prints only to stderr, because `npm start` and `npm pack --json` share its stdout.

const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const readline = require('node:readline');
const { text } = require('node:stream/consumers');
const { locateBinaries, needsSupervisor } = require('../js/core/platform.js');

const { root, platform, addon, supervisor } = locateBinaries();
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
 * Runs a build and returns the artifact that it made last, which is the one asked for.
 * Cargo reports the paths, so any target directory works.
 * @param {'build' | 'rustc'} subcommand
 * @param {string[]} args
 * @returns {Promise<CargoMessage>}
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
    .findLast((message) => message.reason === 'compiler-artifact');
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

async function buildAddon() {
  const { filenames } = await cargo('build', ['-p', 'aioson-sandbox', '--lib', ...features]);
  const library = filenames.find((file) => /\.(so|dylib|dll)$/.test(file));
  install(library, addon);
}

/** The supervisor starts once for every command, and a static one starts sooner. */
async function buildSupervisor() {
  const args = ['-p', 'aioson-supervisor', '--bin', 'aioson-supervisor'];
  if (canLinkStatically()) {
    args.push('--', '-C', 'target-feature=+crt-static', '-C', 'relocation-model=static');
  }
  const { executable } = await cargo('rustc', args);
  install(executable, supervisor);
}

async function build() {
  if (!['linux', 'darwin', 'win32'].includes(process.platform)) {
    throw new Error(`it has no port to ${process.platform}, only to Linux, macOS and Windows`);
  }
  await buildAddon();
  if (needsSupervisor(platform)) await buildSupervisor();
}

build().catch((error) => {
  console.error(`Could not build aioson-sandbox: ${error.message}`);
  process.exitCode = 1;
});
