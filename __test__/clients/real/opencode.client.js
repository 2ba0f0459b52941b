const assert = require('node:assert/strict');
const { test } = require('node:test');
const { CHANGED, CONFIG, testClient } = require('./scenario');

const shell = (command) => ['bash', { command }];

const opencode = {
  name: 'opencode',
  shell,
  read: (filePath) => ['read', { filePath }],
  write: (file, text) => shell(`cat >${file} <<'EOF'\n${text}EOF`),
  reportsStatus: false,
  // It installs its plugin types before it loads any plugin. With no network, say that they are there.
  setUp: `
    export OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1 npm_config_offline=true
    types='{"dependencies":{"@opencode-ai/plugin":"1.19.5"}}'
    mkdir -p ~/.config/opencode/node_modules
    echo "$types" >~/.config/opencode/package.json
    echo '{"packages":{"":'"$types"'}}' >~/.config/opencode/package-lock.json
    echo '{"model":"m/m","permission":{"bash":{"*":"allow","touch *":"deny"}},"provider":{"m":{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"'$url'/v1","apiKey":"'$key'"},"models":{"m":{}}}}}' >~/.config/opencode/opencode.json`,
  command: '$modules/opencode-linux-x64/bin/opencode run go',
  ownSteps: (file, text) => ({
    'a write that holds a mask is refused': [
      ['write', { filePath: file('other.yaml'), content: CHANGED }],
      (reply) => assert.ok(/here-document/.test(reply) && text('other.yaml') === CONFIG, reply),
    ],
  }),
};

test('OpenCode, for a project', (t) => testClient(t, opencode));

test('OpenCode, for a user who has set a shell of their own', (t) =>
  testClient(t, {
    ...opencode,
    flags: '--user',
    setUp: `${opencode.setUp}
      printf '%s\\n' '#!/bin/sh' 'MINE=mine exec bash "$@"' >~/wrapper && chmod +x ~/wrapper
      export OPENCODE_CONFIG_CONTENT='{"shell":"'$HOME'/wrapper"}'`,
    ownSteps: (file, text) => ({
      // We cannot know how that shell reads a line, so no value is put into one.
      'a file that is written back keeps its token': [
        opencode.write(file('app.yaml'), CHANGED),
        (reply) => assert.ok(/aioson-sandbox: /.test(reply) && text('app.yaml') === CONFIG, reply),
      ],
      'that shell still runs': [
        shell('echo $MINE $AIOSON_SHELL'),
        (reply) => assert.match(reply, /mine 1/),
      ],
    }),
  }));
