const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { redactCredentials, sandboxExec } = require('../..');
const { fixture } = require('../support/commands');
const { assertExcerpts, failedWith, passing } = require('../support/excerpts');
const { inHost } = require('../support/host');
const needs = require('../support/needs');
const { assertTwoEnds, printed, resultWith } = require('../support/results');
const { MASKED_TOKEN, TOKEN, numbers, privateKey } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { ordinaryUser } = require('../support/users');

const LONG = numbers(50_000);
const read = (file) => fs.readFileSync(file, 'utf8');

const printLong = ({ sandboxExec }, logDir) => sandboxExec('seq 1 50000', { logDir });

function assertOnlyLogIsLost(result, cause) {
  assert.equal(result.ok, true);
  assertTwoEnds(result.stdout, LONG);
  assert.equal(result.truncated.stdout.logFile, undefined);
  assert.match(result.truncated.stdout.logError, cause);
}

test('each summarized stream gets a private file of its own, in a new folder', async (t) => {
  const logDir = path.join(scratch(t), 'new', 'logs');
  const streams = ['stdout', 'stdout', 'stdout', 'stderr'];
  const files = await Promise.all(
    streams.map(async (stream, i) => {
      const { truncated } = await printed(`\x1b[1m${i}\x1b[0m\n${LONG}`, { logDir }, stream);
      const { logFile, logError } = truncated[stream];
      assert.equal(logError, undefined);
      assert.equal(read(logFile), `${i}\n${LONG}`);
      if (process.platform !== 'win32') assert.equal(fs.statSync(logFile).mode & 0o777, 0o600);
      return logFile;
    }),
  );
  assert.deepEqual(
    fs
      .readdirSync(logDir)
      .map((name) => path.join(logDir, name))
      .sort(),
    files.sort(),
  );
});

test("a relative folder starts from the host's directory, not the command's", async (t) => {
  const [home, cwd] = [scratch(t), scratch(t)];
  const scenario = ({ sandboxExec }, { home, cwd, command }) => {
    process.chdir(home);
    return sandboxExec(command, { cwd, logDir: 'logs' });
  };
  const { truncated } = await inHost(t, scenario, { home, cwd, command: fixture('seq', 5000) });
  assert.equal(path.dirname(truncated.stdout.logFile), path.join(home, 'logs'));
});

test('output that fits, at once or when cleaned, makes no file', async (t) => {
  const logDir = scratch(t);
  for (const input of ['short\n', `${'\x1b[0m'.repeat(5000)}short\n`]) {
    assert.deepEqual(await printed(input, { logDir }), resultWith({ stdout: 'short\n' }));
  }
  assert.deepEqual(fs.readdirSync(logDir), []);
});

test('a folder that cannot be made costs only the log, and its error is redacted', async (t) => {
  const file = path.join(scratch(t), TOKEN);
  fs.writeFileSync(file, '');
  const result = await printed(LONG, { logDir: path.join(file, 'logs') });
  assertOnlyLogIsLost(result, /^cannot write a log in .*ghp_\[REDACTED\]/);
});

test('an unwritable folder costs only the log', { skip: needs.posixShell }, async (t) => {
  const logDir = scratch(t);
  fs.chmodSync(logDir, 0o555);
  assertOnlyLogIsLost(await inHost(t, printLong, logDir, { user: ordinaryUser(t) }), /denied/);
});

test('running out of room costs only the log', { skip: needs.posixShell }, async (t) => {
  const logDir = scratch(t);
  const launcher = ['sh', '-c', 'ulimit -f 64 && exec "$@"', 'sh'];
  assertOnlyLogIsLost(await inHost(t, printLong, logDir, { launcher }), /too large/);
  assert.deepEqual(fs.readdirSync(logDir), []);
});

test('a log stops at 256 MiB, and says so', async (t) => {
  const command = fixture('flood', 257, '', `${'- '.repeat(63)}.\n`, 'the end\n');
  const { stdout, truncated } = await sandboxExec(command, {
    logDir: scratch(t),
    timeout: Infinity,
  });
  assert.ok(stdout.endsWith('the end\n'));
  assert.equal(fs.statSync(truncated.stdout.logFile).size, 256 * 2 ** 20);
  assert.match(truncated.stdout.logError, /first 256 MiB/);
});

test('no secret reaches a summary, a marker, a log or a chunk, wherever cuts fall', async (t) => {
  const logDir = scratch(t);
  const known = ['plum', 'Orbit', '7731'].join('-');
  const coloured = `${TOKEN.slice(0, 12)}\x1b[0m${TOKEN.slice(12)}`;
  const block = (token, value, key) =>
    `${passing(3)}error: sent ${token} and ${value} away\n${key}\n`;
  const raw = (block(TOKEN, known, privateKey(4)) + block(coloured, known, privateKey(1))).repeat(
    150,
  );
  const masked = block(MASKED_TOKEN, '[REDACTED]', '[REDACTED]').repeat(300);

  for (let shift = 0; shift < 60; shift += 5) {
    const padding = `${'.'.repeat(shift * 7)}\n`;
    const maxOutput = 300 + shift * 13;
    let live = '';
    const { stdout, truncated } = await failedWith(padding + raw, {
      intent: `deploy ${TOKEN}`,
      logDir,
      maxOutput,
      onOutput: (text) => (live += text),
      redact: { secrets: [known] },
    });
    assertExcerpts(stdout, padding + masked, maxOutput);
    assert.ok(stdout.includes(`(deploy ${MASKED_TOKEN})`));
    assert.equal(redactCredentials(stdout), stdout);
    assert.equal(read(truncated.stdout.logFile), padding + masked);
    assert.equal(live.replaceAll('\x1b[0m', ''), padding + masked);
  }
});
