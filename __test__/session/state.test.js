// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's
// What passes from one call of a session to the next, under each shell.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { fixture, quote } = require('../support/commands');
const needs = require('../support/needs');
const { assertResult, resultWith } = require('../support/results');
const { TOKEN_BODY } = require('../support/samples');
const { underEachShell } = require('../support/shells');
const { withEnoughTime } = require('../support/wait');

underEachShell(({ name, start }) => {
  test("a host that inherited the script's own variables still carries state", async (t) => {
    const { session, folder } = start(t);
    await session.exec('cd sub', { env: { __aioson_done: '1' } });
    assert.equal(session.cwd, path.join(folder, 'sub'));
  });

  for (const [before, after, expected] of [
    ['', '', {}],
    ['', 'false', { exitCode: 1 }],
    ['', 'exit 3', { exitCode: 3 }],
    ['', 'false; exit', { exitCode: 1 }],
    ['set -e', 'false; echo never', { exitCode: 1 }],
    ['set -eu; IFS=a', '', {}],
    ["trap 'echo bye $?' EXIT", 'false', { exitCode: 1, stdout: 'bye 1\n' }],
    ['trap - EXIT', '', {}],
    ['', "(trap 'echo in' EXIT; cd /; export A=no; exit 0)", { stdout: 'in\n' }],
    ['exec >/dev/null 2>&1', '', {}],
    ['PATH=/nowhere; printf() { :; }', '', {}],
    ['', 'sleep 600 >/dev/null 2>&1 &', {}],
    ['', '# a comment', {}],
    ['', 'PWD=/', {}],
    // Only zsh has a hook that the command's own EXIT trap does not replace.
    ...(name === 'zsh'
      ? [
          ["trap 'echo bye $?' EXIT", 'exit 4', { exitCode: 4, stdout: 'bye 4\n' }],
          ["set -e; trap 'echo bye $?' EXIT", 'false', { exitCode: 1, stdout: 'bye 1\n' }],
        ]
      : []),
  ]) {
    test(`state carries over from: ${before} … ${after}`, async (t) => {
      const { session, folder, output } = start(t);
      const result = await session.exec(`${before}\ncd sub; export A=yes\n${after}`);
      assertResult(result, { exitCode: 0, stdout: '', ...expected });
      assert.match(result.stderr, before.startsWith('set') ? /^Shell options do not.*$/ : /^$/);
      assert.equal(session.cwd, path.join(folder, 'sub'));
      assert.equal(await output('pwd; echo "$A"'), `${session.cwd}\nyes\n`);
    });
  }

  test('a value arrives to the byte', async (t) => {
    const { session, output } = start(t);
    const value = ` it's "a" \\n $HOME \`x\` é😀\n\t\x01\x1b= \n`;
    await session.exec(`export A=${quote(value)} B="$(printf '\\377')" C=`);
    const hex = await output('printf %s "$A$B${C-unset}" | od -An -v -tx1');
    assert.equal(hex.replace(/\s/g, ''), `${Buffer.from(value).toString('hex')}ff`);
  });

  test("an unset carries over, of the host's variables and the session's", async (t) => {
    const { session, output } = start(t, { inheritEnv: true, env: { FIXTURE_OWN: 'x' } });
    process.env.FIXTURE_HOST = 'y';
    assert.equal(await output('echo $FIXTURE_OWN$FIXTURE_HOST'), 'xy\n');
    await session.exec('unset FIXTURE_OWN FIXTURE_HOST');
    assert.equal(await output('env | grep -c ^FIXTURE_'), '0\n');
  });

  test('programs get what was exported, and nothing of ours', async (t) => {
    const { session, output } = start(t);
    const startUp = 'BASH_ENV=/a ZDOTDIR=/c PS4=/d';
    await session.exec(`LOCAL=1; f() { :; }; set -a; export ${startUp} KEPT=1`);
    const line = 'env | grep -E "^(LOCAL|BASH_|ZDOT|PS4|KEPT|__aioson|__AIOSON|AIOSON_)"';
    assert.equal(await output(line), 'KEPT=1\n');
    assert.equal(await output('echo $SHLVL'), await output('echo $SHLVL'));
  });

  test('exec and a syntax error leave the state as it was', async (t) => {
    const { session, folder } = start(t);
    assert.deepEqual(await session.exec('exec echo hi'), resultWith({ stdout: 'hi\n' }));
    const broken = await session.exec('if then "');
    assert.ok(!broken.ok && broken.stderr && !/__aioson/.test(broken.stderr), broken.stderr);
    assert.equal(session.cwd, folder);
  });

  test('set -x traces the command alone', async (t) => {
    const { session } = start(t);
    for (const end of ['', 'exit 0']) {
      const { stderr } = await session.exec(`set -x; echo traced; ${end}`);
      assert.match(stderr, /echo traced/);
      assert.doesNotMatch(stderr, /aioson|export|PATH/);
    }
  });

  test('the command may use any descriptor, and gets nothing of ours in it', async (t) => {
    const { session, folder } = start(t);
    await session.exec('exec 3>f 4>f 5>f 6>f 7>f 8>f 9>f; (trap : EXIT); eval :; cd sub; exit 0');
    assert.equal(fs.readFileSync(path.join(folder, 'f'), 'utf8'), '');
    assert.equal(session.cwd, path.join(folder, 'sub'));
  });

  test('a command of megabytes runs, and its input is its own', async (t) => {
    const { session, output } = start(t);
    const line = `cd sub; wc -c <<'END'\n${`${'é'.repeat(499)}x\n`.repeat(3000)}END\ncat`;
    assert.match(await output(line, { input: 'typed' }), /^ *3000000\ntyped$/);
    assert.equal(path.basename(session.cwd), 'sub');
  });

  test('pgrep -f does not find our shell', { skip: needs.program('pgrep') }, async (t) => {
    const { output } = start(t);
    assert.equal(await output(`pgrep -f word-${process.pid} || echo none`), 'none\n');
    assert.equal(await output('pgrep -g 0 -f "main|export|exit" || echo none'), 'none\n');
  });

  test('a secret that was exported is known from then on', async (t) => {
    const { session, output } = start(t);
    await session.exec('export DEPLOY_TOKEN=$(tee copy)', { input: TOKEN_BODY });
    assert.equal(await output('echo "a $DEPLOY_TOKEN"'), 'a [REDACTED]\n');
    await session.exec('unset DEPLOY_TOKEN');
    assert.equal(await output('cat copy'), '[REDACTED]');
  });

  test("it is masked in that call's own result, and learned from a job or a call's env", async (t) => {
    const { session, output } = start(t);
    const [own, spawned, given] = ['a', 'b', 'c'].map((letter) => letter + TOKEN_BODY);
    assert.equal(
      await output('export A_TOKEN=$(cat); echo $A_TOKEN', { input: own }),
      '[REDACTED]\n',
    );
    await session.spawn('export B_TOKEN=$(cat)', { input: spawned }).wait();
    await session.exec('true', { env: { C_TOKEN: given } });
    assert.equal(await output(`echo ${spawned} ${given}`), '[REDACTED] [REDACTED]\n');
  });

  test('a command that was stopped carries nothing', (t) =>
    withEnoughTime(async (timeout) => {
      const { session, folder } = start(t);
      const result = await session.exec('cd sub; echo moved; sleep 600', { timeout });
      assertResult(result, { timedOut: true });
      if (result.stdout) assert.match(result.stderr, /did not carry over, because it was stopped/);
      assert.equal(session.cwd, folder);
      return result.stdout;
    }));

  test('cd - returns to the directory of an earlier call', async (t) => {
    const { session, folder } = start(t);
    await session.exec('cd sub');
    await session.exec('cd -');
    assert.equal(session.cwd, folder);
  });

  test('a path keeps its links', async (t) => {
    const { session, folder, output } = start(t);
    await session.exec('ln -s sub link && cd link');
    assert.equal(await output('pwd'), `${path.join(folder, 'link')}\n`);
  });

  test('calls that overlap each keep their own changes', async (t) => {
    const { session, folder, output } = start(t);
    const slow = session.exec('until [ -e go ]; do sleep 0.01; done; export SLOW=1');
    await session.exec('cd sub; export QUICK=2');
    fs.writeFileSync(path.join(folder, 'go'), '');
    await slow;
    assert.equal(await output('echo $SLOW $QUICK ${PWD##*/}'), '1 2 sub\n');
  });

  test('the state reaches jobs, arrays and terminals', async (t) => {
    const { session, output } = start(t);
    await session.exec('cd sub; export A=yes', { tty: true });
    assertResult(await session.spawn('echo $A; cd /').wait(), { stdout: 'yes\n' });
    assert.equal(JSON.parse(await output(fixture('report'), { maxOutput: 1e6 })).cwd, session.cwd);
    assert.equal(path.basename(session.cwd), 'sub');
  });
});
