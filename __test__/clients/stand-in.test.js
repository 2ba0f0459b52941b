const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const needs = require('../support/needs');
const { isAlive } = require('../support/tree');
const { until } = require('../support/wait');
const { CLI, longRun, MASK, newUser, PASSWORD, STAND_IN, TOKEN, YAML } = require('./support');

const skip = needs.posixShell || needs.program('bash');
/** A line that waits until the test makes the file `go`, or ends. */
const WAIT = 'until [ -e go ] || [ ! -e "$PWD" ]; do sleep 0.05; done';
const visible = ({ status, signal, stdout, stderr }) => ({ status, signal, stdout, stderr });
const printed = (child, pattern) => until(() => pattern.test(child.output), `it prints ${pattern}`);

function withSecrets(t) {
  const user = newUser(t);
  user.write('.env', `GITHUB_TOKEN=${TOKEN}\nDB_PASSWORD=${PASSWORD}\n`);
  return user;
}

describe('the stand-in for bash', { skip }, () => {
  test('does as bash does with its arguments, stdin and status', (t) => {
    const user = newUser(t);
    user.write('script', 'echo "$0 $1"; read x; echo $x');
    for (const [args, input] of [
      [['-c', 'echo out; echo err >&2; exit 7']],
      [['-c', 'printf "%s|" "$0" "$@"', 'name', 'a b', '', '--path']],
      [['-e', '-o', 'pipefail', '-c', 'false | true; echo no']],
      [['--noprofile', '-c', '-l', '--', 'shopt -q login_shell && echo login']],
      [['-c', 'cat'], 'é\nno end'],
      [['script', 'one'], 'two\n'],
      [[], 'echo piped\nexit 4\n'],
      [['-c', 'kill -TERM $$']],
      [['-c', '(while echo y; do :; done) | true; echo $PIPESTATUS']],
      [['-c', '']],
    ]) {
      const [ours, bash] = [STAND_IN, 'bash'].map((shell) => user.run(shell, args, { input }));
      assert.deepEqual(visible(ours), visible(bash), args.join(' '));
    }
  });

  test('masks a secret that the line itself assigns', (t) => {
    for (const line of [
      'export DB_PASSWORD=$(cat); echo $DB_PASSWORD',
      'DB_PASSWORD="$(cat)" sh -c \'echo $DB_PASSWORD\'',
      `DB_PASSWORD='${PASSWORD}' sh -c 'echo $DB_PASSWORD'`,
    ]) {
      const { stdout } = newUser(t).run(STAND_IN, ['-c', line], { input: PASSWORD });
      assert.match(stdout, /^\[REDACTED:\w{6}\]\n$/, line);
    }
  });

  test('says once that bytes were not UTF-8', (t) => {
    const { stdout, stderr } = newUser(t).run(STAND_IN, ['-c', "printf 'a\\347o\\nb\\343\\n'"]);
    assert.equal(stdout, 'a\ufffdo\nb\ufffd\n');
    assert.match(stderr, /^\n\[Some bytes were not UTF-8.*\]\n$/);
  });

  test('is also `aioson-sandbox shell`', (t) => {
    const user = withSecrets(t);
    assert.equal(user.cli('shell --path').stdout, `${STAND_IN}\n`);
    const ran = user.run(process.execPath, [CLI, 'shell', '-c', 'cat; exit 5'], { input: TOKEN });
    assert.equal(ran.status, 5);
    assert.match(ran.stdout, MASK);
  });

  test('gives a value the same name in every call, and takes it back in a command', (t) => {
    const user = withSecrets(t);
    const [mask] = user.shell('cut -d= -f2 .env | { read; cat; }').stdout.match(MASK);
    assert.ok(user.shell('cat .env').stdout.endsWith(`DB_PASSWORD=${mask}\n`));
    assert.equal(user.shell(`echo ${mask} >copy; cat copy`).stdout, `${mask}\n`);
    assert.equal(user.read('copy'), `${PASSWORD}\n`);

    const refused = user.shell(`echo [REDACTED${':'}aaaaaa] >copy`);
    assert.equal(refused.status, 125);
    assert.equal(user.read('copy'), `${PASSWORD}\n`);
  });

  test('writes back a file with a private key, to the byte', (t) => {
    const user = newUser(t);
    user.write('app.yaml', YAML);
    const shown = user.shell('cat app.yaml').stdout.replace('port: 1', 'port: 2');
    assert.equal(shown.match(new RegExp(MASK, 'g')).length, 3);
    assert.equal(user.shell(`cat >app.yaml <<'EOF'\n${shown}EOF`).stderr, '');
    assert.equal(user.read('app.yaml'), YAML.replace('port: 1', 'port: 2'));
  });

  test('leaves a nested shell the real bytes, even if that is the stand-in again', (t) => {
    const user = withSecrets(t);
    user.shell(`bash -c 'cat .env' >one; "$OURS" -c 'cat .env' | cat >two`, {
      env: { OURS: STAND_IN },
    });
    assert.deepEqual([user.read('one'), user.read('two')], [user.read('.env'), user.read('.env')]);
  });

  test('leaves an interactive shell untouched', (t) => {
    const { stdout } = withSecrets(t).run(STAND_IN, ['--norc', '-i'], {
      input: 'cat .env\n',
      detached: true,
    });
    assert.ok(stdout.includes(TOKEN));
  });

  test("passes Claude Code's hooks and MCP servers through, and masks all else", (t) => {
    const user = withSecrets(t);
    user.cli('install claude');
    const run = (script, env) =>
      user.run(user.installed('claude-prefix'), [script], { env, input: TOKEN });
    const hook = { CLAUDE_PROJECT_DIR: user.project };
    assert.equal(run('cat', hook).stdout, TOKEN);
    assert.match(run('true && eval cat && pwd -P >| directory', hook).stdout, MASK);
    assert.match(run('cat').stdout, MASK);
  });

  test('keeps the order of the two streams when they go to one place', (t) => {
    const line = `"$0" -c 'echo 1; echo 2 >&2; echo 3' 2>&1`;
    assert.equal(newUser(t).run('sh', ['-c', line, STAND_IN]).stdout, '1\n2\n3\n');
  });

  test('summarizes a long run, and names a private log that has it all', (t) => {
    const user = withSecrets(t);
    const { status, stdout } = user.shell(longRun('cat .env'));
    assert.equal(status, 3);
    assert.ok(stdout.length < 10_300);
    assert.match(stdout, /expected 42 to equal 41/);
    const [, log] = /Full output: (.*)\]\n$/.exec(stdout);
    assert.equal(user.read(log).split('\n').length, 18_005);
    assert.ok(!user.read(log).includes(PASSWORD));
    assert.equal(fs.statSync(path.dirname(log)).mode & 0o777, 0o700);
  });

  test('keeps only the newest logs', (t) => {
    const user = newUser(t);
    const logOfRun = () => /Full output: (.*)\]/.exec(user.shell(longRun()).stdout)[1];
    const first = logOfRun();
    const folder = path.dirname(first);
    for (let count = 0; count < 60; count++) user.write(`${folder}/${count}.stdout.log`, '');
    fs.utimesSync(first, 1, 1);
    const last = logOfRun();
    assert.deepEqual([fs.existsSync(first), fs.existsSync(last)], [false, true]);
    assert.equal(fs.readdirSync(folder).length, 50);
  });

  test('shows output while a command runs, and an early failure again at the end', async (t) => {
    const user = newUser(t);
    const child = user.start(STAND_IN, ['-c', longRun(WAIT)]);
    await printed(child, /expected 42/);
    const shown = child.output.length;
    user.write('go', '');
    assert.deepEqual(await once(child, 'close'), [3, null]);
    assert.match(child.output.slice(shown), /expected 42 to equal 41.*Full output: /s);
  });

  test('passes a signal on, and shows what the command then says', async (t) => {
    const line = `trap 'echo caught; exit 9' INT; echo ready; ${WAIT}`;
    const child = newUser(t).start(STAND_IN, ['-c', line]);
    await printed(child, /ready/);
    child.kill('SIGINT');
    assert.deepEqual(await once(child, 'close'), [9, null]);
    assert.equal(child.output, 'ready\ncaught\n');
  });

  for (const [how, program, signal, toGroup] of [
    ['SIGKILL', [STAND_IN], 'SIGKILL'],
    ['SIGTERM', [STAND_IN], 'SIGTERM'],
    ['SIGKILL of its group', [STAND_IN], 'SIGKILL', true],
    ['SIGKILL of the command line', [process.execPath, CLI, 'shell'], 'SIGKILL'],
  ]) {
    test(`stops the whole tree at ${how}`, async (t) => {
      const user = newUser(t);
      const line = `set -m; (trap '' TERM HUP; ${WAIT}) >/dev/null 2>&1 & echo $! >pid; wait`;
      const child = user.start(program[0], [...program.slice(1), '-c', line], { detached: true });
      await until(() => fs.existsSync(`${user.project}/pid`) && user.read('pid'), 'it has started');
      process.kill(toGroup ? -child.pid : child.pid, signal);
      await until(() => !isAlive(Number(user.read('pid'))), 'the daemon is gone');
    });
  }

  test('returns when the shell does, and masks what & has left as that goes on', async (t) => {
    const user = withSecrets(t);
    const child = user.start(STAND_IN, [
      '-c',
      `(${WAIT}; cat .env; echo late) & echo early; exit 2`,
    ]);
    const closed = once(child, 'close');
    assert.deepEqual(await once(child, 'exit'), [2, null]);
    user.write('go', '');
    await closed;
    assert.match(
      child.output,
      /^early\nGITHUB_TOKEN=.*\[REDACTED:.*\nDB_PASSWORD=\[REDACTED:.*\nlate\n$/,
    );
  });

  test('lets what & has left write with no reader, until its group is signalled', async (t) => {
    const user = newUser(t);
    const line = `(${WAIT}; echo one; sleep 3; echo two; sh -c 'echo $PPID' >pid; rm go; ${WAIT}) &`;
    const child = user.start(STAND_IN, ['-c', line], { detached: true });
    await once(child, 'exit');
    child.stdout.destroy();
    user.write('go', '');
    await until(() => !fs.existsSync(`${user.project}/go`), 'it has written');
    assert.ok(isAlive(Number(user.read('pid'))));
    process.kill(-child.pid, 'SIGTERM');
    await until(() => !isAlive(Number(user.read('pid'))), 'it is gone');
  });

  test('closes its output though a daemon lives on', async (t) => {
    const user = newUser(t);
    assert.equal(user.shell(`(${WAIT}; : >alive) >/dev/null 2>&1 </dev/null &`).status, 0);
    user.write('go', '');
    await until(() => fs.existsSync(`${user.project}/alive`), 'the daemon has gone on');
  });

  test('ends a command whose reader has gone', (t) => {
    const line = `"$0" -c 'while echo y; do sleep 0.01; done' | true`;
    assert.equal(newUser(t).run('sh', ['-c', line, STAND_IN]).status, 0);
  });
});

describe('the options file and the key', { skip }, () => {
  // Every later release must open these two files, and give the same names.
  test('of version 1 still open', (t) => {
    const user = newUser(t);
    fs.cpSync(path.join(__dirname, 'stored'), path.dirname(user.options), { recursive: true });
    user.write('settings/local.env', `DB_PASSWORD=${PASSWORD}\n`);
    const { stdout } = user.shell('cat', {
      input: `blue-heron-dusk ACME-123456 ACME-000000 ${PASSWORD}`,
    });
    assert.equal(stdout, '[REDACTED:jdiqep] [REDACTED:73zn2g] ACME-000000 [REDACTED:ernt2r]');
    assert.ok(user.shell(longRun()).stdout.length < 1300);
    const { length } = user.shell('cat', { input: 'a line of data\n'.repeat(1000) }).stdout;
    assert.ok(length > 1300 && length < 3300, `${length}`);
  });

  test('with a mistake stop every command, and name the cause but no value', (t) => {
    const user = withSecrets(t);
    for (const [text, cause] of [
      ['{"version":2,"new":1}', /newer release/],
      ['{"redact":{}}', /version/],
      ['{"version":1,"redact":false}', /`redact` must be/],
      [`{"version":1,"redact":{"secrets":"${PASSWORD}"}}`, /`redact.secrets` must be/],
      ['{"version":1,"redact":{"secrets":["a"]}}', /4 characters/],
      ['{"version":1,"redact":{"patterns":["("]}}', /patterns\[0\] does not compile/],
      ['{"version":1,"maxOutput":-1}', /`maxOutput` must be/],
      ['{"version":1,"maxoutput":1000}', /maxoutput/],
      [`{"version":1 "${PASSWORD}"}`, /not valid JSON/],
    ]) {
      user.write(user.options, text);
      const { status, stdout, stderr } = user.shell('cat .env');
      assert.deepEqual([status, stdout], [125, ''], text);
      assert.match(stderr, /options\.json: /);
      assert.match(stderr, cause);
      assert.ok(!stderr.includes(PASSWORD));
    }
  });

  test('are found where install put them, by a client that clears the environment', (t) => {
    const user = newUser(t);
    const XDG_CONFIG_HOME = path.join(user.root, 'config');
    user.write(
      `${XDG_CONFIG_HOME}/aioson-sandbox/options.json`,
      '{"version":1,"redact":{"patterns":["AC.E"]}}',
    );
    user.cli('install opencode', { env: { XDG_CONFIG_HOME } });
    assert.match(user.run(user.installed('bash'), ['-c', 'echo ACME']).stdout, MASK);
  });
});
