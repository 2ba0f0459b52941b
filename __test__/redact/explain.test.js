const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { test } = require('node:test');
const { ROOT } = require('../support/commands');
const { MASKED_TOKEN, TOKEN } = require('../support/samples');

const BIN = path.join(ROOT, 'js', 'cli', 'bin.js');
const run = (args, input) =>
  spawnSync(process.execPath, [BIN, ...args], { input, encoding: 'utf8' });

test('redact --explain gives the line, key and rule of each decision, and no value', () => {
  const lines = (password, token) =>
    `start\nDB_PASSWORD=${password}\npassword = read(prompt)\nsent ${token}\nid,secret\n7,${password}\n`;
  const { stdout, stderr } = run(['redact', '--explain'], lines('hunter2', TOKEN));
  assert.equal(stdout, lines('[REDACTED]', MASKED_TOKEN));
  assert.deepEqual(stderr.trimEnd().split('\n'), [
    'stdin:2: DB_PASSWORD: masked by paired',
    'stdin:3: password: spared by expression',
    'stdin:4: masked by github-personal',
    'stdin:6: secret: masked by mixed',
  ]);
});

test('a key that is itself a secret is not shown', () => {
  const { stderr } = run(['redact', '--explain'], `https://${TOKEN}:hunter2@example.com\n`);
  assert.match(stderr, /\[REDACTED\]: masked by url-password/);
  assert.ok(!stderr.includes(TOKEN.slice(4, 12)));
});

test('exec refuses the flag', () => {
  const { status, stderr } = run(['exec', '--explain', 'exit 0']);
  assert.equal(status, 125);
  assert.match(stderr, /--explain is a flag of redact, not of exec/);
});
