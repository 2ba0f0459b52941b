const assert = require('node:assert/strict');
const { test } = require('node:test');
const { MASK, TOKEN } = require('../support');
const { testClient } = require('./scenario');

const gemini = {
  name: 'gemini',
  shell: (command) => ['run_shell_command', { command }],
  read: (file_path) => ['read_file', { file_path }],
  write: (file_path, content) => ['write_file', { file_path, content }],
  setUp: `
    mkdir -p ~/.gemini/policies
    export GOOGLE_GEMINI_BASE_URL=$url GEMINI_API_KEY=$key GEMINI_CLI_TRUST_WORKSPACE=true
    echo '{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false}}' >~/.gemini/settings.json
    printf '%s\\n' '[[rule]]' 'toolName="run_shell_command"' 'commandPrefix="touch"' 'decision="deny"' 'priority=900' >~/.gemini/policies/deny.toml`,
  command: 'node $modules/@google/gemini-cli/bundle/gemini.js -m gemini-2.5-pro -p go --yolo',
  ownSteps: (file, text) => {
    const edit = (old_string, new_string) => [
      'replace',
      { file_path: file('other.yaml'), instruction: 'Edit it.', old_string, new_string },
    ];
    return {
      'a search is masked': [
        ['grep_search', { pattern: 'token' }],
        (reply) => assert.match(reply, MASK),
      ],
      'an edit that does not match is refused': [
        edit('host: 1', 'host: 2'),
        (reply) => assert.match(reply, /occurs 0 times/),
      ],
      'an edit of a masked line keeps its token': [
        edit('ghp_@MASK', '"ghp_@MASK"'),
        () => assert.equal(text('other.yaml'), `port: 1\ntoken: "${TOKEN}"\n`),
      ],
    };
  },
};

test('Gemini CLI, for a project', (t) => testClient(t, gemini));
test('Gemini CLI, for the user', (t) => testClient(t, { ...gemini, flags: '--user' }));
