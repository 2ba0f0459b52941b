const assert = require('node:assert/strict');
const { test } = require('node:test');
const { MASK, PASSWORD } = require('../support');
const { CONFIG, testClient } = require('./scenario');

const shell = (command) => ['Bash', { command }];
const read = (file_path) => ['Read', { file_path }];

const claude = (settings) => ({
  name: 'claude',
  shell,
  read,
  write: (file_path, content) => ['Write', { file_path, content }],
  setUp: `
    mkdir ~/.claude
    echo '${JSON.stringify({ permissions: { deny: ['Bash(touch:*)'] }, ...settings })}' >~/.claude/settings.json
    echo '{"projects":{"'$PWD'":{"hasTrustDialogAccepted":true}}}' >~/.claude.json
    export ANTHROPIC_BASE_URL=$url ANTHROPIC_API_KEY=$key CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 CLAUDE_CODE_TMPDIR=$TMPDIR`,
  command: `$modules/@anthropic-ai/claude-code-linux-x64/claude -p 'see @other.yaml' --model claude-sonnet-4-6 \
    --permission-mode default --allowedTools Bash Read Grep Edit Write`,
  ownSteps: (file, text) => ({
    'a file that has changed on disk is masked': [
      shell('sleep 1; echo >>app.yaml'),
      (reply) => assert.match(reply, /changed on disk.*REDACTED:/),
    ],
    'a search is masked': [
      ['Grep', { pattern: 'token', path: file('other.yaml'), output_mode: 'content' }],
      (reply) => assert.match(reply, MASK),
    ],
    'an edit of a masked line changes nothing': [
      [
        'Edit',
        { file_path: file('other.yaml'), old_string: 'ghp_@MASK', new_string: '"ghp_@MASK"' },
      ],
      () => assert.equal(text('other.yaml'), CONFIG),
    ],
    'a command in the background is masked': [
      [
        'Bash',
        {
          command: 'echo running $(cat .env); until [ -s running ]; do sleep 1; done',
          run_in_background: true,
        },
      ],
      (reply) => assert.match(reply, /background/),
    ],
    'while it runs': [
      shell(`sleep 4; cat $(find ${file('../tmp')} -name '*.output' -size +0) >running`),
      () => assert.match(text('running'), /^running DB_PASSWORD=\[REDACTED:/m),
    ],
    'cd is taken': [
      shell('mkdir sub; cut -d= -f2 .env; cd sub'),
      (reply) => assert.match(reply, MASK),
    ],
    'and lasts, and a command gets a value back': [
      shell(`echo "it's" @MASK >value`),
      () => assert.equal(text('sub/value'), `it's ${PASSWORD}\n`),
    ],
  }),
});

test('Claude Code, for a project and a user of zsh', (t) =>
  testClient(t, { ...claude(), afterInstall: 'export SHELL=$(command -v zsh)' }));

test('Claude Code, for the user and in its own sandbox', (t) =>
  testClient(t, {
    ...claude({ sandbox: { enabled: true, failIfUnavailable: true } }),
    flags: '--user',
  }));
