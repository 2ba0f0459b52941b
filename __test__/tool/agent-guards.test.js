const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const needs = require('../support/needs');
const { MASKED_TOKEN, TOKEN, unnamed } = require('../support/samples');
const { scratch, tripwire } = require('../support/scratch');
const { heldCommand, line, newShell } = require('./support');

const posix = { skip: needs.posixShell };
/** No rule knows it: only its being a variable's value gives it away. */
const VALUE = ['k7Qm2', 'xVb9Rt'].join('');

describe('masks', () => {
  test('once one was shown, a command that holds one with no name runs only when sent again', async (t) => {
    const { run } = newShell(t);
    const { file, tripped } = tripwire(t);
    assert.match(await run(line('say', '--out', '[REDACTED]')), /^Exit code 0/);
    const shown = await run(line('say', '--out', TOKEN));
    assert.equal(unnamed(shown), `Exit code 0\n1 secret was masked.\n[output]\n${MASKED_TOKEN}`);

    const writeBack = line('say', '--out', MASKED_TOKEN, '--touch', file);
    assert.match(await run(writeBack), /^Invalid input, so nothing ran: .*send it again/);
    assert.equal(tripped(), false);
    assert.match(await run(writeBack), /^Exit code 0/);
    assert.match(await run(`${writeBack} --exit 1`), /^Invalid input/);
  });

  test('hide an exported secret in output, job lists and the directory', posix, async (t) => {
    const { run, job } = newShell(t, { cwd: scratch(t) });
    await run(`export DB_PASSWORD=${VALUE}`);
    const replies = [
      await run('mkdir $DB_PASSWORD && cd $DB_PASSWORD'),
      await run(`echo ${VALUE}; ${heldCommand(t).line}`, { until: 'waiting' }),
      await job(null),
    ];
    for (const reply of replies) {
      assert.ok(reply.includes('[REDACTED:') && !reply.includes(VALUE), reply);
    }
  });
});

describe('approve', posix, () => {
  const policy = { shell_whitelist: ['echo *'], shell_blacklist: ['rm *'] };

  test('is asked only about what the whitelist lacks, and only true allows', async (t) => {
    const cwd = scratch(t);
    const asked = [];
    const answers = ['yes', Promise.resolve(true)];
    function approve(request) {
      asked.push(request);
      return answers.shift();
    }
    const { run } = newShell(t, { cwd, policy, approve });
    assert.equal(await run('echo hi'), 'Exit code 0\n[output]\nhi');
    assert.match(
      await run('touch a && rm a'),
      /^Refused by policy, so nothing ran\.\nReason: .*rm/,
    );
    assert.deepEqual(asked, []);

    assert.match(await run('touch a'), /^Refused by policy/);
    assert.deepEqual(fs.readdirSync(cwd), []);
    assert.match(await run('touch a'), /^Exit code 0/);
    assert.deepEqual(fs.readdirSync(cwd), ['a']);
    const { reason, ...request } = asked[0];
    assert.deepEqual([request, asked.length], [{ command: 'touch a', cwd }, 2]);
    assert.match(reason, /touch/);
  });

  test('holds for the directory that it was asked about', async (t) => {
    const cwd = scratch(t);
    fs.mkdirSync(path.join(cwd, 'elsewhere'));
    const approve = () => run('cd elsewhere').then(() => true);
    const { run } = newShell(t, { cwd, policy: { shell_whitelist: ['cd *'] }, approve });
    await run('touch a');
    assert.ok(fs.existsSync(path.join(cwd, 'a')));
  });

  test('is not waited for once the call is cancelled or the shell closed', async (t) => {
    const controller = new AbortController();
    for (const giveUp of [() => controller.abort(), (shell) => shell.close()]) {
      const approve = () => new Promise(() => giveUp(shell));
      const shell = newShell(t, { policy, approve });
      const signal = controller.signal.aborted ? undefined : controller.signal;
      assert.match(await shell.run('true', {}, { signal }), /^(Cancelled|Could not run)/);
    }
  });

  test('refuses by throwing, which becomes a warning', async (t) => {
    const warned = once(process, 'warning');
    const { run } = newShell(t, { policy, approve: () => assert.fail('no terminal to ask at') });
    assert.match(await run('true'), /^Refused by policy/);
    assert.match((await warned)[0].message, /approve threw: no terminal to ask at/);
  });
});

describe('onResult', posix, () => {
  test('is told once of every command, with the command redacted', async (t) => {
    const cwd = scratch(t);
    const records = [];
    const options = { cwd, policy: { shell_blacklist: ['rm *'] }, env: { DB_PASSWORD: VALUE } };
    const { run, close } = newShell(t, { ...options, onResult: (record) => records.push(record) });
    await run(`echo ${VALUE}`);
    await run('rm x');
    await run('echo [REDACTED]');
    await run(`sleep 600 # ${VALUE}`, { wait: 0 });
    assert.equal(records.length, 3);
    await close();

    assert.deepEqual(
      records.map(({ id, command, result }) => [id, unnamed(command), result.ok]),
      [
        [1, 'echo [REDACTED]', true],
        [2, 'rm x', false],
        [3, 'echo [REDACTED]', false],
        [4, 'sleep 600 # [REDACTED]', false],
      ],
    );
    const [echo, refused, , stopped] = records;
    assert.deepEqual([echo.cwd, unnamed(echo.result.stdout)], [cwd, '[REDACTED]\n']);
    assert.ok(Number.isInteger(echo.durationMs));
    assert.deepEqual([refused.result.refusedByPolicy, stopped.result.aborted], [true, true]);
  });

  test('may throw, or wait for close', async (t) => {
    const throwing = newShell(t, { onResult: () => assert.fail('the disk is full') });
    assert.match(await throwing.run('true'), /^Exit code 0/);
    const closing = newShell(t, { onResult: () => closing.close() });
    assert.match(await closing.run('true'), /^Exit code 0/);
    await closing.close();
  });
});

test('the description says what is writable, what the network is, and what may run', (t) => {
  const describing = (options) => newShell(t, options).tools.shell.description;
  assert.doesNotMatch(describing(), /policy|network|write only/);
  assert.match(describing({ confine: true }), /write only in the starting directory.*no network\./);
  const confine = { allowWrite: ['dist'], network: 'loopback' };
  assert.match(describing({ confine }), /write only in "dist" and \$TMPDIR.*beyond localhost/);
  const policy = { shell_whitelist: ['git *', 'npm test'] };
  assert.match(describing({ policy }), /others are refused: "git \*", "npm test"/);
  assert.match(describing({ policy, approve: () => true }), /others need the user's approval/);
});
