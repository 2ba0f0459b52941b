// The hooks, given events as the clients send them. real/ has the clients themselves.
const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const needs = require('../support/needs');
const { KEY, MASK, newUser, PASSWORD, STAND_IN, TOKEN, YAML } = require('./support');

const UNKNOWN = `[REDACTED${':'}aaaaaa]`;

function ask(user, client, event) {
  const input = JSON.stringify({ cwd: user.project, ...event });
  const { status, stdout, stderr } = user.run(STAND_IN, ['--aioson', 'hook', client], { input });
  assert.equal(status, 0, stderr);
  return stdout ? JSON.parse(stdout) : undefined;
}

function assertHidden(text) {
  assert.match(text, MASK);
  for (const secret of [PASSWORD, TOKEN, KEY.split('\n')[2]])
    assert.ok(!text.includes(secret), text);
}

const claudeRead = (user, file_path, content = user.read(file_path)) =>
  ask(user, 'claude', {
    hook_event_name: 'PostToolUse',
    tool_input: { file_path },
    tool_response: { type: 'text', file: { content } },
  })?.hookSpecificOutput.updatedToolOutput.file.content;

const claudeWrite = (user, file_path, content) =>
  ask(user, 'claude', { hook_event_name: 'PreToolUse', tool_input: { file_path, content } })
    ?.hookSpecificOutput;

describe('the hooks', { skip: needs.posixShell }, () => {
  for (const ending of ['\n', '\r\n']) {
    test(`give a file with ${JSON.stringify(ending)} its values back, and approve nothing`, (t) => {
      const user = newUser(t);
      user.write('app.yaml', YAML.replaceAll('\n', ending));
      const shown = claudeRead(user, 'app.yaml', YAML);
      assertHidden(shown);
      assert.deepEqual(claudeWrite(user, 'app.yaml', shown.replace('port: 1', 'port: 2')), {
        hookEventName: 'PreToolUse',
        updatedInput: { file_path: 'app.yaml', content: YAML.replace('port: 1', 'port: 2') },
      });
    });
  }

  test('refuse a mask that is unknown or of another file, but not text that the file has', (t) => {
    const user = newUser(t);
    user.write('.env', `DB_PASSWORD=${PASSWORD}\n`);
    user.write('notes.md', `A mask looks like ${UNKNOWN}.`);
    assert.equal(
      claudeWrite(user, '.env.example', claudeRead(user, '.env')).permissionDecision,
      'deny',
    );
    assert.equal(claudeWrite(user, '.env', UNKNOWN).permissionDecision, 'deny');
    assert.equal(claudeWrite(user, 'notes.md', `So: ${UNKNOWN}`), undefined);
  });

  test('leave a text with no secret alone, however long, even if it ends in half an emoji', (t) => {
    const user = newUser(t);
    assert.equal(
      claudeRead(user, 'a.js', `${'const a = 1;\n'.repeat(20_000)}\\ud83d \ud83d`),
      undefined,
    );
  });

  test('mask a part of a file by what the whole shows, and keep the numbers of its lines', (t) => {
    const user = newUser(t);
    user.write('app.yaml', YAML);
    assertHidden(claudeRead(user, 'app.yaml', YAML.split('\n').slice(6).join('\n')));

    const lines = YAML.trimEnd().split('\n');
    const numbered = lines.map((line, index) => `${index + 1}: ${line}\n`).join('');
    const event = { args: { filePath: 'app.yaml' }, output: `<content>\n${numbered}</content>` };
    const { output } = ask(user, 'opencode', event);
    assert.ok(output.endsWith(`\n${lines.length}: last: 1\n</content>`), output);
    assert.equal(
      output.replace(/^\d+: /gm, ''),
      `<content>\n${claudeRead(user, 'app.yaml')}</content>`,
    );
  });

  test('refuse a mask where the client cannot be given the value', (t) => {
    const user = newUser(t);
    const patch = (line) => ({
      tool_input: { command: `*** Begin Patch\n*** Add File: a\n+${line}` },
    });
    assert.equal(ask(user, 'codex', patch(UNKNOWN)).hookSpecificOutput.permissionDecision, 'deny');
    assert.equal(ask(user, 'codex', patch('plain')), undefined);
    assert.match(ask(user, 'opencode', { args: { content: UNKNOWN } }).refusal, MASK);
    const command = {
      tool_name: 'run_shell_command',
      tool_input: { command: `echo ${UNKNOWN} >a` },
    };
    assert.equal(
      ask(user, 'gemini', { hook_event_name: 'BeforeTool', ...command }).decision,
      'deny',
    );
  });

  test('keep Gemini CLI from sending a file with secrets to mend an edit', (t) => {
    const user = newUser(t);
    user.write('app.yaml', YAML);
    const edit = (old_string) =>
      ask(user, 'gemini', {
        hook_event_name: 'BeforeTool',
        tool_name: 'replace',
        tool_input: { file_path: 'app.yaml', old_string, new_string: 'x' },
      });
    assert.match(edit('port:  1').reason, /occurs 0 times/);
    assert.equal(edit('port: 1'), undefined);
  });

  test('withhold a result when they fail', (t) => {
    const user = newUser(t);
    user.write(user.options, '{"version":2}');
    const after = { hook_event_name: 'AfterTool', tool_response: { llmContent: YAML } };
    assert.match(claudeRead(user, 'app.yaml', YAML), /^aioson-sandbox: .*newer release/);
    assert.match(ask(user, 'gemini', after).reason, /^aioson-sandbox: .*newer release/);
    assert.match(ask(user, 'opencode', { output: YAML }).refusal, /newer release/);
    const garbled = user.run(STAND_IN, ['--aioson', 'hook', 'gemini'], { input: YAML });
    assert.equal(JSON.parse(garbled.stdout).decision, 'deny');
    assert.ok(!(garbled.stdout + garbled.stderr).includes(TOKEN));
  });
});
