// The texts that are measured.

const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');

const LOGS = path.join(__dirname, '..', '__test__', 'cases', 'logs');
const FILE_BYTES = 10e6;

/**
 * @param {string} folder
 * @param {RegExp} names
 */
const readAll = (folder, names) =>
  fs
    .readdirSync(folder, { encoding: 'utf8', recursive: true })
    .filter((name) => names.test(name))
    .sort()
    .map((name) => fs.readFileSync(path.join(folder, name), 'utf8'));

/** @param {{ coloured: boolean }} kind */
const logs = ({ coloured }) =>
  readAll(LOGS, /\.std(out|err)$/)
    .filter((log) => log.includes('\x1b') === coloured)
    .join('');

function npmSource() {
  const npm = execFileSync('/bin/sh', ['-c', 'command -v npm'], { encoding: 'utf8' }).trim();
  const cli = process.env.npm_execpath ?? fs.realpathSync(npm);
  return readAll(path.join(cli, '..', '..', 'lib'), /\.js$/).join('');
}

/**
 * Up to 40 letters and digits that look random, and are the same in every run.
 * @param {string} seed
 * @param {number} length
 */
const madeUp = (seed, length) =>
  createHash('sha512').update(seed).digest('base64').replace(/\W/g, '').slice(0, length);

/** Every line holds a secret or reports a failure. */
const dense = () =>
  Array.from({ length: 2000 }, (_, n) => [
    `remote: using ${'ghp'}_${madeUp(`token ${n}`, 36)}`,
    `error: connection ${n} to postgres://app:${madeUp(`url ${n}`, 14)}@db:5432/app refused`,
    `> Authorization: Bearer ${madeUp(`header ${n}`, 40)}`,
    `FAILED tests/test_login.py::test_case_${n} - AssertionError: expected 200, got 401`,
    `retrying with password=${madeUp(`password ${n}`, 12)} api_key=${madeUp(`key ${n}`, 32)}`,
    `src/client.c:${n}:5: error: use of undeclared identifier 'session_${n}'\n`,
  ])
    .flat()
    .join('\n');

/** A cue word or an `@` on every line, and a secret in one of 5,000. */
const serverLogs = () =>
  Array.from({ length: 5000 }, (_, n) => [
    `Mar  3 09:${n % 60} web sshd[${n}]: pam_unix(sshd:session): session opened for user deploy by (uid=0)`,
    `INFO  [worker-${n % 8}] cache miss for key user:${n}:profile, fetched in ${n % 90} ms`,
    `INFO  mail queued id=${n} to=<customer${n}@example.com> status=sent`,
    `DEBUG token refreshed for client ${n}, expires_in=3600 token_type=bearer`,
    n % 1000 === 0
      ? `WARN  retrying with password=${madeUp(`server ${n}`, 16)}`
      : `WARN  Failed password for root, attempt ${n}`,
  ])
    .flat()
    .join('\n');

/** `run.js` sets it from `--logs`. */
const ownLogs = process.env.BENCH_LOGS;

/** @type {Record<string, () => string>} */
const CORPORA = {
  Logs: () => logs({ coloured: false }),
  'Coloured logs': () => logs({ coloured: true }),
  'Server logs': serverLogs,
  ...(ownLogs && { 'Given logs': () => readAll(ownLogs, /\.(log|txt|stdout|stderr)$/).join('') }),
  'Source code': npmSource,
  'Secrets and failures': dense,
};

/**
 * The text, repeated or cut to exactly this many bytes of valid UTF-8.
 * @param {string} text
 * @param {number} bytes
 */
function sized(text, bytes) {
  const buffer = Buffer.alloc(bytes, text);
  return buffer.fill('\n', buffer.lastIndexOf('\n'));
}

/**
 * A command that prints so many bytes of a corpus, by naming one small file over and over.
 * @param {string} corpus
 * @param {number} bytes
 * @param {string} scratch
 */
function printing(corpus, bytes, scratch) {
  fs.writeFileSync(path.join(scratch, 'text'), sized(CORPORA[corpus](), FILE_BYTES));
  const folder = `'${scratch.replaceAll("'", "'\\''")}'`;
  return `cd ${folder} && cat${' text'.repeat(bytes / FILE_BYTES)}`;
}

module.exports = { CORPORA, madeUp, printing, sized };
