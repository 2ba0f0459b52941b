const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { checkPolicy, sandboxExec } = require('../..');
const { fixture, ROOT } = require('../support/commands');
const { assertResult } = require('../support/results');
const { MASKED_TOKEN, TOKEN, TOKEN_BODY } = require('../support/samples');
const { tripwire } = require('../support/scratch');

const allow = (...shell_whitelist) => ({ shell_whitelist });
const deny = (...shell_blacklist) => ({ shell_blacklist });

function assertRefused(result) {
  assertResult(result, { ok: false, stdout: '', timedOut: false, refusedByPolicy: true });
  assert.match(result.stderr, /^\[autonomy-policy\] command refused/);
}

describe('a policy lets a command run when', () => {
  for (const [name, command, policy] of [
    ['the whitelist has it exactly', 'echo hi', allow('echo hi')],
    ['any one pattern matches', 'echo hi', allow('git *', 'echo *')],
    ['only the case differs', 'echo Hi', allow('ECHO hI')],
    ['* spans spaces and slashes', 'echo a b/c', allow('echo *')],
    ['* stands for nothing', 'echo hi', allow('*echo hi*')],
    ['* has to look past an earlier match', 'echo ab ab c', allow('e*o *ab c')],
    ['punctuation matches itself', 'echo a+b.c', allow('echo a+b.c')],
    ['the whitelist is empty', 'echo hi', allow()],
    ['the blacklist does not match', 'echo hi', deny('rm *')],
    ['the blacklist matches only a piece', 'echo hi there', deny('echo hi', 'hi')],
    ['it has other keys too', 'echo hi', { ...allow('echo *'), mode: 'guarded' }],
    [
      'an array matches once joined by spaces',
      fixture('say', '--out', 'hi'),
      allow('*say.js --out hi'),
    ],
  ]) {
    test(name, async () =>
      assertResult(await sandboxExec(command, { policy }), {
        ok: true,
        refusedByPolicy: undefined,
      }),
    );
  }
});

describe('a policy refuses a command when', () => {
  for (const [name, command, policy] of [
    ['the whitelist lacks it', 'echo hi', allow('git *')],
    ['the whitelist matches only its start', 'echo hi there', allow('echo hi')],
    ['the whitelist matches only its end', 'echo git status', allow('git *')],
    ['only a wildcard . would match', 'echo abc', allow('echo a.c')],
    ['only a wildcard ? would match', 'echo abc', allow('echo a?c')],
    ['only a character class would match', 'echo a', allow('echo [ab]')],
    ['the blacklist has it', 'echo hi', deny('echo *')],
    ['the blacklist has it in another case', 'echo Hi', deny('ECHO hI')],
    ['the blacklist matches across lines', 'echo one\necho two', deny('*two')],
    ['both lists have it', 'echo hi', { ...allow('echo hi'), ...deny('* hi') }],
    [
      'the blacklist has it and the whitelist is empty',
      'echo hi',
      { ...allow(), ...deny('echo *') },
    ],
    ['an array matches the blacklist once joined by spaces', ['echo', 'a', 'b'], deny('echo a b')],
    ['many stars almost match', `echo ${'a'.repeat(5000)}`, allow(`${'*a'.repeat(30)}*b`)],
  ]) {
    test(name, async () => assertRefused(await sandboxExec(command, { policy })));
  }
});

describe('a refusal', () => {
  test('runs nothing', async (t) => {
    const { file, tripped } = tripwire(t);
    const command = fixture('say', '--touch', file);
    assertRefused(await sandboxExec(command, { policy: deny('*--touch*') }));
    assert.equal(tripped(), false);
    await sandboxExec(command, { policy: deny('*--other*') });
    assert.equal(tripped(), true);
  });

  test('says what was refused, redacted', async () => {
    const result = await sandboxExec(`echo ${TOKEN}`, { policy: allow('git *') });
    assert.ok(result.stderr.includes(`echo ${MASKED_TOKEN}`), result.stderr);
    assert.ok(!JSON.stringify(result).includes(TOKEN_BODY));
  });
});

test("the manual's tables give the verdicts that the policy does", async () => {
  const page = fs.readFileSync(path.join(ROOT, 'docs', 'policy.md'), 'utf8');
  const [, blacklist, whitelist] = page.split(/^## The \w+list/m);
  for (const [section, toPolicy] of [
    [blacklist, deny],
    [whitelist, allow],
  ]) {
    const rows = [...section.matchAll(/^\| `(.+?)` \| `(.+?)` \| (Runs|Refused) \|/gm)];
    assert.ok(rows.length > 0);
    for (const [, pattern, line, verdict] of rows) {
      const { allowed } = await checkPolicy(line, toPolicy(pattern), { shell: 'bash' });
      assert.equal(allowed, verdict === 'Runs', line);
    }
  }
});
