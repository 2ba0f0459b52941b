// A named mask stands for its value in a session's commands. Which places take one is tested in
// crates/policy/tests/.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { createSession, sandboxExec } = require('../..');
const { fixture } = require('../support/commands');
const needs = require('../support/needs');
const { scratch } = require('../support/scratch');

/** Its two halves show in any way of quoting it. */
const [HEAD, TAIL] = ['wobble', 'quince'];
const VALUE = `${HEAD}'s "$x";\\ é ${TAIL}`;

function assertHidden(result) {
  const text = JSON.stringify(result);
  assert.ok(!text.includes(HEAD) && !text.includes(TAIL), text);
  return result;
}

/** A session that has shown `value`, which is in no variable. */
async function start(t, options, value = VALUE) {
  const cwd = scratch(t);
  const env = { PATH: process.env.PATH, ...options?.env };
  const session = createSession({
    cwd,
    inheritEnv: false,
    redact: { names: true, secrets: [value] },
    ...options,
    env,
  });
  t.after(() => session.close());
  const { stdout: mask } = await session.exec(fixture('cat'), { input: value });
  assert.match(mask, /^\[REDACTED:[a-z2-7]{6}\]$/);
  const exec = async (command, more) => assertHidden(await session.exec(command, more));
  return { session, exec, mask, read: (file) => fs.readFileSync(path.join(cwd, file), 'utf8') };
}

for (const shell of ['sh', 'bash', 'zsh']) {
  describe(`under ${shell}`, { skip: needs.posixShell || needs.program(shell) }, () => {
    test("a value arrives, and is in no child's environment or later call", async (t) => {
      const { exec, mask, read } = await start(t, { shell });
      await exec(`printf %s ${mask} >value; env >seen; f() { printf %s ${mask}; }`);
      assert.equal(read('value'), VALUE);
      // The shell may reject this line whole, and never reach the commands that we put first.
      await exec(`true ${mask}; for ((;;;)); do :; done`);
      await exec('env >>seen; set >>seen');
      assertHidden(read('seen'));
    });

    test('a function that carries over keeps its value', { skip: shell === 'sh' }, async (t) => {
      const { exec, mask, read } = await start(t, { shell });
      await exec(`f() { printf %s ${mask}; }; g() { f; }`);
      await exec('f >direct; env >seen');
      await exec('g >indirect');
      assert.deepEqual([read('direct'), read('indirect')], [VALUE, VALUE]);
      assertHidden(read('seen'));
      assert.equal((await exec('f')).stdout, mask);
    });

    test('a trace, a list of variables and an error show no value', async (t) => {
      for (const value of [
        VALUE,
        `${HEAD}\té${TAIL}`,
        `${HEAD}é${TAIL}`,
        `${HEAD}\x01§Ü'\\${TAIL}`,
      ]) {
        for (const LC_ALL of ['C', 'C.UTF-8']) {
          const { exec, mask } = await start(t, { shell, env: { LC_ALL } }, value);
          const line = `set -x; export X=${mask}; true ${mask} "a $X"; set; export -p; cd ${mask}`;
          const { stderr } = await exec(line, { maxOutput: 1_000_000 });
          assert.match(stderr, /true .*\[REDACTED:/);
        }
      }
    });

    test('errors number the lines as they were written', async (t) => {
      const { exec, mask } = await start(t, { shell });
      const errorWith = async (word) => (await exec(`true ${word}\nno-such-program`)).stderr;
      assert.equal(await errorWith(mask), await errorWith('word'));
    });
  });
}

test('an array and input take a value under any shell, and a line only under some', async (t) => {
  const { session, exec, mask, read } = await start(t);
  const save = (text) => [process.execPath, '-e', `fs.appendFileSync('value', ${text})`];
  await exec([...save('process.argv[1]'), mask]);
  await exec(save('fs.readFileSync(0)'), { input: `\n${mask}\n` });
  const job = session.spawn(save('fs.readFileSync(0)'));
  await job.write('a ');
  await assert.rejects(job.write(`${mask}\n`), /must be a whole line/);
  await job.write(`\n${mask}`);
  job.closeInput();
  await job.wait();
  assert.equal(read('value'), `${VALUE}\n${VALUE}\na \n${VALUE}`);

  const { ok, error } = await exec(`echo ${mask}`, { shell: 'pwsh' });
  assert.equal(ok, false);
  assert.match(error, /as an array of arguments/);
});

test('a policy judges the value, and its refusal shows the mask', {
  skip: needs.posixShell,
}, async (t) => {
  const policy = { shell_blacklist: ['true *obble*', '*REDACTED*'] };
  const { exec, mask } = await start(t, { policy });
  for (const command of [`true ${mask}`, ['true', mask]]) {
    const { refusedByPolicy, stderr } = await exec(command);
    assert.ok(refusedByPolicy && stderr.includes(mask), stderr);
  }
  assert.equal((await exec(`test ${mask}`)).ok, true);
});

test('a log and a list of leftovers show no value', { skip: needs.linux }, async (t) => {
  const { exec, mask } = await start(t, { logDir: scratch(t) });
  const line = `seq 5000; printf '%s\\n' ${mask}; sh -c 'touch ready; sleep 60; :' sh ${mask} & until [ -e ready ]; do :; done`;
  const { truncated, leftovers } = await exec(line, { background: 'kill' });
  assert.ok(assertHidden(fs.readFileSync(truncated.stdout.logFile, 'utf8')).includes(mask));
  assert.ok(leftovers.some(({ command }) => command.includes(mask)));
});

test('outside a session with names, a mask is only text', async (t) => {
  const session = createSession();
  t.after(() => session.close());
  const command = fixture('say', '--out', '[REDACTED:aaaaaa]');
  for (const result of [
    await session.exec(command),
    await sandboxExec(command, { redact: { names: true } }),
  ]) {
    assert.equal(result.stdout.trim(), '[REDACTED:aaaaaa]');
  }
});
