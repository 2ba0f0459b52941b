// Each host here has lowered limits of its own, so nothing else on the machine runs short.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { inHost, startHost } = require('../support/host');
const needs = require('../support/needs');
const { assertError, resultWith } = require('../support/results');
const { ordinaryUser } = require('../support/users');

const STARTS = { 'from the first call': false, 'after an earlier call': true };
const SUCCESS = resultWith({ stdout: 'hi\n' });

/** Asserts that a host with nothing to spare got an error, a recovered one a success, and nothing else came between. */
function assertErrorsThenSuccess(results, cause) {
  assertError(results[0], cause);
  for (const result of results) {
    if (result.ok) assert.deepEqual(result, SUCCESS);
    else assertError(result, cause);
  }
  assert.deepEqual(results.at(-1), SUCCESS);
}

describe('running out of descriptors gives an error result', { skip: needs.posixShell }, () => {
  const launcher = ['/bin/sh', '-c', 'ulimit -n 128 && exec "$@"', 'sh'];
  const CAUSE = /open files|descriptors|EMFILE/i;

  for (const [name, warm] of Object.entries(STARTS)) {
    test(`${name}, wherever they run out`, async (t) => {
      const scenario = async ({ sandboxExec, require }, warm) => {
        const fs = require('node:fs');
        const run = () => sandboxExec('cat', { input: 'hi\n' });
        if (warm) await run();

        const held = [];
        require('node:assert').throws(
          () => {
            for (;;) held.push(fs.openSync('/dev/null'));
          },
          { code: 'EMFILE' },
        );
        const results = [];
        while (results.length < 40) {
          results.push(await run());
          fs.closeSync(held.pop());
        }
        return results;
      };
      assertErrorsThenSuccess(await inHost(t, scenario, warm, { launcher }), CAUSE);
    });
  }

  test('when there are too many calls at once', async (t) => {
    const scenario = async ({ sandboxExec }) => {
      // None ends until one has failed, so the descriptors are sure to run out.
      const controller = new AbortController();
      const stay = async () => {
        const result = await sandboxExec('sleep 600', {
          signal: controller.signal,
          timeout: Infinity,
        });
        controller.abort();
        return result;
      };
      const crowd = await Promise.all(Array.from({ length: 100 }, stay));
      return [...crowd, await sandboxExec('echo hi')];
    };
    const results = await inHost(t, scenario, null, { launcher });
    const failures = results.filter(({ ok, aborted }) => !ok && !aborted);
    assert.notEqual(failures.length, 0);
    for (const result of failures) assertError(result, CAUSE);
    assert.deepEqual(results.at(-1), SUCCESS);
  });
});

// Root is exempt from the limit on processes, which on Linux counts threads too.
describe('running out of processes gives an error result', {
  skip: needs.linux || needs.program('prlimit'),
}, () => {
  for (const [name, warm] of Object.entries(STARTS)) {
    test(`${name}, wherever they run out`, async (t) => {
      const user = ordinaryUser(t);
      const scenario = async ({ sandboxExec, cue, say }, warm) => {
        const run = () => sandboxExec(['echo', 'hi']);
        say(warm && (await run()));
        for (;;) {
          await cue();
          say(await run());
        }
      };
      const host = startHost(t, scenario, warm, { user });
      await host.heard();

      const prlimit = (...args) =>
        execFileSync('prlimit', [`--pid=${host.pid}`, ...args], {
          uid: user.uid,
          gid: user.gid,
          encoding: 'utf8',
        });
      const original = prlimit('--nproc', '--output=SOFT', '--noheadings').trim();
      const threads = fs.readdirSync(`/proc/${host.pid}/task`).length;
      const results = [];
      for (const limit of [
        0,
        ...Array.from({ length: 10 }, (_, spare) => threads + spare),
        original,
      ]) {
        prlimit(`--nproc=${limit}:`);
        host.cue();
        results.push(await host.heard());
      }
      assertErrorsThenSuccess(results, /temporarily unavailable|processes|threads|EAGAIN/i);
    });
  }
});
