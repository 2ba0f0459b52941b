// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell lines
// What agents write every day, run under a policy in real shells.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { checkPolicy, sandboxExec } = require('../..');
const needs = require('../support/needs');
const { assertResult } = require('../support/results');
const { scratch, tripwire } = require('../support/scratch');

const WHITELIST = { shell_whitelist: ['echo *', 'cat *'] };
const BLACKLIST = { shell_blacklist: ['touch *'] };
const skip = needs.posixShell || needs.program('bash');
const asData = (text) => [`cat <<'EOF'\n${text}\nEOF`, text];

describe('a line is judged by its parts', { skip }, () => {
  for (const [name, line, output, shells = ['sh', 'bash']] of [
    ['130 substitutions as data', ...asData('$(B) '.repeat(130))],
    ['40 open brackets as data', ...asData(':( '.repeat(40))],
    ['a continued call as data', ...asData('f(\\\n  x)')],
    ['65 commands', Array(65).fill('echo a').join(' && '), Array(65).fill('a').join('\n')],
    ['a default within a default', 'echo ${X:-${Y}}', 'y'],
    ['substitutions four deep', 'echo $(echo $(echo "$(echo $(echo a))"))', 'a'],
    ['quotes beside a substitution', 'cat <<EOF\n"$(echo "a")"\nEOF', '"a"'],
    ['a sum of a given number', 'n=1; echo $((n + 1))', '2'],
    ['a condition', '[[ -f x || $Y == y ]] && echo a', 'a', ['bash']],
  ]) {
    test(name, async () => {
      for (const shell of shells) {
        const options = { shell, env: { X: '', Y: 'y' }, policy: { ...WHITELIST, ...BLACKLIST } };
        assertResult(await sandboxExec(line, options), { ok: true, stdout: `${output}\n` });
        for (const policy of [WHITELIST, BLACKLIST]) {
          const { reason } = await checkPolicy(`${line}\ntouch x`, policy, { shell });
          assert.match(reason, /list: touch x$/);
        }
      }
    });
  }
});

test('a long here-document of expansions is judged under any policy', {
  skip: needs.longLines,
}, async () => {
  const line = `cat <<EOF\n${'${row.f1}\n'.repeat(100_000)}EOF`;
  assert.deepEqual(await checkPolicy(line, BLACKLIST, { shell: 'bash' }), { allowed: true });
  const { reason } = await checkPolicy(line, WHITELIST, { shell: 'bash' });
  assert.match(reason, /what \$\{row\.f1\} expands to is not known/);
});

describe('a blacklist refuses its program when run as', { skip }, () => {
  for (const [spelling, needed] of [
    ['/usr/bin/touch FILE', '/usr/bin/touch'],
    ['env A=1 touch FILE'],
    ['command touch FILE'],
    ['exec touch FILE'],
    ['time touch FILE'],
    ['timeout 60 touch FILE', '/usr/bin/timeout'],
    ['nice -n 1 touch FILE'],
    ['nohup touch FILE'],
    ['echo FILE | xargs touch'],
    ["sh -c 'touch FILE'"],
  ]) {
    const skip = needed !== undefined && !fs.existsSync(needed) && `needs ${needed}`;
    test(spelling, { skip }, async (t) => {
      const { file, tripped } = tripwire(t);
      const line = spelling.replace('FILE', `"${file}"`);
      const { stderr } = await sandboxExec(line, { shell: 'bash', policy: BLACKLIST });
      assert.match(stderr, /matches "touch \*" in shell_blacklist/);
      assert.equal(tripped(), false);
      await sandboxExec(line, { shell: 'bash' });
      assert.equal(tripped(), true);
    });
  }

  test('sudo -u nobody touch FILE', async () =>
    assert.equal((await checkPolicy('sudo -u nobody touch x', BLACKLIST)).allowed, false));
});

test("a shell is known by its file's name, and not by its folder's", {
  skip: needs.posixShell || needs.program('dash'),
}, async (t) => {
  const { file, tripped } = tripwire(t);
  const shell = path.join(scratch(t), 'bash-tools', 'dash');
  fs.mkdirSync(path.dirname(shell));
  fs.symlinkSync((await sandboxExec('command -v dash')).stdout.trim(), shell);
  const line = `echo &>/dev/null touch "${file}"`;
  assertResult(await sandboxExec(line, { shell, policy: WHITELIST }), { refusedByPolicy: true });
  assert.equal(tripped(), false);
  await sandboxExec(line, { shell });
  assert.equal(tripped(), true);
});
