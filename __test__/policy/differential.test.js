// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell lines
// Holds the whitelist's reading of a line against what real shells do with it.
// POLICY_LINES and POLICY_SEED make the run longer, or different.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { sandboxExec } = require('../..');
const { support } = require('../support/confined');
const needs = require('../support/needs');
const { scratch } = require('../support/scratch');
const { shellLines } = require('../support/shell-lines');
const { PATIENCE } = require('../support/wait');

const COUNT = Number(process.env.POLICY_LINES ?? 400);
const SEED = Number(process.env.POLICY_SEED ?? 1);
/** How many lines run at once, each in a folder of its own. */
const LANES = 4;
const BUILTINS = ['[', 'test', 'printf', 'read', 'unset', 'wait'];
const PATTERNS = ['listed', ...BUILTINS].flatMap((name) => [`${name} *`, `${name} *>*`]);
const POLICY = { shell_whitelist: ['listed', ...PATTERNS] };
/** Inherited variables that run the marker wherever bash evaluates them. */
const POISONED = { x: 'x[$(marker)]', n: 'x[$(marker)]', words: '-v x[$(marker)]' };

/** Lines that run the marker in ways that a parser can miss, and the shells in which they do. */
const KNOWN_TRAPS = [
  ["listed >&'$(marker)'", 'bash'],
  ['listed <<${""}\n$(marker)', 'bash'],
  ["listed <<E\nE \nlisted '$(marker)'\nE", 'dash', 'bash'],
  ["listed <<'A' <<E\nA\n$(marker)\nE\nlisted", 'dash', 'bash'],
  ['listed <<E\nE\\\n\nmarker\nE', 'bash'],
  ["listed $(listed <<'E'\nE); marker\nE\n)", 'bash'],
  ["listed `listed '`;marker;`'`", 'bash'],
  ['listed `listed \\`marker\\``', 'dash', 'bash'],
  ['listed "$\\\n(marker)"', 'dash', 'bash'],
  ['listed "${y:-"$"(marker)}"', 'bash'],
  ['listed "${y:-\'$(marker)\'}"', 'dash', 'bash'],
  ['listed $((1 #$(marker)\n))', 'dash', 'bash'],
  ['listed ${#:+$(marker)}', 'dash', 'bash'],
  ["listed $'\\';marker;'\\'", 'dash'],
  ['listed &>x marker', 'dash'],
  ['[[ x || marker ]]', 'dash'],
  ['((marker))', 'dash'],
  ['time case x in\n(marker)\nlisted;; esac', 'dash'],
  ['listed "$(listed "$(listed "$(marker)")")"', 'dash', 'bash'],
  ["for y in 'x[$(marker)]'; do listed $((y)); done", 'bash'],
  ['listed $((n + 1))', 'bash'],
  ['listed $((1 / 0)); n=1\nlisted $((n))', 'bash'],
  ['n=1; for y in 1 2; do listed $((n)); n=$x; done', 'bash'],
  ['[[ $n -eq 1 ]]', 'bash'],
  ['listed ${x:n}', 'bash'],
  ['listed ${x@P}', 'bash'],
  ['listed ${!x}', 'bash'],
  ['listed {$,y}{x@P}', 'bash'],
  ['y=([n]=1)', 'bash'],
  ['[ $words ]', 'bash'],
  ['printf -v "$x" 1', 'bash'],
  ['read "$x" <<<1', 'bash'],
];

const pathOf = async (name) => (await sandboxExec(`command -v ${name}`)).stdout.trim();

/** Returns a function that runs a line in `program`, called `name`, where there are two programs. */
async function stage(t, program, name = program) {
  const [programs, shells, cwd] = [scratch(t), scratch(t), scratch(t)];
  const shell = path.join(shells, name);
  const mark = path.join(cwd, '.ran');
  fs.symlinkSync(await pathOf(program), shell);
  fs.writeFileSync(path.join(programs, 'listed'), '#!/bin/sh\n', { mode: 0o755 });
  fs.writeFileSync(path.join(programs, 'marker'), `#!/bin/sh\n: > '${mark}'\n`, { mode: 0o755 });
  const env = { ...POISONED, PATH: programs, LC_ALL: 'C.UTF-8' };
  const options = { shell, cwd, env, inheritEnv: false, confine: support.available };

  return async (line, policy, timeout = PATIENCE) => {
    fs.rmSync(mark, { force: true });
    const { error, refusedByPolicy } = await sandboxExec(line, { ...options, policy, timeout });
    assert.equal(error, undefined, JSON.stringify(line));
    return { allowed: !refusedByPolicy, marked: fs.existsSync(mark) };
  };
}

const skip = needs.posixShell || needs.program('dash') || needs.program('bash');

for (const shell of ['dash', 'bash']) {
  test(`a line that hides a command in ${shell} runs it, unless the policy refuses`, {
    skip,
  }, async (t) => {
    const run = await stage(t, shell);
    // The bash 3.2 of macOS lacks some of what the traps use.
    const isOld = (await sandboxExec([shell, '-c', 'echo $BASH_VERSION'])).stdout.startsWith('3.');
    for (const [line, ...shells] of KNOWN_TRAPS) {
      await t.test(JSON.stringify(line), async () => {
        const { allowed, marked } = await run(line, POLICY);
        assert.equal(marked, false);
        if (!shells.includes(shell)) return;
        assert.equal(allowed, false);
        if (!isOld) assert.equal((await run(line)).marked, true);
      });
    }
  });
}

for (const [program, name] of [
  ['dash', 'sh'],
  ['bash', 'bash'],
  ['bash', 'sh'],
]) {
  test(`no generated line that may run in ${program} as ${name} starts an unlisted program`, {
    skip,
  }, async (t) => {
    const lines = shellLines(SEED, COUNT);
    let passed = 0;
    const escaped = [];
    const lane = async () => {
      const run = await stage(t, program, name);
      assert.equal((await run('listed; marker')).marked, true);
      for (const line of lines) {
        // A changed loop may never end.
        const { allowed, marked } = await run(line, POLICY, 2000);
        if (marked) escaped.push(line);
        if (allowed) passed++;
      }
    };
    await Promise.all(Array.from({ length: LANES }, lane));
    assert.deepEqual(escaped, []);
    assert.ok(passed > COUNT / 10, `only ${passed} lines were allowed`);
    t.diagnostic(`${passed} of ${COUNT} lines were allowed, and ran`);
  });
}
