const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { CLI, MASK } = require('../support');
const { testClient } = require('./scenario');

const VENDOR = '$modules/@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl';
const shell = (cmd, more) => ['exec_command', { cmd, yield_time_ms: 30_000, ...more }];
const PATCH = '*** Begin Patch\n*** Add File: patched\n+ghp_@MASK\n*** End Patch';

const patchIsRefused = (file) => (reply) =>
  assert.ok(/out of the patch/.test(reply) && !fs.existsSync(file('patched')), reply);

const codex = {
  name: 'codex',
  shell,
  read: (file) => shell(`cat ${file}`),
  write: (file, text) => shell(`cat >${file} <<'EOF'\n${text}EOF`),
  setUp: `
    mkdir -p ~/.codex/rules
    export MODEL_KEY=$key PATH=$PATH:${VENDOR}/codex-path:${VENDOR}/bin
    printf '%s\\n' 'model="m"' 'model_provider="m"' '[model_providers.m]' 'name="m"' "base_url='$url/v1'" \
      'env_key="MODEL_KEY"' 'wire_api="responses"' "[projects.'$PWD']" 'trust_level="trusted"' >~/.codex/config.toml
    echo 'prefix_rule(pattern=["touch"], decision="forbidden")' >~/.codex/rules/default.rules`,
  afterInstall: `node '${path.join(__dirname, 'codex-review.js')}' >>~/.codex/config.toml`,
  command: 'codex exec go -s workspace-write',
  ownSteps: (file) => ({
    'a patch with a mask is refused': [
      shell(`apply_patch <<'EOF'\n${PATCH}\nEOF`),
      patchIsRefused(file),
    ],
    'the library runs in its sandbox': [
      shell(`node '${CLI}' exec 'echo $((6 * 7)) inside'`),
      (reply) => assert.match(reply, /code 0.*42 inside/),
    ],
    'its sandbox holds': [
      shell('echo >.git/planted'),
      (reply) => assert.match(reply, /Read-only file system/),
    ],
    'a shell that is not a login is masked': [
      shell('cat .env', { login: false }),
      (reply) => assert.match(reply, MASK),
    ],
    'so is sh': [shell('cat .env', { shell: '/bin/sh' }), (reply) => assert.match(reply, MASK)],
    'and a terminal': [shell('cat .env', { tty: true }), (reply) => assert.match(reply, MASK)],
    'and a command that is still running': [
      shell('cat .env; sleep 60', { yield_time_ms: 8000 }),
      (reply) => assert.match(reply, /Process running.*REDACTED:/),
    ],
  }),
};

test('Codex, for a project', (t) => testClient(t, codex));

test('Codex, for the user and with a model that has the patch tool', (t) =>
  testClient(t, {
    ...codex,
    flags: '--user',
    command: `${codex.command} -m gpt-5.5`,
    ownSteps: (file) => ({
      'a patch with a mask is refused': [['apply_patch', PATCH], patchIsRefused(file)],
    }),
  }));
