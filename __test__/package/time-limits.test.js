// The limits that keep this project's own checks and tests from hanging.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { OUTSIDE_NPM } = require('../../scripts/npm');
const { ROOT } = require('../support/commands');
const needs = require('../support/needs');
const { scratch } = require('../support/scratch');

/** Whatever is left running holds the output open, and makes this throw. */
function finish(program, args, env) {
  const options = { env: { ...OUTSIDE_NPM, ...env }, encoding: 'utf8', timeout: 60_000 };
  const result = spawnSync(program, args, options);
  assert.ifError(result.error);
  return result;
}

describe('.ci/run', { skip: needs.linux || needs.program('ps') }, () => {
  function runChecks(t, ...names) {
    const copy = scratch(t);
    for (const file of ['.ci/run', 'scripts/tools.sh', 'scripts/limit.js', 'Cargo.lock']) {
      fs.cpSync(path.join(ROOT, file), path.join(copy, file));
    }
    const checks = `
      hang() { (sleep 90 &); setsid sleep 90 & sleep 90; }
      stumble() { false; true; }
      check hang    linux  1 hang
      check stumble linux 50 stumble
      check lint    linux 50 true
      check test    linux 50 sh -c 'sleep 90 &'`;
    fs.writeFileSync(path.join(copy, '.ci/checks'), checks);
    const env = { XDG_CACHE_HOME: copy };
    const { status, stdout } = finish('bash', [path.join(copy, '.ci/run'), ...names], env);
    const verdicts = Array.from(stdout.matchAll(/^(\w+) +(.+?) +\d+ s$/gm), (row) => row.slice(1));
    return { status, ...Object.fromEntries(verdicts) };
  }

  test('runs only the linters and the tests by default, and ends what they leave', (t) => {
    assert.deepEqual(runChecks(t), { status: 0, lint: 'ok', test: 'ok' });
  });

  test('ends a check that hangs, and goes on after it and after a failure', (t) => {
    const expected = { status: 1, hang: 'TOO SLOW', stumble: 'FAILED', lint: 'ok', test: 'ok' };
    assert.deepEqual(runChecks(t, '--all'), expected);
  });
});

test('a suite that blocks for ever fails', { skip: needs.signals || needs.program('ps') }, (t) => {
  const suite = path.join(scratch(t), 'blocks.js');
  fs.writeFileSync(suite, "require('node:child_process').execSync('sleep 90')");
  const args = [path.join(ROOT, 'scripts', 'test.js'), suite];
  const { status, stderr } = finish(process.execPath, args, { TEST_SECONDS: '1' });
  assert.equal(status, 1);
  assert.match(stderr, /^Stopped at its limit of 1 s: .*blocks\.js$/m);
});
