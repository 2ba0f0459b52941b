// `aioson-sandbox mcp` as a desktop client starts it: with a bare PATH, and in no terminal.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { ROOT } = require('../support/commands');
const needs = require('../support/needs');
const { scratch } = require('../support/scratch');
const { newTree } = require('../support/tree');
const { connect, serveShell } = require('../tool/mcp-client');

const BARE_PATH = '/usr/bin:/bin';
const PROFILES = { sh: '.profile', bash: '.bash_profile', zsh: '.zshrc' };

/** The variables of a user whose profile is `text`, and who has the program `greet` in `~/tools`. */
function userWith(t, shell, text) {
  const home = scratch(t);
  fs.writeFileSync(path.join(home, PROFILES[shell]), text);
  fs.mkdirSync(path.join(home, 'tools'));
  fs.writeFileSync(path.join(home, 'tools', 'greet'), '#!/bin/sh\necho hello', { mode: 0o755 });
  return { HOME: home, SHELL: shell, PATH: BARE_PATH };
}

const PROFILE = `echo 'Welcome {back}'
case $- in *i*) export PATH="$HOME/tools:$PATH" ;; esac
export STAGE=profile ORCHARD=plum-tree TWO_LINES='a "
b'`;

test("the README's configuration starts with no Node on the PATH", {
  skip: needs.posixShell,
}, async (t) => {
  const readme = fs.readFileSync(path.join(ROOT, 'README.md'), 'utf8');
  const project = scratch(t);
  fs.mkdirSync(path.join(project, 'node_modules'));
  fs.symlinkSync(ROOT, path.join(project, 'node_modules', 'aioson-sandbox'));
  const [, json] = /```json\n(\{\s*"mcpServers".*?)```/s.exec(readme);
  const { command, args } = JSON.parse(json.replaceAll('/path/to/project', project)).mcpServers
    .shell;
  assert.equal(command, '/path/to/node');

  const env = { ...userWith(t, 'sh', PROFILE), SHELL: '/bin/sh', PATH: project };
  const { client } = await connect(t, args, env);
  const { content } = await client.callTool({
    name: 'shell',
    arguments: { command: 'greet; pwd' },
  });
  assert.equal(content[0].text, `Exit code 0\n[output]\nhello\n${project}`);
});

describe("the login shell's variables", { skip: needs.posixShell }, () => {
  for (const shell of Object.keys(PROFILES)) {
    test(`come from ${shell}`, { skip: needs.program(shell) }, async (t) => {
      const { run } = await serveShell(t, [], userWith(t, shell, PROFILE));
      const reply = await run('greet; echo "$STAGE $TWO_LINES"; env | grep -c AIOSON_LOGIN');
      assert.equal(reply, 'Exit code 1\n[output]\nhello\nprofile a "\nb\n0');
    });
  }

  test('give way to those of the client, and can be named by --redact-env', async (t) => {
    const env = { ...userWith(t, 'sh', `PATH=${BARE_PATH}\n${PROFILE}`), STAGE: 'client' };
    env.PATH = `/venv/bin:${BARE_PATH}:/last`;
    const { run } = await serveShell(t, ['--redact-env=ORCHARD'], env);
    const [line] = (await run('echo $STAGE $PATH $ORCHARD')).split('\n').slice(-1);
    const PATH = `/venv/bin:${env.HOME}/tools:${BARE_PATH}:/last`;
    assert.equal(line.split('[REDACTED')[0], `client ${PATH} `);
  });

  test('are not read under --no-login', async (t) => {
    const env = userWith(t, 'sh', `${PROFILE}\n: >"$HOME/read"`);
    const { run } = await serveShell(t, ['--no-login'], env);
    assert.equal(await run('echo "<$STAGE>"'), 'Exit code 0\n[output]\n<>');
    assert.equal(fs.existsSync(path.join(env.HOME, 'read')), false);
  });

  test('are done without, with a note, if the profile hangs or exits', async (t) => {
    const tree = newTree(t);
    for (const [profile, reason] of [
      [tree.line(), /variables are missing.*: sh took more than 5 s/],
      ['exit 1', /variables are missing.*: sh did not print them/],
    ]) {
      const { client, run } = await serveShell(t, [], userWith(t, 'sh', profile));
      assert.match(client.getInstructions(), reason);
      assert.equal(await run('echo $PATH'), `Exit code 0\n[output]\n${BARE_PATH}`);
    }
    await tree.ready();
    await tree.gone();
  });
});
