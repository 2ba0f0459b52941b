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

const COUNT = Number(process.env.POLICY_LINES ?? 400);
const SEED = Number(process.env.POLICY_SEED ?? 1);
const POLICY = { shell_whitelist: ['listed', 'listed *'] };

/** Lines whose marker runs in dash or bash, in ways that a parser can miss. */
const KNOWN_TRAPS = [
  "listed >&'$(marker)'",
  'listed <<${""}\n$(marker)',
  "listed <<E\nE \nlisted '$(marker)'\nE",
  "listed <<'A' <<E\nA\n$(marker)\nE\nlisted",
  "listed `listed '`;marker;`'`",
  'listed `listed \\`marker\\``',
  'listed "$\\\n(marker)"',
  'listed $((1 #$(marker)\n))',
  'listed ${#:+$(marker)}',
  "listed $'\\';marker;'\\'",
  'listed &>x marker',
  "for x in 'x[$(marker)]'; do listed $((x)); done",
  'listed "$(listed "$(listed "$(marker)")")"',
];

/** Returns a function that runs a line where the two programs are the only ones. */
async function stage(t, name) {
  const shell = (await sandboxExec(`command -v ${name}`)).stdout.trim();
  const [programs, cwd] = [scratch(t), scratch(t)];
  const mark = path.join(cwd, '.ran');
  fs.writeFileSync(path.join(programs, 'listed'), '#!/bin/sh\n', { mode: 0o755 });
  fs.writeFileSync(path.join(programs, 'marker'), `#!/bin/sh\n: > '${mark}'\n`, { mode: 0o755 });
  const env = { PATH: programs, LC_ALL: 'C.UTF-8' };
  const options = { shell, cwd, env, inheritEnv: false, confine: support.available };

  return async (line, policy) => {
    fs.rmSync(mark, { force: true });
    const { error, refusedByPolicy } = await sandboxExec(line, { ...options, policy });
    assert.equal(error, undefined, JSON.stringify(line));
    return { allowed: !refusedByPolicy, marked: fs.existsSync(mark) };
  };
}

const skip = needs.posixShell || needs.program('dash') || needs.program('bash');

test('a line that hides a command from the parser is refused', { skip }, async (t) => {
  const shells = [await stage(t, 'dash'), await stage(t, 'bash')];
  for (const line of KNOWN_TRAPS) {
    for (const run of shells) {
      assert.equal((await run(line, POLICY)).marked, false, JSON.stringify(line));
    }
  }
});

for (const shell of ['dash', 'bash']) {
  test(`no generated line that may run in ${shell} starts an unlisted program`, {
    skip,
  }, async (t) => {
    const run = await stage(t, shell);
    assert.equal((await run('listed; marker')).marked, true);
    let passed = 0;
    for (const line of shellLines(SEED, COUNT)) {
      const { allowed, marked } = await run(line, POLICY);
      assert.equal(marked, false, JSON.stringify(line));
      if (allowed) passed++;
    }
    assert.ok(passed > COUNT / 10, `only ${passed} lines were allowed`);
  });
}
