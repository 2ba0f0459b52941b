const assert = require('node:assert/strict');
const path = require('node:path');

// Reading extra certificates triples Node's start-up time, and the tests start hundreds of Nodes.
delete process.env.NODE_EXTRA_CA_CERTS;

const ROOT = path.resolve(__dirname, '../..');
const GIT_BASH = process.env.GIT_BASH ?? 'C:\\Program Files\\Git\\bin\\bash.exe';

/** The array command that runs a fixture program from the given copy of Node and of the package. */
function fixtureAt({ node, root }, name, ...args) {
  return [node, path.join(root, '__test__', 'fixtures', `${name}.js`), ...args.map(String)];
}

const fixture = (name, ...args) => fixtureAt({ node: process.execPath, root: ROOT }, name, ...args);

function quote(word) {
  if (process.platform !== 'win32') return `'${word.replaceAll("'", "'\\''")}'`;
  assert.doesNotMatch(word, /["%\n]/, 'cmd.exe cannot quote this word: use an array command');
  return `"${word}"`;
}

/** An array command as a line for the platform's default shell. */
const shellLine = (words) => words.map(quote).join(' ');

module.exports = { GIT_BASH, ROOT, fixture, fixtureAt, quote, shellLine };
