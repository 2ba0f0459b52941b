// The peers live in this folder's own package, so that the project's install does not carry them.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { NPM, OUTSIDE_NPM } = require('../scripts/npm.js');
const { dependencies } = require('./package.json');
const { importPeer } = require('./runners.js');

/** @param {string} name */
const manifest = (name) => path.join(__dirname, 'node_modules', name, 'package.json');

function installPeers() {
  if (Object.keys(dependencies).every((name) => fs.existsSync(manifest(name)))) return;
  const [program, ...args] = [...NPM, 'ci', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync(program, args, { cwd: __dirname, env: OUTSIDE_NPM, stdio: ['ignore', 2, 2] });
}

function peerVersions() {
  /** @param {string} name */
  const version = (name) => JSON.parse(fs.readFileSync(manifest(name), 'utf8')).version;
  return `execa ${version('execa')}, secretlint ${version('@secretlint/core')}`;
}

/** @returns {Promise<(text: string) => Promise<unknown>>} A scan with the recommended rules. */
async function loadSecretlint() {
  const preset = '@secretlint/secretlint-rule-preset-recommend';
  const { lintSource } = await importPeer('@secretlint/core');
  const { creator } = await importPeer(preset);
  const options = { config: { rules: [{ id: preset, rule: creator }] }, noPhysicFilePath: true };
  return (content) =>
    lintSource({ source: { content, filePath: 'output.log', contentType: 'text' }, options });
}

module.exports = { installPeers, loadSecretlint, peerVersions };
