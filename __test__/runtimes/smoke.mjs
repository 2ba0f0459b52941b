// A short tour of the package that any runtime can take. It never calls `process.exit`, so ending
// at all shows that the package leaves nothing to keep the runtime alive.
import assert from 'node:assert/strict';
import path from 'node:path';
import process from 'node:process';
import { text } from 'node:stream/consumers';
import {
  createRedactor,
  createSession,
  redactCredentials,
  sandboxExec,
  sandboxSpawn,
} from 'aioson-sandbox';

const node = (script) => ['node', '-e', script];
const STAY = node('console.log(process.pid); setTimeout(() => {}, 60_000)');

const failed = await sandboxExec('echo password=hunter2&& exit 3');
assert.equal(failed.stdout.trim(), 'password=[REDACTED]');
assert.equal(failed.exitCode, 3);

process.env.SET_AT_RUN_TIME = 'seen';
const echo = node('console.log(process.env.SET_AT_RUN_TIME); process.stdin.pipe(process.stdout)');
const echoed = await sandboxExec(echo, { input: 'héllo' });
assert.deepEqual([echoed.ok, echoed.stdout], [true, 'seen\nhéllo']);

const late = await sandboxExec(STAY, { timeout: 200 });
assert.deepEqual([late.ok, late.timedOut], [false, true]);

const controller = new AbortController();
const stopped = await sandboxExec(STAY, {
  signal: controller.signal,
  onOutput: () => controller.abort(),
});
assert.deepEqual([stopped.aborted, stopped.timedOut], [true, false]);
assert.throws(() => process.kill(Number(stopped.stdout), 0), { code: 'ESRCH' });

const live = { stdout: '', stderr: '' };
await sandboxExec(node('console.log("secret=xyz"); console.error("warning")'), {
  onOutput: (chunk, stream) => {
    live[stream] += chunk;
  },
});
assert.deepEqual(live, { stdout: 'secret=[REDACTED]\n', stderr: 'warning\n' });

// An emulator does not share memory with a child before its exec, so the reason must come another way.
assert.match((await sandboxExec(['/no/such/program'])).error, /program not found/);

const job = sandboxSpawn(node('process.stdin.pipe(process.stdout)'));
await job.write('password=hunter2\n');
assert.equal((await job.read({ wait: 60_000, until: '\n' })).stdout, 'password=[REDACTED]\n');
assert.equal((await job.stop()).aborted, true);

const session = createSession();
await session.exec('cd ..');
assert.equal(session.cwd, path.dirname(process.cwd()));
await session.close();

// Long enough for the searches that use the processor's vector instructions.
const filler = 'an ordinary line\n'.repeat(100);
assert.equal(
  redactCredentials(`${filler}ghp_abc123 ${filler}`),
  `${filler}ghp_[REDACTED] ${filler}`,
);
assert.equal(redactCredentials('secret=xyz'), 'secret=[REDACTED]');
const redactor = createRedactor();
redactor.write('password=hun');
redactor.end('ter2\n');
assert.equal(await text(redactor), 'password=[REDACTED]\n');

await assert.rejects(sandboxExec('exit 0', { timeout: -1 }), RangeError);

console.log('Passed');
