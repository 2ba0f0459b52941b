const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { gzipSync } = require('node:zlib');
const { sandboxExec } = require('../..');
const { replayAll } = require('../support/captures');
const { passing } = require('../support/excerpts');
const needs = require('../support/needs');
const { TOKEN, TOKEN_BODY, numbers } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { PATIENCE, until } = require('../support/wait');
const { jobIn, logIn, newShell, newTool } = require('./support');

const posix = { skip: needs.posixShell };

const outputOf = (reply) => reply.slice(reply.indexOf('[output]\n') + '[output]\n'.length);
const gapsIn = (reply) => reply.split(' bytes omitted').length - 1;
const word = (number) => [...String(number)].map((digit) => 'bcdghjmqvz'[digit]).join('');
const lines = (count, line) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join('');

/** A folder with `text` in the file `out`, and programs that print it and exit with `$STATUS`. */
function printing(t, text, options) {
  const cwd = scratch(t);
  fs.writeFileSync(path.join(cwd, 'out'), text);
  const script = '#!/bin/sh\n/bin/cat out\nexit $STATUS\n';
  for (const name of ['npm', 'npx', 'make', 'mvn', 'cargo', 'git', 'curl', 'psql', 'mystery']) {
    fs.writeFileSync(path.join(cwd, name), script, { mode: 0o755 });
  }
  return { cwd, env: { PATH: `${cwd}:${process.env.PATH}`, STATUS: '0' }, ...options };
}

describe('the budget', posix, () => {
  const WARNINGS = lines(500, (i) => `warning: ${word(i)} ${word(i * 7)} is not ${word(i * 13)}`);
  const ERRORS = lines(500, (i) => `error: ${word(i)} ${word(i * 7)} is not ${word(i * 13)}`);

  async function assertBudget(run, command, budget) {
    const size = Buffer.byteLength(outputOf(await run(command)));
    assert.ok(size <= budget && size > budget / 2, `${size} bytes for ${command}`);
  }

  async function assertWhole(run, command, text) {
    assert.equal(`${outputOf(await run(command))}\n`, text, command);
  }

  test('of a run is 10,000 bytes if it fails, and 5,120 if not', async (t) => {
    // The two ends fill any budget, while excerpts stop where lines only repeat themselves.
    const { run } = newShell(t, printing(t, WARNINGS, { summary: 'ends' }));
    for (const command of [
      'npm install',
      'npm run test:unit',
      'cd . && CI=1 nice npx --yes jest 2>&1 | tee log',
      'make; echo $?',
      'cat >notes <<EOF\nsome text\nEOF\nsed -i.bak s/a/b/ notes && cargo build',
      "sh -c 'mvn clean verify'",
    ]) {
      await assertBudget(run, command, 5120);
    }
    const failing = newShell(t, printing(t, ERRORS));
    for (const command of ['STATUS=1 make', 'make | cat', 'STATUS=1 mystery']) {
      await assertBudget(failing.run, command, 10_000);
    }
  });

  test('of any program that ends with a count of passes is 2,048', async (t) => {
    const { run } = newShell(t, printing(t, `${WARNINGS}500 passed in 2.1s\n`));
    await assertBudget(run, 'mystery', 2048);
    assert.match(await run('mystery'), /500 passed in 2\.1s$/);
  });

  test('of any program that prints a log is that of a run', async (t) => {
    for (const line of [
      (i) => `2026-01-02 10:00:07 cache ${word(i)} is warm`,
      (i) => `{"level":30,"msg":"served ${word(i)}"}`,
      (i) => `GET /cart/${i} 200 1.2 ms - 512`,
    ]) {
      const { run } = newShell(t, printing(t, lines(600, line)));
      assert.ok(outputOf(await run('mystery')).length <= 5120, line(0));
    }
  });

  test('is maxOutput for what was asked for, even if it reads like a failed run', async (t) => {
    const text = `${ERRORS}2 failed, 70 passed\n`;
    const { run } = newShell(t, printing(t, text));
    for (const command of [
      'cat out',
      'cat out; false',
      'cat out | mystery; false',
      'make | tail -n 600',
      'grep -v zzz out',
      'for file in out; do sed -n 1,600p $file; done',
      'STATUS=1 git diff --exit-code',
      'STATUS=22 curl -f localhost',
      'npm ls',
      'make --help=all',
      'npx tsc --listFilesOnly',
      'npx gcc -S -o - a.c',
      'mvn dependency:tree',
    ]) {
      await assertWhole(run, command, text);
    }
  });

  test('is maxOutput for data', async (t) => {
    const records = Array.from({ length: 300 }, (_, id) => ({ id, level: 'INFO ', error: 'none' }));
    for (const text of [
      `${JSON.stringify(records, null, 2)}\n`,
      `${JSON.stringify(records)}\n`,
      lines(600, (i) => `2026-01-02 10:00:07,${word(i)} von Ann,${i}`),
      lines(500, (i) => ` ${i} | 2026-01-02 10:00:07 | INFO | cache is warm`),
      WARNINGS,
    ]) {
      const { run } = newShell(t, printing(t, text));
      for (const command of ['mystery', 'cargo run', 'npm run report', 'make >log && mystery']) {
        await assertWhole(run, command, text);
      }
    }
  });

  test('is set by runOutput, or with maxOutput alone', async (t) => {
    const text = `${WARNINGS}500 passed\n`;
    const shell = (options) => newShell(t, printing(t, text, options));
    await assertWhole(shell({ maxOutput: 25_000 }).run, 'make', text);
    await assertWhole(shell({ maxOutput: 1000, runOutput: 25_000 }).run, 'make', text);
    const { run } = shell({ runOutput: 1000 });
    await assertBudget(run, 'make', 1000);
    await assertWhole(run, 'cat out', text);
    assert.throws(() => shell({ runOutput: 0 }), /runOutput must be a whole number of bytes/);

    const tool = newTool(t, printing(t, text, { maxOutput: 25_000, runOutput: 1000 }));
    assert.ok((await tool.execute({ command: 'make' })).length < 1300);
    assert.equal(gapsIn(await tool.execute({ command: 'cat out' })), 0);
  });

  test("of aioson's surface is the same for all output", async (t) => {
    const text = `${passing(150)}150 passed\n`;
    assert.equal((await sandboxExec('make', printing(t, text))).stdout, text);
    await assert.rejects(sandboxExec('true', { runOutput: 1 }), /unknown option "runOutput"/);
  });

  test('leaves a full log for a run that is cut, and none for data that is not', async (t) => {
    for (const plain of [true, false]) {
      const logDir = scratch(t);
      const { run } = newShell(t, printing(t, WARNINGS, { logDir, plain }));
      await run('cat out');
      assert.deepEqual(fs.readdirSync(logDir), []);
      assert.equal(fs.readFileSync(logIn(await run('make')), 'utf8'), WARNINGS);
    }
  });
});

test('real runs keep their needles in far fewer bytes than a cut at 30,000', posix, async (t) => {
  // Many held-out runs failed in under 10,000 bytes, and so come whole.
  for (const [folder, share] of Object.entries({ logs: 0.25, 'held-out-logs': 0.38 })) {
    let [bytes, cut, lost] = [0, 0, 0];
    for (const { output, reply, needles } of await replayAll(folder, scratch(t))) {
      bytes += Buffer.byteLength(reply);
      cut += Math.min(output.length, 30_000);
      lost += needles.filter((needle) => !reply.includes(needle)).length;
    }
    t.diagnostic(`${folder}: ${bytes} bytes of ${cut}, ${lost} needles lost`);
    assert.equal(lost, 0);
    assert.ok(bytes < share * cut);
  }
});

test('a long history has one gap, whatever its messages say', posix, async (t) => {
  const hash = (i) => createHash('sha1').update(String(i)).digest('hex');
  const subject = (i) => `Fix TypeError: ${word(i)} is null`;
  const full = lines(
    400,
    (i) => `commit ${hash(i)}\nAuthor: Ann\n\n    ${subject(i)}\n\n    error: ${i} failed\n`,
  );
  for (const text of [full, lines(2000, (i) => `${hash(i).slice(0, 9)} ${subject(i)}`)]) {
    const options = printing(t, text);
    for (const command of ['git log', 'git log | head -n 9000', 'mystery']) {
      assert.equal(gapsIn(await newShell(t, options).run(command)), 1, command);
      assert.equal(gapsIn((await sandboxExec(command, options)).stdout), 1, command);
    }
  }
  const bare = printing(
    t,
    lines(2000, (i) => `error: ${word(i)} broke ${word(i * 7)}`),
  );
  assert.equal(gapsIn(await newShell(t, bare).run('git log --format=%s')), 1);
});

test(
  'a gap inside a long line names its bytes in the log, in later reads too',
  posix,
  async (t) => {
    const text = `início\n${numbers(20_000).replaceAll('\n', 'é,')}\nend\n`;
    const options = printing(t, text);
    const { run, job } = newShell(t, options);
    function assertGap(reply) {
      const [before, first, last, count, after] = outputOf(reply).split(
        /\n\n\[\.\.\. bytes (\d+)-(\d+), (\d+) bytes omitted .*\]\n\n/,
      );
      const gap = fs.readFileSync(logIn(reply)).subarray(first - 1, Number(last));
      assert.equal(gap.length, Number(count));
      assert.equal(`${before}${gap}${after}\n`, text);
    }
    assertGap(await run('cat out'));

    const command = 'echo ready; until [ -e go ]; do sleep 0.01; done; cat out';
    const id = jobIn(await run(command, { until: 'ready' }));
    fs.writeFileSync(path.join(options.cwd, 'go'), '');
    assertGap(await job(id, { wait: PATIENCE }));
  },
);

describe('binary output', posix, () => {
  const LINE = '[... binary output omitted: to see it, pipe it to file, xxd or strings ...]';
  const noise = (length) => createHash('shake256', { outputLength: length }).update('a').digest();

  test('is one line, and the text around it stays', async (t) => {
    for (const bytes of [noise(400), noise(3e6), gzipSync(numbers(9000)), Buffer.alloc(5000)]) {
      const { run } = newShell(t, printing(t, bytes));
      assert.equal(outputOf(await run('cat out')), LINE);
      assert.equal(outputOf(await run('echo a; cat out; echo; echo z')), `a\n${LINE}\nz`);
    }
    for (const program of ['/bin/sh', process.execPath]) {
      assert.equal(outputOf(await newShell(t).run(`head -c 9000000 ${program}`)), LINE);
    }
  });

  test('is not text in a legacy encoding, names that end in NUL, or a run with a blob', async (t) => {
    for (const [bytes, kept] of [
      [Buffer.from('\xcf\xf0\xe8\xe2\xe5\xf2 ok\n'.repeat(99), 'latin1'), ' ok'],
      [numbers(99).replaceAll('\n', '.js\0'), '50.js␀'],
      [Buffer.concat([noise(99), Buffer.from(`\n${passing(99)}`), noise(99)]), 'handles case 50'],
    ]) {
      assert.ok((await newShell(t, printing(t, bytes)).run('cat out')).includes(kept), kept);
    }
  });
});

/** A job that prints what `say` is given, which resolves once the shell has heard it. */
async function talkingJob(t, options) {
  const cwd = scratch(t);
  let heard = '';
  const shell = newShell(t, { cwd, onOutput: (text) => (heard += text), ...options });
  const command =
    'until [ -e stop ]; do if [ -e next ]; then mv next now; cat now; fi; sleep 0.01; done';
  const id = jobIn(await shell.run(command, { background: true, wait: 0 }));
  async function say(text) {
    heard = '';
    fs.writeFileSync(path.join(cwd, 'draft'), text);
    fs.renameSync(path.join(cwd, 'draft'), path.join(cwd, 'next'));
    await until(() => heard.endsWith(text.slice(-5)), 'the job has said it');
  }
  return { ...shell, id, say, end: () => fs.writeFileSync(path.join(cwd, 'stop'), '') };
}

test('tail gives the last lines of the new output, and a marker for the rest', posix, async (t) => {
  const { job, id, say, end } = await talkingJob(t);
  await say('one\ntwo\nthree\n');
  assert.equal(
    outputOf(await job(id, { tail: 2 })),
    '[... 1 earlier line, 4 bytes omitted ...]\n\ntwo\nthree',
  );
  await say('four\n');
  assert.equal(outputOf(await job(id, { tail: 2 })), 'four');
  assert.match(await job(id, { tail: -1 }), /tail must be a whole number above 0/);

  // A summary of this would hold far fewer than 200 lines.
  await say(`${passing(5000)}5000 passed\n`);
  end();
  const reply = await job(id, { tail: 200, wait: PATIENCE });
  assert.match(reply, /^Job \d+ ended/);
  assert.equal(
    outputOf(reply),
    `[... 4801 earlier lines, ${passing(4801).length} bytes omitted ...]\n\n${passing(199, 4801)}5000 passed`,
  );
});

test("a running job's unread failure is told in the next reply, once", posix, async (t) => {
  const { run, job, id, say } = await talkingJob(t);
  const note = new RegExp(`^Job ${id} has unread output with a failure in it`, 'm');
  await say('compiled with 0 errors\nok - reports an error\n');
  assert.doesNotMatch(await run('true'), note);

  await say(`${passing(90_000)}TypeError: ${TOKEN} is refused\n${passing(90_000)}the end\n`);
  const told = await run('true');
  assert.match(told, note);
  assert.match(told, /^ {2}> TypeError: .*REDACTED.* is refused$/m);
  assert.ok(!told.includes(TOKEN_BODY));
  await say('FAIL adds up\n');
  assert.doesNotMatch(await run('true'), note);

  const read = await job(id);
  assert.match(read, /TypeError: /);
  assert.doesNotMatch(read + (await run('true')), note);
  await say('FAIL rounds\n');
  assert.match(await job(null), note);
});
