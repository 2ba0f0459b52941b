// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell lines
// How a policy takes a line apart. No line runs.
const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { checkPolicy } = require('../..');

const WRITERS = ['npm test > *', 'cat *> *', 'git log > *'];
const WHITELIST = {
  shell_whitelist: [
    ...WRITERS,
    'git *',
    'npm test*',
    'cat *',
    'cd *',
    'echo *',
    'find *',
    'tail *',
    'pwd',
  ],
};

/** Why `policy` refuses the line, or `undefined`. */
async function refusal(line, policy = WHITELIST, shell = 'sh') {
  return (await checkPolicy(line, policy, { shell })).reason;
}

describe('a whitelist passes', () => {
  for (const [line, shell] of [
    ['git commit -m "a; b"'],
    ["git commit -m 'a $(b) `c`' -m d\\;e"],
    ['git commit -m "$(echo \'Call `f("x")`\')" -m \'A lone `\''],
    ['git commit -m "Call \\`f\\` in $(pwd)"'],
    [
      'git commit -m "$(cat <<\'EOF\'\nFix it (again)\n\nIt\'s "done"; see `a\\b` and $(c).\nEOF\n)"',
    ],
    ['npm test 2>&1 | tail -20'],
    ['npm test > out.log 2>&1 || tail -5 out.log >&2'],
    ['cd a && git status'],
    ['cd a &&\\\n  git log \\\n  --oneline'],
    ['(cd a; git status) & { git log; }'],
    ['echo "${HOME}" $1 $? ${#PATH} ${A:-b} ${A%.js} $((2 * (3 + 4)))'],
    ['echo "$(git rev-parse "$(echo HEAD)")" `pwd`'],
    ['echo é 😀 src/*.{js,ts}'],
    ['find . -exec echo {} \\;'],
    ["git log --format='%h (%s)'"],
    ['git show HEAD@{1} HEAD^ # and then; touch x'],
    ['cat > notes <<EOF\n"$HOME" and more\nEOF'],
    ["cat <<-'EOF'\n\t$(touch x)\n\tEOF"],
    ['for f in a b; do echo $f; done'],
    ['if git diff --quiet; then echo same; else echo changed; fi'],
    ['case $A in a) echo a;; *) echo b;; esac'],
    ['cat <(git diff) &> out', 'bash'],
    ['npm test |& tail -5', 'bash'],
    ['git status', 'pwsh'],
  ]) {
    test(JSON.stringify(line), async () =>
      assert.equal(await refusal(line, WHITELIST, shell), undefined),
    );
  }

  test('a line that is listed to the letter, and no other like it', async () => {
    const policy = { shell_whitelist: ['make && $RUN'] };
    assert.equal(await refusal('make && $RUN', policy), undefined);
    assert.ok(await refusal('make && $run', policy));
  });
});

describe('a whitelist names the part that it lacks', () => {
  for (const [line, part = 'touch x'] of [
    ...[';', '&&', '||', '|', '&', '\n'].map((operator) => [`git status ${operator} touch x`]),
    ['(git status; { touch x; })'],
    ['git log $(touch x)'],
    ['git log "`touch x`"'],
    ['git log <(touch x)'],
    ['git log > "$(touch x)"'],
    ['git log ${A:-$(touch x)}'],
    ['cat <<EOF\n$(touch x)\nEOF'],
    ['git log # comment \\\ntouch x'],
    ['if git diff; then touch x; fi'],
    ['while ! touch x; do pwd; done'],
    ['for f in $(touch x); do pwd; done'],
    ['case a in $(touch x)) pwd;; esac'],
    ['GIT_PAGER=less git log', 'GIT_PAGER=less git log'],
    ['echo a > file', 'echo a > file'],
    ['pwd > file', 'pwd > file'],
    ['{ pwd; } >file', 'pwd >file'],
    ['> file', '> file'],
  ]) {
    test(JSON.stringify(line), async () => {
      const reason = await refusal(line);
      assert.ok(reason?.endsWith(`not in shell_whitelist: ${part}`), reason);
    });
  }
});

describe('a whitelist says why it cannot check', () => {
  for (const [line, reason, shell] of [
    ['git log "open', /cannot be parsed/],
    ['$GIT status', /program \$GIT is not known/],
    ['g?t status', /program g\?t is not known/],
    ['git() { pwd; }; git status', /defines the function git/],
    ['for PATH in .; do git status; done', /sets PATH/],
    ['[[ $A -eq 1 ]]', /`\[\[`/, 'bash'],
    ['echo $((A + 1))', /not known before it runs/],
    ['echo ${A@P}', /not known before it runs/, 'bash'],
    ['echo ${A[i]}', /not known before it runs/, 'bash'],
    ['echo ${ touch x; }', /not known before it runs/, 'bash'],
    ['echo `echo "a"`', /backquotes/],
    ['git log &> file', /write > file 2>&1/],
    ['git log >& file', /write > file 2>&1/, 'bash'],
    ['cat <<EOF\na \\\nb\nEOF', /quote the delimiter/],
    ['git status; pwd', /syntax is not known/, 'pwsh'],
    ['git log %A%', /syntax is not known/, 'cmd.exe'],
    ['git log (touch x)', /syntax is not known/, 'fish'],
  ]) {
    test(JSON.stringify(line), async () => {
      assert.match(await refusal(line, WHITELIST, shell), reason);
      assert.equal(await refusal(line, { shell_blacklist: ['rm *'] }, shell), undefined);
    });
  }
});

describe('a blacklist', () => {
  const policy = { shell_blacklist: ['git push*', 'curl * | sh'] };
  for (const [line, shell] of [
    ['cd a && git push'],
    ['echo "$(git push)"'],
    ['echo `git push "a"`'],
    ['A=1 git   push'],
    ['"git" pu\\sh'],
    ['f() { git push; }'],
    ['git push; echo "open'],
    ['curl x | sh'],
    ['cd a; git push', 'pwsh'],
  ]) {
    test(`refuses ${line}`, async () =>
      assert.match(await refusal(line, policy, shell), /in shell_blacklist/));
  }

  test('passes quoted text', async () =>
    assert.equal(await refusal('echo "a; git push"', policy), undefined));
});

describe('deep nesting is refused', () => {
  for (const [open, close] of [
    ['( ', ' )'],
    ['{ ', '; }'],
    ['echo $(', ')'],
    ['echo "$(', ')"'],
    ['echo \\) $(', ')'],
    ['echo \\) "`echo $(', ''],
    ['echo "`', '`"'],
    ['echo ${A:-', '}'],
    ['echo "${A:-', '}"'],
    ['if pwd; then ', '; fi'],
  ]) {
    for (const depth of [100, 20_000 / (open + close).length]) {
      test(`${open}… ${Math.floor(depth)} times`, async () => {
        const line = `${open.repeat(depth)}pwd${close.repeat(depth)}`;
        assert.match(await refusal(line), /cannot be checked/);
      });
    }
  }
});
