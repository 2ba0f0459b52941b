'use strict';

// The kinds of run. Each puts a tag of its own through the command, and throws unless the result is
// that command's.

const assert = require('node:assert/strict');
const { on } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: delay } = require('node:timers/promises');
const { Worker } = require('node:worker_threads');
const { confinementSupport, createSession, sandboxExec, sandboxSpawn } = require('../../index.js');
const { SLEEP } = require('./resources.js');

/** @typedef {(tag: string, random: (limit: number) => number) => Promise<void>} Scenario */

const QUIET = { ok: true, stdout: '', stderr: '', exitCode: 0, timedOut: false, signal: null };

/** Ways not to end: alone, with a child, with one that left the session, and deaf to SIGTERM. */
const HANGS = [SLEEP, `${SLEEP} & ${SLEEP}`, `setsid ${SLEEP} & wait`, `trap '' TERM; ${SLEEP}`];

/**
 * A command that is stopped early may not have printed yet.
 * @param {string} stdout
 * @param {string} tag
 */
const assertTagOrNothing = (stdout, tag) => assert.equal(stdout || `${tag}\n`, `${tag}\n`);

/** @type {Scenario} */
async function success(tag) {
  const options = { input: `in ${tag}\n`, env: { TAG: tag } };
  const result = await sandboxExec(`echo ${tag}; cat; echo "$TAG" >&2`, options);
  assert.deepEqual(result, { ...QUIET, stdout: `${tag}\nin ${tag}\n`, stderr: `${tag}\n` });
}

/** @type {Scenario} */
async function failure(tag, random) {
  const exitCode = 1 + random(125);
  const result = await sandboxExec(`echo ${tag} password=hunter${exitCode} >&2; exit ${exitCode}`);
  const { redactions, ...rest } = result;
  assert.deepEqual(rest, { ...QUIET, ok: false, exitCode, stderr: `${tag} password=[REDACTED]\n` });
  assert.deepEqual(Object.values(redactions ?? {}), [1]);
}

/** @type {Scenario} */
async function timeout(tag, random) {
  const options = { timeout: 1 + random(200), killGrace: 50 };
  const result = await sandboxExec(`echo ${tag}; ${HANGS[random(HANGS.length)]}`, options);
  const { ok, timedOut, exitCode, error, stdout, stderr } = result;
  assert.deepEqual([ok, timedOut, exitCode, error], [false, true, null, undefined]);
  assert.equal(stderr.split('\n').at(-1), `Command timed out after ${options.timeout}ms`);
  assertTagOrNothing(stdout, tag);
}

/** @type {Scenario} */
async function abort(tag, random) {
  const controller = new AbortController();
  const options = { signal: controller.signal, killGrace: 50 };
  const running = sandboxExec(`echo ${tag}; ${HANGS[random(HANGS.length)]}`, options);
  if (random(5) > 0) await delay(random(150));
  controller.abort();
  const { ok, aborted, timedOut, error, stdout } = await running;
  assert.deepEqual([ok, aborted, timedOut, error], [false, true, false, undefined]);
  assertTagOrNothing(stdout, tag);
}

/** @type {Scenario} */
async function abortNearExit(tag, random) {
  const result = await sandboxExec(`echo ${tag}`, { signal: AbortSignal.timeout(random(60)) });
  if (!result.aborted) return assert.deepEqual(result, { ...QUIET, stdout: `${tag}\n` });
  assert.deepEqual([result.ok, result.error], [false, undefined]);
  assertTagOrNothing(result.stdout, tag);
}

/** @type {Scenario} */
async function flood(tag, random) {
  const line = `${tag} floods its output with one line`;
  const bytes = (line.length + 1) * (1000 + random(50_000));
  const { ok, stdout, truncated } = await sandboxExec(`yes ${line} | head -c ${bytes}`, {
    intent: tag,
  });
  assert.deepEqual([ok, truncated?.stdout?.totalBytes], [true, bytes]);
  const marker = `[... ${truncated?.stdout?.omittedBytes} bytes omitted (${tag}) ...]`;
  assert.deepEqual(new Set(stdout.split('\n')), new Set([line, marker, '']));
}

/** @type {Scenario} */
async function missingDirectory(tag) {
  const cwd = path.join(__dirname, tag);
  const { ok, exitCode, stdout, error } = await sandboxExec('echo ran', { cwd });
  assert.deepEqual([ok, exitCode, stdout], [false, null, '']);
  assert.equal(error, `working directory does not exist: ${cwd}`);
}

/** @type {Scenario} */
async function terminatedWorker(tag, random) {
  const workerData = `echo ${tag}; ${HANGS[random(HANGS.length)]}`;
  const awaitsOutput = random(2) === 0;
  const worker = new Worker(path.join(__dirname, 'worker.js'), { workerData });
  try {
    for await (const [{ output }] of on(worker, 'message')) {
      if (output) assert.equal(output, `${tag}\n`);
      if (output || !awaitsOutput) break;
    }
    await delay(random(20));
  } finally {
    await worker.terminate();
  }
}

/** @type {Scenario} */
async function conversation(tag, random) {
  const job = sandboxSpawn('while read line; do echo "got $line"; done; exit 3');
  const lines = Array.from({ length: 1 + random(4) }, (_, turn) => `${tag} ${turn}\n`);
  for (const line of lines) {
    await job.write(line);
    assert.equal((await job.read({ wait: Infinity, until: line })).stdout, `got ${line}`);
  }
  job.closeInput();
  const stdout = lines.map((line) => `got ${line}`).join('');
  assert.deepEqual(await job.wait(), { ...QUIET, ok: false, exitCode: 3, stdout });
}

/** @type {Scenario} */
async function stoppedJob(tag, random) {
  const job = sandboxSpawn(`echo ${tag}; ${HANGS[random(HANGS.length)]}`, { killGrace: 50 });
  const { stdout, running } = await job.read({ wait: Infinity, until: '\n' });
  assert.deepEqual([stdout, running], [`${tag}\n`, true]);
  const { aborted, error } = await job.stop();
  assert.deepEqual([aborted, error, job.running], [true, undefined, false]);
}

/** @type {Scenario} */
async function prompt(tag) {
  const job = sandboxSpawn('printf "Name: "; read name; echo "Hello $name"', { tty: true });
  const { stdout, waitingForInput } = await job.read({ wait: Infinity });
  assert.deepEqual([stdout, waitingForInput], ['Name: ', true]);
  await job.write(`${tag}\n`);
  assert.deepEqual(await job.wait(), { ...QUIET, stdout: `Name: ${tag}\nHello ${tag}\n` });
}

/** @type {Scenario} */
async function session(tag) {
  const { exec, close } = createSession({ killGrace: 50 });
  try {
    await exec(`cd /; export TAG=${tag}; setsid ${SLEEP} >/dev/null 2>&1 &`);
    assert.deepEqual(await exec('echo "$PWD$TAG"'), { ...QUIET, stdout: `/${tag}\n` });
  } finally {
    await close();
  }
}

/** @type {Scenario} */
async function namedMask(tag) {
  const { exec, close } = createSession({ shell: 'bash', redact: { names: true } });
  try {
    const secret = `k7Qm2x!${tag}`;
    const mask = (await exec('cat', { input: `password=${secret}` })).stdout.slice(
      'password='.length,
    );
    assert.match(mask, /^\[REDACTED:\w{6}\]$/);
    await exec(`kept=${mask}; size() { printf %s "$1" | wc -c; }`);
    assert.equal((await exec('size "$kept"; echo "$kept"')).stdout, `${secret.length}\n${mask}\n`);
  } finally {
    await close();
  }
}

/** @type {Scenario} */
async function widening(tag) {
  if (!confinementSupport().available) return session(tag, () => 0);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'aioson-soak-'));
  const { exec, allow, close } = createSession({
    confine: { allowWrite: [] },
    env: { FOLDER: folder },
  });
  try {
    assert.equal((await exec(`TAG=${tag}; touch "$FOLDER/$TAG"`)).ok, false);
    await allow({ write: [folder] });
    assert.equal((await exec('touch "$FOLDER/$TAG"')).ok, true);
    assert.deepEqual(fs.readdirSync(folder), [tag]);
  } finally {
    await close();
    fs.rmSync(folder, { recursive: true });
  }
}

/**
 * Failures that differ in their words, so that none can be told as a repeat of another.
 * @param {string} tag
 * @param {number} count
 */
function distinctErrors(tag, count) {
  /** @param {number} number */
  const word = (number) => String(number).replace(/\d/g, (digit) => 'abcdefghij'[Number(digit)]);
  return Array.from({ length: count }, (_, line) => `error: ${word(line)} of ${tag}\n`).join('');
}

/** @type {Scenario} */
async function heavySummary(tag, random) {
  const input = distinctErrors(tag, 500 + random(5000));
  const { exitCode, stdout, truncated } = await sandboxExec('cat; exit 1', { input });
  assert.deepEqual([exitCode, truncated?.stdout?.totalBytes], [1, input.length]);
  assert.ok(stdout.length <= 5120 && stdout.endsWith(input.slice(-40)));
}

/** @type {[Scenario, number][]} */
const PERCENTAGES = [
  [success, 22],
  [failure, 12],
  [timeout, 12],
  [abort, 10],
  [abortNearExit, 8],
  [conversation, 8],
  [stoppedJob, 6],
  [flood, 5],
  [session, 4],
  [prompt, 3],
  [missingDirectory, 3],
  [heavySummary, 3],
  [namedMask, 2],
  [widening, 1],
  [terminatedWorker, 1],
];

/** @type {Scenario[]} */
const MIX = PERCENTAGES.flatMap(([scenario, share]) => Array(share).fill(scenario));

module.exports = { distinctErrors, MIX };
