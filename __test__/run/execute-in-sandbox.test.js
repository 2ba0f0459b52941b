const assert = require('node:assert/strict');
const path = require('node:path');
const { describe, test } = require('node:test');
const { executeInSandbox } = require('../..');
const { fixture, shellLine } = require('../support/commands');
const { inHost } = require('../support/host');
const needs = require('../support/needs');
const {
  assertError,
  assertMistake,
  assertResult,
  assertTwoEnds,
  reportOf,
  resultWith,
} = require('../support/results');
const { MASKED_TOKEN, TOKEN, numbers } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { newTree } = require('../support/tree');

const run = (name, args, options) => executeInSandbox(shellLine(fixture(name, ...args)), options);

describe('executeInSandbox', () => {
  test('gives the same result as sandboxExec', async () => {
    assert.deepEqual(
      await run('say', ['--out', 'hi', '--exit', 3]),
      resultWith({ ok: false, stdout: 'hi', exitCode: 3 }),
    );
  });

  test('redacts', async () =>
    assertResult(await run('say', ['--out', TOKEN]), { stdout: MASKED_TOKEN }));

  for (const falsy of [undefined, null, 0, '', false]) {
    test(`takes ${JSON.stringify(falsy)} for an option as its default`, async () => {
      const options = {
        cwd: falsy,
        timeout: falsy,
        env: falsy,
        maxOutput: falsy,
        intent: falsy,
        policy: falsy,
      };
      const result = await run('seq', [5000], {
        ...options,
        shell: falsy === false ? true : falsy,
      });
      assertResult(result, { ok: true });
      assert.ok(assertTwoEnds(result.stdout, numbers(5000)).label);
      assert.ok(result.stdout.length > 4000);
    });
  }

  test('takes a numeric string for timeout', async (t) => {
    const result = await executeInSandbox(newTree(t).line(), { timeout: '200' });
    assertResult(result, { timedOut: true, stderr: 'Command timed out after 200ms' });
  });

  test('takes a numeric string for maxOutput, and any value for intent', async () => {
    const { stdout } = await run('seq', [5000], { maxOutput: '300', intent: 42 });
    assert.equal(assertTwoEnds(stdout, numbers(5000), 300).label, '42');
  });

  test('passes cwd on, and env with its values made strings', async (t) => {
    const cwd = scratch(t);
    const report = reportOf(
      await run('report', [], {
        cwd,
        env: { FIXTURE_PORT: 3000, FIXTURE_ZERO: 0, FIXTURE_CI: false },
      }),
    );
    assert.equal(report.cwd, cwd);
    assert.deepEqual(report.env, { FIXTURE_PORT: '3000', FIXTURE_ZERO: '0', FIXTURE_CI: 'false' });
  });

  test('splits on whitespace and uses no shell under shell: false', async () => {
    const [node, script] = fixture('report');
    const options = { shell: false, cwd: path.dirname(script), env: { PATH: path.dirname(node) } };
    const result = await executeInSandbox(
      ` ${path.basename(node)}  report.js\t$HOME "a b" && `,
      options,
    );
    assert.deepEqual(reportOf(result).args, ['$HOME', '"a', 'b"', '&&']);
  });

  test('passes a named shell on', { skip: needs.posixShell || needs.program('bash') }, async () => {
    assert.match((await executeInSandbox('echo $0', { shell: 'bash' })).stdout, /bash\n$/);
  });

  test('applies a policy', async () => {
    assertResult(await executeInSandbox('echo hi', { policy: { shell_whitelist: ['git *'] } }), {
      ok: false,
      refusedByPolicy: true,
    });
  });

  test('allows everything under a policy with no lists', async () => {
    for (const policy of [{}, { mode: 'guarded' }])
      assertResult(await executeInSandbox('echo hi', { policy }), { ok: true });
  });

  test('resolves with an error for an empty command', async () => {
    assertError(await executeInSandbox(''), /command/);
    assertError(await executeInSandbox('  ', { shell: false }), /command/);
  });

  for (const [option, value] of Object.entries({
    input: 'text',
    signal: new AbortController().signal,
    killGrace: 100,
    background: 'kill',
    inheritEnv: false,
    timout: 500,
    timeout: 'soon',
  })) {
    test(`rejects ${option}: ${value}`, () =>
      assertMistake(executeInSandbox('echo hi', { [option]: value }), new RegExp(option)));
  }
});

test('the addon is loaded by the first call, not by require', async (t) => {
  const scenario = async ({ executeInSandbox }) => {
    const { dlopen } = process;
    let loads = 0;
    process.dlopen = (...args) => {
      loads++;
      return dlopen(...args);
    };
    await executeInSandbox('exit 0');
    await executeInSandbox('exit 0');
    return loads;
  };
  assert.equal(await inHost(t, scenario), 1);
});
