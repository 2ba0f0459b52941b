const assert = require('node:assert/strict');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { fixture } = require('../support/commands');
const { inHost } = require('../support/host');
const { readUntil, startJob } = require('../support/jobs');
const { assertResult } = require('../support/results');
const { MASKED_TOKEN, TOKEN, TOKEN_BODY, numbers, privateKey } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { PATIENCE, until } = require('../support/wait');

/** A job that prints what it is sent. `send` resolves with the next reading that matches `until`. */
function echoing(t, options, stream) {
  const job = startJob(t, fixture('cat', stream ?? 'stdout'), options);
  const send = (text, until) => job.write(text).then(() => readUntil(job, until));
  return { job, send };
}

test('a read has only what is new, and the result has all', async (t) => {
  const { job, send } = echoing(t);
  const running = { stderr: '', running: true, exitCode: null };
  assert.deepEqual(await send('one\n', /one/), { stdout: 'one\n', ...running });
  assert.deepEqual(await job.read(), { stdout: '', ...running });
  await job.write('two');
  job.closeInput();
  const ended = { stderr: '', running: false, exitCode: 0 };
  assert.deepEqual(await job.read({ wait: PATIENCE }), { stdout: 'two', ...ended });
  assert.deepEqual(await job.read({ wait: PATIENCE }), { stdout: '', ...ended });
  assertResult(await job.wait(), { stdout: 'one\ntwo' });
});

test('reads at any moments add up to the result, and show no part of a secret', async (t) => {
  const input = `é a ${TOKEN} b\nsay "x y" password=${TOKEN_BODY} 😀\n${privateKey(2)}\nlast word`;
  const job = startJob(t, fixture('drip'), { input });
  const readings = [];
  do readings.push(await job.read({ wait: 1 }));
  while (readings.at(-1).running);
  const text = readings.map(({ stdout }) => stdout).join('');
  assert.equal(text, (await job.wait()).stdout);
  assert.ok(text.includes(MASKED_TOKEN) && !text.includes(TOKEN_BODY.slice(0, 3)), text);
  assert.ok(readings.filter(({ stdout }) => stdout).length > 1, 'it was read in one piece');
});

test('bad options reject', async (t) => {
  const { job } = echoing(t);
  await assert.rejects(job.read({ wait: -1 }), RangeError);
  for (const options of [{ until: 1 }, { until: '' }, { timeout: 1 }]) {
    await assert.rejects(job.read(options), TypeError);
  }
});

describe('an unfinished line', () => {
  test('is read less its last word, which comes later', async (t) => {
    const { send } = echoing(t);
    assert.equal((await send('Continue? ', /Continue/)).stdout, 'Continue? ');
    assert.equal((await send(`a ${TOKEN.slice(0, 9)}`, /a /)).stdout, 'a ');
    const { stdout, redactions } = await send(`${TOKEN.slice(9)} b\n`, /b\n/);
    assert.deepEqual([stdout, Object.values(redactions)], [`${MASKED_TOKEN} b\n`, [1]]);
  });

  for (const [name, redact, start, rest] of [
    ['an open quoted value', {}, 'password="two words ', 'more"'],
    ['the start of a known value', { secrets: ['open sesame now'] }, 'open sesame ', 'now'],
    ["the start of a pattern's match", { patterns: [/pin \d+ \d+/] }, 'pin 12 ', '34'],
  ]) {
    test(`is read less ${name}`, async (t) => {
      const { send } = echoing(t, { redact });
      const first = await send(`see ${start}`, /see/);
      const second = await send(`${rest}\n`, /\n/);
      assert.match(first.stdout + second.stdout, /^see (password=")?\[REDACTED]"?\n$/);
    });
  }
});

describe('until', () => {
  test('is plain text, or a RegExp as JavaScript reads it, on either stream', async (t) => {
    const { job } = echoing(t, {}, 'stderr');
    for (const until of ['a.c (', /(?<=port )\d+/, /READY/gi, /^listening$/m]) {
      const reading = job.read({ wait: Infinity, until });
      await job.write('ready: a.c (port 80)\nlistening\n');
      assert.match((await reading).stderr, /port 80/);
    }
  });

  test('sees through colours, and across writes', async (t) => {
    const { job } = echoing(t);
    const reading = job.read({ wait: Infinity, until: 'Local: http' });
    for (const piece of ['\x1b[1mLocal\x1b', '[22m: ht', 'tp\n']) await job.write(piece);
    assert.equal((await reading).stdout, '\x1b[1mLocal\x1b[22m: http\n');
  });

  test('matches neither a secret nor what was read before', async (t) => {
    const { job, send } = echoing(t);
    await send('ready\n', /ready/);
    const reading = job.read({ wait: Infinity, until: new RegExp(`ready|${TOKEN_BODY}`) });
    await job.write(`${TOKEN}\n`);
    job.closeInput();
    assert.equal((await reading).running, false);
  });

  test('takes no cut in a long output for the start of a line', async (t) => {
    // One of these lengths puts the start of what is searched again just after `not `.
    for (let padding = 0; padding < 'not ready\n'.length; padding++) {
      let heard = '';
      const { job } = echoing(t, { onOutput: (text) => (heard += text) });
      const say = async (text) => {
        await job.write(text);
        await until(() => heard.endsWith(text), 'it has been printed');
      };
      await say(`${'not ready\n'.repeat(2000)}${'.'.repeat(padding)}\n`);
      const reading = job.read({ wait: PATIENCE, until: /^ready$/m });
      await say('one\n');
      await say('two\n');
      await job.write('ready\n');
      assert.match((await reading).stdout, /\ntwo\nready\n$/);
    }
  });

  test('finds a line that the summary leaves out', async (t) => {
    const { job } = echoing(t, { summary: 'ends' });
    await job.write(`${numbers(50_000)}ready\n${numbers(50_000)}`);
    assert.equal((await job.read({ wait: Infinity, until: 'ready' })).running, true);
  });

  test('that is pending does not hold up another read', async (t) => {
    const { job } = echoing(t);
    const pending = job.read({ wait: Infinity, until: 'late' });
    assert.equal((await job.read()).stdout, '');
    await job.write('late\n');
    assert.equal((await pending).stdout, 'late\n');
  });
});

describe('long output', () => {
  test('is summarized for each read, and whole in the log', async (t) => {
    let heard = 0;
    const onOutput = (text) => (heard += text.length);
    const { job, send } = echoing(t, { logDir: scratch(t), maxOutput: 500, onOutput });
    await send('first\n', /first/);
    const text = numbers(20_000);
    await job.write(text);
    await until(() => heard === text.length + 6, 'all of it has come');
    const { stdout, truncated } = await job.read();
    assert.ok(stdout.startsWith('1\n2\n') && stdout.endsWith('20000\n') && stdout.length <= 500);
    assert.equal(truncated.stdout.totalBytes, text.length);
    assert.equal(fs.readFileSync(truncated.stdout.logFile, 'utf8'), `first\n${text}`);
    assert.equal((await send('short\n', /short/)).truncated, undefined);
    // Windows cannot remove the folder while the log is open.
    await job.stop();
  });

  test('that is never read neither blocks the command nor piles up', async (t) => {
    const scenario = async ({ sandboxSpawn }, command) => {
      await sandboxSpawn('exit 0').wait();
      const before = process.resourceUsage().maxRSS;
      const job = sandboxSpawn(command);
      const { ok } = await job.wait();
      const { stdout } = await job.read();
      const grownKiB = process.resourceUsage().maxRSS - before;
      return { ok, ends: [stdout.slice(0, 5), stdout.slice(-4)], grownKiB };
    };
    const command = fixture('flood', 128, 'first\n', 'a line.\n', 'last');
    const { grownKiB, ...rest } = await inHost(t, scenario, command);
    assert.deepEqual(rest, { ok: true, ends: ['first', 'last'] });
    assert.ok(grownKiB < 32 * 1024, `grew by ${grownKiB} KiB`);
  });
});
