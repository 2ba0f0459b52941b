// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's
const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { sandboxExec } = require('../..');
const { ROOT } = require('../support/commands');
const { inHost } = require('../support/host');
const { readPrompt, readUntil, startJob } = require('../support/jobs');
const needs = require('../support/needs');
const { assertError, assertMistake, assertResult, resultWith } = require('../support/results');
const { MASKED_TOKEN, TOKEN, TOKEN_BODY, fence, keyRows, numbers } = require('../support/samples');
const { abortWhenReady, newTree } = require('../support/tree');
const { until } = require('../support/wait');

const UNIX = { skip: needs.posixShell };

/** What a person would see of this output. */
async function seen(output, options) {
  const result = await sandboxExec(['printf', '%s', output], { tty: true, ...options });
  assertResult(result, { ok: true, stderr: '' });
  return result.stdout;
}

test('Windows refuses it clearly', { skip: needs.windows }, async () => {
  assertError(await sandboxExec('exit 0', { tty: true }), /tty works only on Linux and macOS/);
});

test('a bad size rejects', async () => {
  await assertMistake(sandboxExec('exit 0', { tty: { columns: 0 } }), /tty\.columns/);
  await assertMistake(sandboxExec('exit 0', { tty: { cols: 80 } }), /unknown option "tty.cols"/);
  await assertMistake(sandboxExec('exit 0', { tty: 'yes' }), /tty must be/);
});

describe('the command', UNIX, () => {
  test('has a controlling terminal of the given size for all three streams', async () => {
    const line = 'test -t 0 -a -t 1 -a -t 2 && stty size && echo "$TERM" >/dev/tty; echo e >&2';
    const stdout = (size) => `${size}\nxterm-256color\ne\n`;
    assert.deepEqual(
      await sandboxExec(line, { tty: true }),
      resultWith({ stdout: stdout('40 120') }),
    );
    const sized = await sandboxExec(line, { tty: { columns: 50, rows: 9 } });
    assert.equal(sized.stdout, stdout('9 50'));
  });

  test('that itself runs commands keeps them off its terminal and away from its Ctrl-C', async (t) => {
    const host = `
      const { sandboxSpawn } = require(${JSON.stringify(ROOT)});
      const job = sandboxSpawn('(: </dev/tty) 2>/dev/null || echo no terminal; read line; echo $line');
      process.on('SIGINT', () => job.write('survived\\n'));
      job.read({ wait: 60_000, until: '\\n' }).then(({ stdout }) => console.log(stdout));
      job.wait().then(({ stdout }) => console.log(JSON.stringify(stdout)));`;
    const job = startJob(t, [process.execPath, '-e', host], { tty: true });
    await readUntil(job, /no terminal/);
    await job.write('\x03');
    assert.match((await job.wait()).stdout, /"no terminal\\nsurvived\\n"/);
  });

  test('reads its input, and then the end of it', async () => {
    assertResult(await sandboxExec('cat', { tty: true }), { ok: true, stdout: '' });
    const typed = await sandboxExec('test "$(cat)" = "$(printf "a\\nb")"', {
      tty: true,
      input: 'a\nb',
    });
    assertResult(typed, { ok: true });
  });

  test('finds that end however often it asks', { skip: needs.linux }, async () => {
    assertResult(await sandboxExec('cat; cat; cat', { tty: true }), { ok: true, stdout: '' });
  });

  test('is not sent a line that the terminal would cut short', async (t) => {
    const long = 'x'.repeat(5000);
    await assertMistake(sandboxExec('cat', { tty: true, input: long }), /line is too long/);
    await assert.rejects(startJob(t, 'cat', { tty: true }).write(long), /line is too long/);
  });

  test('may leave its input unread', async (t) => {
    const input = 'a line of text\n'.repeat(20_000);
    assertResult(await sandboxExec('read line', { tty: true, input }), { ok: true });
    const job = startJob(t, 'sleep 600', { tty: true });
    const refused = assert.rejects(job.write(input), /cannot write/);
    await readUntil(job, /a line/);
    assertResult(await job.stop(), { aborted: true });
    await refused;
  });

  test('is interrupted by Ctrl-C', async (t) => {
    const tree = newTree(t);
    const job = startJob(t, tree.command(), { tty: true });
    await tree.ready();
    await job.write('\x03');
    assertResult(await job.wait(), { signal: 'SIGINT', error: undefined });
  });

  test('is stopped with all that it started', async (t) => {
    const run = (tree, signal) =>
      sandboxExec(tree.line('with-setsid-child'), { tty: true, signal });
    const { result, tree } = await abortWhenReady(t, run, 2);
    assertResult(result, { aborted: true, error: undefined });
    assert.deepEqual(tree.survivors(), []);
  });

  test("leaves background jobs that survive the shell's exit", async () => {
    const line = '(while kill -0 $$ 2>/dev/null; do sleep 0.01; done; echo late) &';
    assertResult(await sandboxExec(line, { tty: true }), { ok: true, stdout: 'late\n' });
  });

  test('is told where the cursor is', async (t) => {
    const line = 'stty raw -echo; printf "ab\\033[6n"; reply=$(head -c 6); printf " ${reply#??}"';
    assertResult(await startJob(t, line, { tty: true }).wait(), { stdout: 'ab 1;3R' });
  });
});

describe('the text', UNIX, () => {
  for (const [name, output, text] of [
    ['colours', '\x1b[31mred\x1b[0m é 界\n', 'red é 界\n'],
    ['a progress bar', '10%\r50%\r100%\ndone\n', '100%\ndone\n'],
    ['lines drawn again', 'a: wait\nb: wait\n\x1b[2Aa: ok\x1b[K\nb: ok\x1b[K\n', 'a: ok\nb: ok\n'],
    ['a cleared screen', 'old\n\x1b[H\x1b[2J\x1b[3Jnew\n', 'new\n'],
    ['a full screen that has closed', 'a\n\x1b[?1049h\x1b[Hmenu\x1b[?1049lb\n', 'a\nb\n'],
    ['a full screen that is open', 'a\n\x1b[?1049h\x1b[2;3Htwo\x1b[Hone', 'a\none\n  two\n'],
    ['a wrapped line', `${'word '.repeat(99)}end\n`, `${'word '.repeat(99)}end\n`],
    ['lines that fill the width', `${'a'.repeat(120)}\nb\n`, `${'a'.repeat(120)}\nb\n`],
  ]) {
    test(`of ${name} is what a person would see`, async () =>
      assert.equal(await seen(output), text));
  }

  test('that scrolled off is kept, and is heard live once', async () => {
    let live = '';
    const onOutput = (text) => (live += text);
    const text = `${numbers(5000)}end`;
    assert.equal(await seen(text, { maxOutput: 50_000, onOutput }), text);
    assert.equal(live, text);
  });

  test('is heard live before it scrolls off', async (t) => {
    const heard = [];
    startJob(t, 'echo first; cat', { tty: true, onOutput: (text) => heard.push(text) });
    await until(() => heard.length > 0, 'a line is heard');
    assert.deepEqual(heard, ['first\n']);
  });

  test('masks a secret however it is wrapped or drawn', async () => {
    const tty = { columns: 20, rows: 2 };
    const line = `0123456789 abc ${TOKEN} z`;
    const byTheProgram = line.match(/.{1,20}/g).join('\n');
    const overwritten = line.replace('ghp', 'ghx\bp');
    for (const output of [line, byTheProgram, overwritten]) {
      assert.equal(await seen(`${output}\n`, { tty }), `0123456789 abc ${MASKED_TOKEN} z\n`);
    }
  });

  test('gets no space where a wide character wraps, and loses none that was there', async () => {
    const tty = { columns: 10, rows: 2 };
    const secret = '密码是很长的一句话吧';
    for (let indent = 0; indent <= 10; indent++) {
      const start = '>'.repeat(indent);
      const line = `${start}世界 你好 😀 a界界界界界界 end\n`;
      assert.equal(await seen(line, { tty }), line);
      assert.equal(
        await seen(`${start} ${secret}\n`, { tty, redact: { secrets: [secret] } }),
        `${start} [REDACTED]\n`,
      );
    }
  });

  test('masks what is left of a secret that was drawn over, or divided by a margin', async () => {
    const redact = { secrets: [TOKEN_BODY] };
    assert.equal(
      await seen(`Using ${TOKEN_BODY}\rConnected\n`, { redact }),
      'Connected[REDACTED]\n',
    );
    assert.equal(await seen('password=hunter2\rdone\n'), 'doneword=[REDACTED]\n');
    assert.equal(await seen(`a ${TOKEN}\n\x1b[Aother\n`), 'other_[REDACTED]\n');
    const divided = `1 ${TOKEN_BODY.slice(0, 11)}\\\n2 ${TOKEN_BODY.slice(11)}\n`;
    assert.equal(await seen(divided, { redact }), '1 [REDACTED]\\\n2 [REDACTED]\n');
  });

  test("masks a key's rows on a pager's later pages", async () => {
    const pages = `\x1b[?1049h${fence('BEGIN')}\n${keyRows(2)}\n\x1b[H\x1b[2J${keyRows(3)}\n:`;
    assert.equal(await seen(pages), `${'[REDACTED]\n'.repeat(3)}:`);
  });

  test('masks a secret that is echoed', async (t) => {
    const job = startJob(t, 'read line', { tty: true, redact: { secrets: [TOKEN_BODY] } });
    await job.write(`a ${TOKEN_BODY}\n`);
    assertResult(await job.wait(), { stdout: 'a [REDACTED]\n' });
  });
});

describe('sequences that ask for much work in few bytes', UNIX, () => {
  const HUGE = { columns: 1000, rows: 1000 };
  const SKIPPED = /\[\.\.\. \d+ terminal sequences skipped, .*\]\n$/;

  async function flood({ sandboxExec }, { sequence, tty }) {
    await sandboxExec('exit 0', { tty });
    const before = process.resourceUsage();
    const result = await sandboxExec(['sh', '-c', 'while :; do printf %s "$0"; done', sequence], {
      tty,
      timeout: 200,
    });
    const after = process.resourceUsage();
    const microseconds = (usage) => usage.userCPUTime + usage.systemCPUTime;
    return {
      result,
      seconds: (microseconds(after) - microseconds(before)) / 1e6,
      megabytes: (after.maxRSS - before.maxRSS) / 1024,
    };
  }

  for (const [name, sequence, tty] of [
    ['repeating a character', 'x\x1b[65535b', true],
    ['repeating it on two columns', '\x1b[2;999rx\x1b[65535b', { columns: 2, rows: 1000 }],
    ['inserting it', '\x1b[4hx\x1b[65535b', HUGE],
    ['clearing', '\x1b[2J', HUGE],
    ['erasing below', '\x1b[J', HUGE],
    ['resetting', '\x1bc', HUGE],
    ['filling', '\x1b#8\x1b[999S', HUGE],
    ['inserting and deleting rows', '\x1b[999L\x1b[999M\x1b[999T', HUGE],
    ['switching screens', '\x1b[?1049h\x1b[?1049l', HUGE],
    ['line feeds', '\n', HUGE],
  ]) {
    test(`${name} without end stops at the timeout, in bounded work and memory`, async (t) => {
      const repeated = sequence.repeat(Math.ceil(8192 / sequence.length));
      const { result, seconds, megabytes } = await inHost(t, flood, { sequence: repeated, tty });
      t.diagnostic(`${seconds} s of processor time, ${megabytes} MB`);
      assertResult(result, { timedOut: true });
      assert.ok(seconds < 1 && megabytes < 64);
    });
  }

  test('leave the last frame, and a note on what was skipped', async () => {
    const text = await seen(`${'\x1b[H\x1b[2Jearly'.repeat(500)}\x1b[H\x1b[2Jlast\n`, {
      tty: HUGE,
    });
    assert.match(text, SKIPPED);
    assert.equal(text.replace(SKIPPED, ''), 'last\n');
  });

  test('are all played at a usual size and rate', async () => {
    const frames = '\x1b[H\x1b[2J-\x1b[79b\n'.repeat(1000);
    assert.equal(await seen(frames), `${'-'.repeat(80)}\n`);
  });
});

describe('waiting for input', { skip: needs.linux }, () => {
  const python = (code) => [
    'python3',
    '-c',
    `import select, sys; print('Name', end='', flush=True); ${code}`,
  ];
  const node = "process.stdout.write('Name'); process.stdin.once('data', () => process.exit())";
  for (const [name, command, skip] of [
    ['read', 'printf Name; read name'],
    ['/dev/tty', 'printf Name; stty -echo; head -n 1 </dev/tty'],
    ['epoll', [process.execPath, '-e', node]],
    ['select', python('select.select([0], [], [])'), needs.program('python3')],
    [
      'poll',
      python('p = select.poll(); p.register(0, select.POLLIN); p.poll()'),
      needs.program('python3'),
    ],
  ]) {
    test(`is noticed in ${name}, and releases the last word`, { skip }, async (t) => {
      const job = startJob(t, command, { tty: true });
      assert.equal((await readPrompt(job)).stdout, 'Name');
      await job.write('Ann\n');
      assertResult(await job.wait(), { ok: true });
    });
  }

  test('is not seen in a command that sleeps or reads a pipe', async (t) => {
    const job = startJob(t, 'echo ready; sleep 600 | cat', { tty: true });
    await readUntil(job, /ready/);
    assert.equal((await job.read({ wait: 300 })).waitingForInput, undefined);
  });

  test('lets questions be answered one by one, with nothing shown twice', async (t) => {
    const line = 'for word in One Two Three; do printf "$word: "; read answer; done; echo bye';
    const job = startJob(t, line, { tty: true });
    const texts = [];
    for (const answer of ['a', '', 'c']) {
      texts.push((await readPrompt(job)).stdout);
      await job.write(`${answer}\n`);
    }
    await job.wait();
    texts.push((await job.read()).stdout);
    assert.deepEqual(texts, ['One: ', 'a\nTwo: ', '\nThree: ', 'c\nbye\n']);
  });

  test('shows a question with a stray quote, and a line that was redrawn shorter', async (t) => {
    const job = startJob(
      t,
      `stty -echo; printf "Keep 'a? 10"; read a; printf '\\b\\033[K'; read a`,
      { tty: true },
    );
    assert.equal((await readPrompt(job)).stdout, "Keep 'a? 10");
    await job.write('\n');
    assert.equal((await readPrompt(job)).stdout, "Keep 'a? 1");
  });

  test('releases the last word to until as well', async (t) => {
    await readUntil(startJob(t, 'printf "Sure?"; read answer', { tty: true }), /Sure\?/);
  });

  test("shows all of a full-screen program's frame when part of it changes", async (t) => {
    const draw = (text) => `printf '\\033[2H${text}'; read key`;
    const line = `stty -echo; printf '\\033[?1049h\\033[HTitle'; ${draw('one')}; ${draw('two')}`;
    const job = startJob(t, line, { tty: true });
    assert.equal((await readPrompt(job)).stdout, 'Title\none');
    await job.write('\n');
    assert.equal((await readPrompt(job)).stdout, 'Title\ntwo');
  });
});
