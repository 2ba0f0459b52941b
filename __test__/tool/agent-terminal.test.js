const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { quote } = require('../support/commands');
const needs = require('../support/needs');
const { TOKEN } = require('../support/samples');
const { PATIENCE } = require('../support/wait');
const { jobIn, newShell } = require('./support');

const wait = PATIENCE;
const GREET = 'printf "Name: "; read name; echo "Hello, $name"';

/** A shell whose first job is at its prompt. */
async function prompting(t, command, options) {
  const shell = newShell(t, options);
  const prompt = await shell.run(command, { tty: true, wait });
  return { ...shell, prompt, type: (input) => shell.job(jobIn(prompt), { input, wait }) };
}

describe('a command with a terminal', { skip: needs.linux }, () => {
  test('says that bytes were not UTF-8', async (t) => {
    const reply = await newShell(t).run("printf 'a\\347o\\n'", { tty: true, wait });
    assert.match(reply, /^Exit code 0\nSome bytes were not UTF-8/);
  });

  test('returns at its prompt, and takes an answer', async (t) => {
    const { prompt, type } = await prompting(t, GREET);
    assert.equal(prompt, 'Running as job 1, waiting for input\n[output]\nName: ');
    assert.match(await type('Ann'), /^Running.*\nThe input had no newline/);
    assert.match(await type('\n'), /^Job 1 ended\. Exit code 0\n.*Hello, Ann$/s);
    assert.match(
      await type('Bob\n'),
      /^Job 1 ended.*\nNot all of the input was typed: .*has ended/,
    );
  });

  test('gets several lines one at a time, each with a real Enter', async (t) => {
    const program = `process.stdin.setRawMode(true).on('data', (keys) => {
      console.log(JSON.stringify(String(keys)));
      if (keys.includes('c')) process.exit();
    })`;
    const { type } = await prompting(t, `${quote(process.execPath)} -e ${quote(program)}`);
    assert.match(await type('a\nb\r\nc'), /\n"a\\r"\n"b\\r"\n"c"$/);
  });

  test('says when the terminal refuses a line', async (t) => {
    const { type } = await prompting(t, GREET);
    assert.match(await type(`${'x'.repeat(5000)}\n`), /Not all of the input was typed: .*too long/);
  });

  test('may prompt for credentials, and has the size that was set', async (t) => {
    const { run } = newShell(t, { tty: { columns: 90, rows: 20 }, env: { PIP_NO_INPUT: 'mine' } });
    const command = 'echo "<$GIT_TERMINAL_PROMPT> $PIP_NO_INPUT"; stty size 2>/dev/null';
    assert.equal(await run(command, { tty: true }), 'Exit code 0\n[output]\n<> mine\n20 90');
    assert.equal(await run(command), 'Exit code 1\n[output]\n<0> mine');
  });

  test('is typed a mask only at the second try', async (t) => {
    const { type } = await prompting(t, `echo ${TOKEN}; ${GREET}`);
    assert.match(await type('[REDACTED]\n'), /^Invalid input.*the input holds \[REDACTED\]/);
    assert.match(await type('[REDACTED]\n'), /Hello, \[REDACTED\]$/);
  });

  test('under a policy takes only input that was approved', async (t) => {
    const policy = { shell_blacklist: ['rm *'] };
    const unasked = await prompting(t, GREET, { policy });
    assert.match(await unasked.type('Ann\n'), /^Refused by policy/);
    assert.match(unasked.tools.shell.description, /Prompts cannot be answered/);

    const asked = [];
    function approve({ command, input }) {
      asked.push([command, input]);
      return input === 'Bob\n';
    }
    const { type } = await prompting(t, GREET, { policy, approve });
    assert.match(await type('Ann\n'), /^Refused by policy/);
    assert.match(await type('Bob\n'), /Hello, Bob$/);
    assert.deepEqual(asked, [
      [GREET, 'Ann\n'],
      [GREET, 'Bob\n'],
    ]);
  });
});
