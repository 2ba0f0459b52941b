// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's
// A command in a session does what it would do under the bare shell.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { seeded } = require('../../scripts/soak/random');
const { sandboxExec } = require('../..');
const needs = require('../support/needs');
const { scratch } = require('../support/scratch');
const { BARE_ENV, underEachShell } = require('../support/shells');

const SEED = process.env.SEED ?? '1';
const LINES = Number(process.env.LINES_TO_COMPARE ?? 60);

const SETTINGS = [
  'set -e',
  'set -u',
  'set -a',
  'set -f',
  'set -C',
  'IFS=:',
  "trap 'echo bye $?' EXIT",
  "trap 'rm -f tmp; exit' EXIT",
  "trap 'exit 9' EXIT",
  'trap - EXIT',
  "trap 'echo caught' USR1; kill -USR1 $$",
  'exec 3>three; echo 3 >&3',
  'exec 7>seven; echo 7 >&7',
  'exec 5<&0 6>&1 9>nine',
  'exec 2>&1',
];
const BASH_SETTINGS = [
  "trap 'echo ROLLBACK' ERR",
  "set -E; trap 'echo failed at $LINENO' ERR",
  'set -o pipefail',
  'exec 10>ten; echo 10 >&10',
  'exec {lock}>lock; echo $lock',
];
const STEPS = [
  'echo $?',
  'false',
  '[ -f nope ] && echo x',
  '! true',
  'false || echo saved',
  'false | cat',
  "sh -c 'exit 3'",
  '(exit 4)',
  "(trap 'echo inner' EXIT; exit 2)",
  'f() { return 5; }; f',
  'g() { exit 6; }; g',
  'echo $# "$@"',
  'echo "${missing}"',
  'echo >&7 || echo closed',
  'type exit trap',
  'cat <<END\n$((1 + 1)) here\nEND',
  "cat <<'END' >file\n$kept\nEND",
  'API_TOKEN=$(exit 7)',
  'API_TOKEN=$(false) || echo unset $?',
  'export DB_PASSWORD= # a comment',
  'read -r API_TOKEN <<END\n\nEND',
  'for i in 1 2; do eval "echo $i; false" && break; done',
  'echo "echo sourced; false" >lib; . ./lib 2>&1',
  '! eval false',
  'eval "echo piped" | cat',
  'if eval false; then echo yes; else echo no $?; fi',
];
const ENDS = [
  '',
  'exit',
  'exit 8',
  'exec echo replaced',
  'cat <<END\nnever closed',
  // After a failure, `bash -c` would keep that failure's code for this error, where `eval` gives 2.
  'true\necho "open',
  'echo trailing \\',
  'if then',
];

/** What the command did. Its errors are left out, since a session's say `eval`. */
function effects({ exitCode, stdout }, folder) {
  const names = fs.readdirSync(folder).sort();
  const files = names.map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]);
  return { exitCode, stdout: stdout.replace(/^.*\b(line )?\d+: .*\n|^.*syntax.*\n/gim, ''), files };
}

underEachShell(({ name, find, start }) => {
  async function compare(t, line) {
    const [bare, { session }, cwd] = [scratch(t), start(t), scratch(t)];
    const expected = await sandboxExec([find(t) ?? '/bin/sh', '-c', line], {
      ...BARE_ENV,
      cwd: bare,
    });
    const actual = await session.exec(line, { cwd });
    await session.close();
    assert.deepEqual({ line, ...effects(actual, cwd) }, { line, ...effects(expected, bare) });
  }

  test(`${LINES} lines from seed ${SEED}`, async (t) => {
    const random = seeded(`${SEED}/${name}`);
    const some = (choices, most) =>
      Array.from({ length: 1 + random(most) }, () => choices[random(choices.length)]);
    const settings = name.startsWith('bash') ? [...SETTINGS, ...BASH_SETTINGS] : SETTINGS;
    for (let count = 0; count < LINES; count++) {
      await compare(t, [...some(settings, 3), ...some(STEPS, 4), ...some(ENDS, 1)].join('\n'));
    }
  });

  test("an EXIT trap that exits keeps the command's status", (t) =>
    compare(t, "trap 'rm -f tmp; exit' EXIT; sh -c 'exit 3'"));

  if (name !== 'sh') {
    for (const setter of [
      'f a',
      'f b 3',
      '. ./lib c',
      'export A_TOKEN=1 e',
      'f "$_"',
      // After a bare assignment, zsh still has the statuses of the pipeline before it, and a report ends that.
      ...(name === 'zsh' ? [] : ['A_TOKEN=1']),
      'eval f d',
    ]) {
      test(`the shell's own variables are as they would be after ${setter}`, (t) => {
        // Without `wait`, zsh 5.9 itself now and then crashes, when the job ends while it loads a module.
        const before = 'f() { return ${2-0}; }; echo : >lib; true & job=$!; wait; [[ ab =~ b ]]';
        const shown =
          '"$_" $? "${PIPESTATUS[*]}${pipestatus[*]}" "$BASH_REMATCH$MATCH" $(($! - job))';
        return compare(t, `${before}; false | true; ${setter}; echo ${shown}`);
      });
    }

    for (const line of ['set -e; false && true', 'false', 'set -e; false', 'false # a comment']) {
      test(`an ERR trap runs as often as it would for ${line}`, (t) =>
        compare(t, `trap 'echo E' ERR; ${line}`));
    }
  }

  if (name.startsWith('bash')) {
    test('descriptor 10 can hold a lock', { skip: needs.program('flock') }, (t) =>
      compare(t, 'exec 10>lock; flock -n 10; echo $?'),
    );

    test('an ERR trap runs only where it would', (t) =>
      compare(t, "set -e; trap 'echo ROLLBACK' ERR; [ -f nope ] && echo x"));

    test('a DEBUG trap sees only the command', (t) => compare(t, "trap 'echo D' DEBUG; echo a"));
  }

  test("another shell's variables in the environment change nothing", async (t) => {
    const env = { ...BARE_ENV.env, BASH_VERSION: '5.2', ZSH_VERSION: '5.9' };
    const { session, output } = start(t, { env });
    await session.exec('export A=1');
    assert.equal(await output('echo $A'), '1\n');
  });
});
