const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { createAgentShell, toAnthropicBash } = require('aioson-sandbox/tool');
const { inHost } = require('../support/host');
const needs = require('../support/needs');
const { scratch, tripwire } = require('../support/scratch');
const { newTree } = require('../support/tree');
const { PATIENCE, until, withEnoughTime } = require('../support/wait');
const { heldCommand, jobIn, line, logIn, newShell } = require('./support');

const posix = { skip: needs.posixShell };
const wait = PATIENCE;

/** A shell, and a way to wait for a command's end without looking at it. */
function watchedShell(t, options) {
  const ended = new Set();
  const shell = newShell(t, { ...options, onResult: ({ id }) => ended.add(id) });
  return { ...shell, endOf: (id) => until(() => ended.has(id), `command ${id} has ended`) };
}

test('refuses bad options when it is made, and bad input with a message', async (t) => {
  assert.throws(() => createAgentShell({ background: 'kill' }), /createAgentShell takes approve/);
  assert.throws(() => createAgentShell({ approve: true }), /approve must be a function/);
  assert.throws(() => createAgentShell({ input: 'abc' }), /unknown option "input"/);
  const { file, tripped } = tripwire(t);
  const touch = line('say', '--touch', file);
  const { run, job } = newShell(t);
  for (const [reply, message] of [
    [run(null), /command must be a string/],
    [run(touch, { wait: -1 }), /wait must be a number/],
    [run(touch, { tty: 'yes' }), /tty must be true or false/],
    [run(touch, { env: {} }), /"env" is not accepted/],
    [job(1.5), /id must be a whole number/],
    [job(null, { stop: true }), /need an "id"/],
    [job(7), /there is no job 7/],
  ]) {
    assert.match(await reply, /^Invalid input, so nothing ran: /);
    assert.match(await reply, message);
  }
  assert.equal(tripped(), false);
});

describe('a command', () => {
  test('has one stream in the order written, and null for a field means nothing', async (t) => {
    const command = `${line('say', '--err', 'a')} && ${line('say', '--out', 'b', '--err', 'c', '--exit', 3)}`;
    const unused = { wait: null, until: null, background: null, tty: null };
    assert.equal(await newShell(t).run(command, unused), 'Exit code 3\n[output]\nabc');
  });

  test('finds stdin at its end', async (t) => {
    assert.equal(await newShell(t).run(line('cat')), 'Exit code 0\n[no output]');
  });

  test('hands on its directory and variables', posix, async (t) => {
    const cwd = scratch(t);
    const { run } = newShell(t, { cwd });
    const moved = await run('mkdir app && cd app && export STAGE=test');
    assert.equal(moved, `Exit code 0\nThe directory is now ${cwd}/app\n[no output]`);
    assert.equal(await run('echo $STAGE $PWD'), `Exit code 0\n[output]\ntest ${cwd}/app`);
  });

  test(
    'is told once that its directory has gone, whatever else is asked first',
    posix,
    async (t) => {
      const cwd = scratch(t);
      const policy = { shell_blacklist: ['reboot'] };
      const { run } = newShell(t, { cwd, policy, approve: () => false, onResult() {} });
      const note = `The directory ${cwd}/app no longer exists, so the session is now in ${cwd}.`;
      const reply = await run('mkdir app && cd app && rmdir ../app');
      assert.equal(reply, `Exit code 0\n${note}\n[no output]`);
      assert.equal(await run('true'), 'Exit code 0\n[no output]');
    },
  );

  test('is refused once if its directory went since the last reply', posix, async (t) => {
    const cwd = scratch(t);
    const { run } = newShell(t, { cwd });
    await run('touch kept.txt; mkdir build && cd build');
    fs.rmdirSync(path.join(cwd, 'build'));
    assert.match(await run('rm -f ./*.txt'), /build no longer exists, so the command did not run/);
    assert.equal(await run('ls'), 'Exit code 0\n[output]\nkept.txt');
  });

  test('starts from init, also after a restart', posix, async (t) => {
    const shell = newShell(t, { init: 'stage=ready' });
    assert.equal(await shell.run('echo $stage; stage=used'), 'Exit code 0\n[output]\nready');
    await toAnthropicBash(shell).run({ restart: true });
    assert.equal(await shell.run('echo $stage'), 'Exit code 0\n[output]\nready');
  });

  test('brings a source file whole, and numbers a gap as the log does', async (t) => {
    const { run } = newShell(t);
    assert.doesNotMatch(await run(line('seq', 6000)), /summarized/);
    const reply = await run(line('seq', 50_000));
    const [, before, first, last, after] = /(\d+)\n+\[\.\.\. lines (\d+)-(\d+), .*\n+(\d+)/.exec(
      reply,
    );
    assert.deepEqual([Number(first), Number(last)], [Number(before) + 1, Number(after) - 1]);
    assert.equal(fs.readFileSync(logIn(reply), 'utf8').split('\n')[first - 1], first);
  });

  test('is stopped at maxTimeout, which is said once', async (t) => {
    const { run } = newShell(t, { maxTimeout: 200 });
    assert.equal(
      await run(newTree(t).line()),
      'Timed out after 200 ms and was stopped.\n[no output]',
    );
  });

  test('is stopped when its call is cancelled, but not once it is a job', async (t) => {
    const { run, job } = newShell(t);
    const [cancelled, kept] = [newTree(t), newTree(t)];
    const controller = new AbortController();
    const { signal } = controller;
    const id = jobIn(await run(kept.line(), { wait: 0 }, { signal }));
    const calling = run(cancelled.line(), { wait }, { signal });
    await Promise.all([cancelled.ready(), kept.ready()]);
    controller.abort();
    assert.match(await calling, /^Cancelled\./);
    assert.deepEqual(cancelled.survivors(), []);
    await kept.answers();
    assert.match(await job(id), /^Running as job/);
  });
});

describe('a job', () => {
  test('gives only new output, and the exit code at its end', async (t) => {
    const { run, job } = newShell(t);
    const held = heldCommand(t);
    const started = await run(`${held.line} && exit 4`, { until: 'waiting' });
    assert.match(started, /^Running as job 1\n\[output\]\nwaiting as \d+$/);
    assert.equal(await job(1), 'Running as job 1\n[no new output]');
    assert.match(await job(1, { until: 'never', wait: 1 }), /"until" has not appeared/);
    held.release();
    assert.equal(await job(1, { wait }), 'Job 1 ended. Exit code 4\n[output]\ndone');
    assert.equal(await job(1), 'Job 1 ended. Exit code 4\n[no new output]');
    assert.equal(await job(null), 'No job is running.');
  });

  test('does not deny that "until" appeared, if it was in colour', posix, async (t) => {
    const { run } = newShell(t, { plain: false });
    const reply = await run("printf '\\033[1mLocal\\033[0m: up\\n'; sleep 600", {
      until: 'Local:',
    });
    assert.match(reply, /^Running as job 1\n\[output\]\n.*Local/);
  });

  test('carries its state over with the reply that tells of its end', posix, async (t) => {
    const cwd = scratch(t);
    const { run, endOf } = watchedShell(t, { cwd });
    const held = heldCommand(t);
    const id = jobIn(await run(`cd / && export STAGE=job && ${held.line}`, { wait: 0 }));
    held.release();
    await endOf(id);
    const reply = await run('echo $STAGE$PWD');
    assert.match(reply, /\nJob 1 ended.*\nThe directory is now \/\n/s);
    assert.ok(reply.endsWith(`[output]\n${cwd}`), reply);
    assert.equal(await run('echo $STAGE$PWD'), 'Exit code 0\n[output]\njob/');
  });

  test('that was stopped says that its state did not carry over', posix, async (t) => {
    const { run, job } = newShell(t);
    const id = jobIn(await run('cd /; echo moved; sleep 600', { until: 'moved' }));
    assert.match(await job(id, { stop: true }), /did not carry over, because it was stopped/);
  });

  test('in the background carries no state over', posix, async (t) => {
    const cwd = scratch(t);
    const { run } = newShell(t, { cwd });
    await run('cd / && export STAGE=job', { background: true, wait });
    assert.equal(await run('echo $STAGE$PWD'), `Exit code 0\n[output]\n${cwd}`);
  });

  test('that ended unseen is told once, by either tool, with its last lines', async (t) => {
    const { run, job, endOf } = watchedShell(t);
    for (const look of [() => run('exit 0'), () => job(null)]) {
      const held = heldCommand(t);
      const id = jobIn(await run(`${held.line} && ${line('seq', 50)} && exit 2`, { wait: 0 }));
      held.release();
      await endOf(id);
      const news = new RegExp(`^Job ${id} ended. Exit code 2\n.*has more.*  > 49\n  > 50$`, 'ms');
      assert.match(await look(), news);
      assert.doesNotMatch(await look(), /ended/);
      assert.match(await job(id), /done1\n2\n/);
    }
  });

  test('loses nothing when a wait for it is cancelled', async (t) => {
    const { run, job } = newShell(t);
    const held = heldCommand(t);
    const id = jobIn(await run(held.line, { until: 'waiting' }));
    const controller = new AbortController();
    const waiting = job(id, { wait }, { signal: controller.signal });
    controller.abort();
    assert.equal(await waiting, 'Cancelled.');
    held.release();
    assert.equal(await job(id, { wait }), 'Job 1 ended. Exit code 0\n[output]\ndone');
  });

  test('is waited for no longer than the context allows', async (t) => {
    const reply = await newShell(t).run(heldCommand(t).line, { wait: 1e9 }, { maxWait: 1 });
    assert.match(reply, /^Running as job 1/);
  });

  test('is stopped with its whole tree', { skip: needs.orphanTracking }, async (t) => {
    const { run, job } = newShell(t);
    const tree = newTree(t);
    const id = jobIn(await run(tree.line('with-daemon'), { background: true, wait: 0 }));
    await tree.ready(2);
    assert.equal(await job(id, { stop: true }), 'Job 1 ended. Stopped.\n[no new output]');
    assert.deepEqual(tree.survivors(), []);
  });

  test('outlives maxTimeout if it was sent with background, or left by a stray &', posix, (t) =>
    withEnoughTime(async (maxTimeout) => {
      const { run, job } = newShell(t, { maxTimeout });
      const [sent, stray] = [newTree(t), newTree(t)];
      await run(sent.line(), { background: true, wait: 0 });
      const leaving = await run(`export LEFT=1; ${stray.line()} &`);
      if (leaving.startsWith('Timed out')) return false;
      const note = 'Running as job 2: what the command left in the background.';
      assert.equal(leaving, `Exit code 0\n${note}\n[no output]`);
      assert.match(await run(newTree(t).line(), { wait }), /^Timed out/);
      await Promise.all([sent.answers(), stray.answers()]);
      assert.match(await job(2), /^Running as job 2\. Exit code 0 for its shell.*still here/s);
      assert.match(await run('echo $LEFT', { background: true, wait }), /\n1$/);
      return true;
    }, 2000),
  );

  test('gives its exit code though it leaves a daemon', {
    skip: needs.orphanTracking,
  }, async (t) => {
    const { run, job } = newShell(t);
    const held = heldCommand(t);
    const id = jobIn(await run(`${held.line} && ${newTree(t).line('leave-daemon')}`, { wait: 0 }));
    const waiting = job(id, { wait: Infinity });
    held.release();
    assert.match(await waiting, /^Running as job 1\. Exit code 0 for its shell/);
  });

  test('whose shell exited unseen is told once', posix, async (t) => {
    const { run, job } = newShell(t);
    const held = heldCommand(t);
    jobIn(await run(`${held.line}; ${newTree(t).line()} &`, { wait: 0 }));
    held.release();
    const deadline = Date.now() + PATIENCE;
    while (!(await run('true')).includes('The shell of job 1 has exited')) {
      assert.ok(Date.now() < deadline, 'the exit was never told');
    }
    assert.equal((await job(null)).includes('has exited'), false);
  });

  test('takes no input without a terminal', async (t) => {
    const { run, job } = newShell(t);
    const id = jobIn(await run(heldCommand(t).line, { wait: 0 }));
    assert.match(await job(id, { input: 'y\n' }), /^Invalid input.*no terminal.*"tty"/);
  });
});

describe('the limits', posix, () => {
  test('at most 32 jobs run, and short commands still do', async (t) => {
    const { run, job } = newShell(t);
    const replies = await Promise.all(
      Array.from({ length: 33 }, () => run('sleep 600', { wait: 0 })),
    );
    const turnedAway = replies.filter((reply) => !reply.startsWith('Running'));
    assert.equal(turnedAway.length, 1);
    assert.match(turnedAway[0], /could not go on as a job: 32 jobs are running/);
    assert.match(await run('sleep 600', { background: true }), /^Invalid input.*Stop one first/);
    assert.equal(await run('echo hi'), 'Exit code 0\n[output]\nhi');
    await job(jobIn(await job(null)), { stop: true });
    jobIn(await run('sleep 600', { wait: 0 }));
  });

  test('of 40 background calls at once, 8 are refused before they start', async (t) => {
    const cwd = scratch(t);
    const { run } = newShell(t, { cwd });
    const replies = await Promise.all(
      Array.from({ length: 40 }, (_, index) =>
        run(`: >${index}; echo up; exec sleep 600`, { background: true, until: 'up' }),
      ),
    );
    const count = (pattern) => replies.filter((reply) => pattern.test(reply)).length;
    assert.deepEqual([count(/^Running as job/), count(/^Invalid input.*Stop one first/)], [32, 8]);
    assert.equal(fs.readdirSync(cwd).length, 32);
  });

  test('a job keeps its log until its end has been read', async (t) => {
    const { run, job, endOf } = watchedShell(t, { maxOutput: 100 });
    const held = heldCommand(t);
    const id = jobIn(await run(`${held.line}; seq 100`, { until: 'waiting' }));
    held.release();
    await endOf(id);
    for (let count = 0; count < 102; count++) await run('seq 100');
    assert.match(fs.readFileSync(logIn(await job(id)), 'utf8'), /^waiting.*\n50\n.*100\n$/s);
  });

  test('a log that has been deleted is said to be lost', async (t) => {
    const logDir = scratch(t);
    const { run } = newShell(t, { maxOutput: 100, logDir });
    const remove = `until rm ${logDir}/*.log 2>/dev/null; do seq 10000; done`;
    const reply = await run(remove, { wait });
    assert.match(reply, /^Exit code 0\nThe output was summarized\. Its full log is lost/);
    assert.doesNotMatch(reply, /\.stdout\.log/);
  });

  test('the last 100 logs are kept', async (t) => {
    const { run } = newShell(t, { maxOutput: 100 });
    const logs = [];
    while (logs.length < 101) logs.push(logIn(await run('seq 100')));
    await until(() => !fs.existsSync(logs[0]), 'the oldest log is gone');
    assert.equal(fs.readdirSync(path.dirname(logs[0])).length, 100);
  });
});

test('close leaves no process and no file', { skip: needs.orphanTracking }, async (t) => {
  const { run, job, close } = newShell(t);
  const tree = newTree(t);
  const log = logIn(await run(line('seq', 50_000)));
  await run(tree.line('leave-daemon'));
  const inFlight = run(tree.line('ignore-term'), { wait });
  await tree.ready(2);
  await close();
  assert.deepEqual([tree.survivors(), fs.existsSync(path.dirname(log))], [[], false]);
  assert.match(await inFlight, /^Cancelled/);
  assert.match(await job(null), /has been closed/);
});

test('a job does not keep its host alive, and ends with it', async (t) => {
  const tree = newTree(t);
  const scenario = async ({ require }, { command, folder }) => {
    const { tools } = require('../../tool').createAgentShell();
    const reply = await tools.shell.execute({ command, background: true, wait: 0 });
    const hasStarted = () => require('node:fs').readdirSync(folder).length > 0;
    await require('../support/wait').until(hasStarted, 'the job has started');
    return reply;
  };
  const reply = await inHost(t, scenario, { command: tree.line(), folder: tree.folder });
  assert.match(reply, /^Running as job 1/);
  await tree.gone();
});
