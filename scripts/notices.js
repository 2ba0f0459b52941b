'use strict';

// The licence notices of all that is compiled into a platform's binaries.
// `cargo-about` could write them, but `npm test` packs a release, and would first have to compile it.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const root = path.dirname(__dirname);
const NOTICE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;
const RULE = `\n${'='.repeat(80)}\n`;

/**
 * @typedef {object} Crate
 * @property {string} name
 * @property {string} version
 * @property {string | null} source `null` for our own.
 * @property {string | null} license
 * @property {string[]} authors
 * @property {string} manifest_path
 */

/** @param {string[]} args */
const cargo = (...args) =>
  execFileSync('cargo', [...args, '--locked'], { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 26 });

/**
 * Other people's crates, but for those that only run during the build.
 * @param {string} target
 * @returns {Crate[]}
 */
function cratesIn(target) {
  const flags = ['--workspace', '--edges=normal,no-proc-macro', '--prefix=none'];
  const tree = cargo('tree', ...flags, `--target=${target}`);
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  /** @type {{ packages: Crate[] }} */
  const { packages } = JSON.parse(
    cargo('metadata', '--format-version=1', `--filter-platform=${target}`),
  );
  return packages.filter(
    ({ name, version, source }) => source && linked.has(`${name} v${version}`),
  );
}

/** @param {string} file */
const readText = (file) => fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n').trim();

/**
 * A crate that was published without its licence file gets the standard text, under its authors' names.
 * @param {Crate} crate
 */
function textsOf({ name, license, authors, manifest_path }) {
  const folder = path.dirname(manifest_path);
  const files = fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && NOTICE_FILE.test(entry.name));
  if (files.length > 0) return files.map((file) => readText(path.join(folder, file.name)));
  if (!license?.split(' OR ').includes('MIT')) throw new Error(`${name} has no licence file`);
  return [mitLicence(authors.join(', ') || `the authors of ${name}`)];
}

/** @param {string} holders */
function mitLicence(holders) {
  const own = readText(path.join(root, 'LICENSE'));
  return own.replace(/^Copyright .*/m, () => `Copyright (c) ${holders}`);
}

/**
 * Each text stands once, under the names of all that carry it.
 * @param {string} target A Rust target.
 */
function noticesFor(target) {
  const parts = cratesIn(target).map((crate) => ({
    title: `${crate.name} ${crate.version} (${crate.license})`,
    texts: textsOf(crate),
  }));
  parts.push({
    title: "Rust's standard library (MIT OR Apache-2.0)",
    texts: [mitLicence('The Rust Project Contributors')],
  });
  if (target.includes('-linux-')) {
    parts.push({
      title: 'musl, in the supervisor (MIT)',
      texts: [mitLicence('Rich Felker, et al.')],
    });
  }

  /** @type {Map<string, string[]>} */
  const titlesByText = new Map();
  for (const { title, texts } of parts) {
    for (const text of texts) titlesByText.set(text, [...(titlesByText.get(text) ?? []), title]);
  }
  const sections = Array.from(
    titlesByText,
    ([text, titles]) => `${titles.join('\n')}\n\n${text}\n`,
  );
  return ['These binaries include the following software.\n', ...sections].join(RULE);
}

module.exports = { noticesFor };
