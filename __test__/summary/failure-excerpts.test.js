const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { redactCredentials, sandboxExec } = require('../..');
const LOGS = require('../cases/logs/index.json');
const HARD_LOGS = require('../cases/hard-logs/index.json');
const HELD_OUT = require('../cases/held-out-logs/index.json');
const { fixture } = require('../support/commands');
const { assertExcerpts, failedWith, passing } = require('../support/excerpts');
const { assertMistake, assertTwoEnds, printed, splitSummary } = require('../support/results');
const { numbers } = require('../support/samples');

const CASES = path.join(__dirname, '..', 'cases');

const replay = ({ name, command, exitCode }, options, folder = 'logs') =>
  sandboxExec(fixture('replay', path.join(CASES, folder, name), exitCode), {
    intent: command.slice(0, 60),
    ...options,
  });

const lostNeedles = ({ needles }, { stdout, stderr }) =>
  needles.filter((needle) => !stdout.includes(needle) && !stderr.includes(needle));

for (const set of ['first', 'second']) {
  test(`the ${set} set of logs that the ranking is fitted to`, async (t) => {
    const score = { needles: 0, auto: 0, ends: 0 };
    for (const log of LOGS.filter((entry) => entry.set === set)) {
      await t.test(log.name, async () => {
        const [auto, ends, whole] = await Promise.all(
          [{}, { summary: 'ends' }, { plain: true, maxOutput: 2 ** 20 }].map((options) =>
            replay(log, options),
          ),
        );
        score.needles += log.needles.length;
        score.auto += log.needles.length - lostNeedles(log, auto).length;
        score.ends += log.needles.length - lostNeedles(log, ends).length;
        assert.deepEqual(lostNeedles(log, auto), []);

        for (const [stream, { omittedBytes }] of Object.entries(auto.truncated ?? {})) {
          const counts = assertExcerpts(auto[stream], whole[stream]);
          assert.equal(
            counts.reduce((sum, count) => sum + count),
            omittedBytes,
          );
          if (auto.ok) assert.equal(counts.length, 1);
          assertTwoEnds(ends[stream], whole[stream]);
          assert.equal(redactCredentials(auto[stream]), auto[stream]);
        }
      });
    }
    assert.ok(score.auto > score.ends);
    t.diagnostic(
      `of ${score.needles} needles, 'auto' keeps ${score.auto} and 'ends' ${score.ends}`,
    );
  });
}

describe('runs of real projects', () => {
  const merged = ({ name }) =>
    ['stdout', 'stderr']
      .map((stream) => path.join(CASES, 'hard-logs', `${name}.${stream}`))
      .filter((file) => fs.existsSync(file))
      .map((file) => fs.readFileSync(file, 'utf8'))
      .join('');
  const PASSES = passing(50_000);

  for (const [how, least, run] of [
    ['as they ran', 47, (log) => replay(log, {}, 'hard-logs')],
    ['behind a pipe', 47, (log) => printed(merged(log))],
    ['amid megabytes of passes', 47, (log) => failedWith(PASSES + merged(log) + PASSES)],
    ['with a budget of 30,000', 49, (log) => failedWith(merged(log), { maxOutput: 30_000 })],
  ]) {
    test(how, async (t) => {
      const lost = [];
      for (const log of HARD_LOGS) lost.push(...lostNeedles(log, await run(log)));
      const total = HARD_LOGS.flatMap((log) => log.needles).length;
      t.diagnostic(`${total - lost.length} of ${total} needles survive`);
      assert.ok(total - lost.length >= least, `lost ${JSON.stringify(lost)}`);
    });
  }
});

// The floor is the score when the logs were captured. Lost needles go unnamed, so that nobody fits to them.
test('logs that nothing was fitted to', async (t) => {
  const kept = { auto: 0, ends: 0 };
  for (const log of HELD_OUT) {
    for (const summary of Object.keys(kept)) {
      const result = await replay(log, { summary }, 'held-out-logs');
      kept[summary] += log.needles.length - lostNeedles(log, result).length;
    }
  }
  const total = HELD_OUT.flatMap((log) => log.needles).length;
  t.diagnostic(`of ${total} needles, 'auto' keeps ${kept.auto} and 'ends' ${kept.ends}`);
  assert.ok(kept.auto >= 58 && kept.auto > kept.ends);
});

describe('summary', () => {
  const FAILURE = 'not ok 900 - rounds the total\n  expected: 2000\n  actual: 1999\n';
  const RUN = passing(900) + FAILURE + passing(900, 901);

  test("'auto' gives a successful command one marker, unless it reports a failure", async () => {
    const passes = passing(1800);
    assert.equal(
      assertTwoEnds((await printed(passes, { intent: 'npm test' })).stdout, passes).label,
      'npm test',
    );
    const { stdout } = await printed(RUN);
    assert.ok(stdout.includes(FAILURE), stdout);
  });

  test("'failures' rescues from a successful command, and 'ends' not from a failed one", async () => {
    const { stdout } = await printed(RUN, { summary: 'failures' });
    assert.ok(stdout.includes(FAILURE), stdout);
    assertExcerpts(stdout, RUN);
    splitSummary((await failedWith(RUN, { summary: 'ends' })).stdout);
  });

  test("with nothing to rescue equals 'ends'", async () => {
    const text = numbers(20_000);
    assert.deepEqual(await failedWith(text), await failedWith(text, { summary: 'ends' }));
  });

  test('keeps a line that breaks a routine, however it is worded', async () => {
    const { stdout } = await failedWith(`${passing(900)}o banco caiu\n${passing(900)}`);
    assert.ok(stdout.includes('o banco caiu\n'), stdout);
  });

  test('amid varied lines, tells a failure from words that only look like one', async () => {
    const word = (n) => [...String(n)].map((digit) => 'bcdghjmqvz'[digit]).join('');
    const varied = (from) => numbers(900).replace(/\d+/g, (n) => `made ${word(from + Number(n))}`);
    const isKept = async (line) =>
      (await failedWith(`${varied(1000)}${line}\n${varied(2000)}`)).stdout.includes(line);
    for (const line of ['ok - reports an error', '12 passed, 0 failed', '{"error": null}']) {
      assert.equal(await isKept(line), false, line);
    }
    for (const line of [
      'not ok - reports an error',
      '12 passed, 1 failed',
      '{"error": "no room"}',
    ]) {
      assert.equal(await isKept(line), true, line);
    }
  });

  test('is verbatim and exactly counted at any budget', async () => {
    const text = RUN.replaceAll('case', 'caso nº 😀');
    for (const maxOutput of [150, 333, 1000, 2049, 20_000]) {
      const { stdout } = await failedWith(text, { maxOutput, intent: 'run' });
      assertExcerpts(stdout, text, maxOutput);
    }
  });

  test('finds failures deep inside 50 MB', async () => {
    const filler = passing(1000).repeat(650);
    const crash =
      "TypeError: Cannot read properties of null (reading 'id')\n    at load (src/user.js:7:3)\n";
    const text = filler + FAILURE + filler + crash + filler;
    assert.ok(text.length > 50e6);
    const { stdout } = await failedWith(text, { timeout: Infinity });
    assert.ok(stdout.includes(FAILURE) && stdout.includes(crash), stdout);
    assertExcerpts(stdout, text);
  });

  test('names each of many failures before it gives one all its detail', async () => {
    const names = ['cart', 'tax', 'login', 'search', 'refund'].flatMap((part) =>
      ['opens', 'closes', 'retries', 'expires'].map((verb) => `${part} ${verb}`),
    );
    const frames = numbers(30).replace(/\d+/g, '    at step$& (src/steps.js:$&:1)');
    const text =
      names.map((name) => `${passing(200)}FAIL ${name}\n${frames}`).join('') + passing(200);
    const { stdout } = await failedWith(text);
    assert.deepEqual(
      names.filter((name) => !stdout.includes(`FAIL ${name}\n`)),
      [],
    );
    assertExcerpts(stdout, text);
  });
});

test('the options for output refuse what they do not take', async () => {
  const wrong = {
    summary: ['all', true],
    plain: ['yes', 1],
    lineNumbers: ['yes', 1],
    logDir: ['', 'a\0b', 7],
    onOutput: [null, 'f'],
  };
  for (const [name, values] of Object.entries(wrong)) {
    for (const value of values) {
      await assertMistake(sandboxExec('exit 0', { [name]: value }), new RegExp(`^${name} must`));
    }
  }
});
