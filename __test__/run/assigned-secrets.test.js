// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's
// A secret that a line gives to a variable is known, in a session or not, though no shell can list it later.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { sandboxExec } = require('../..');
const { support } = require('../support/confined');
const needs = require('../support/needs');
const { TOKEN_BODY } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { BARE_ENV, underEachShell } = require('../support/shells');

const MASKED = '[REDACTED]\n';
/** Each gets the value from stdin, so no file or text of the line gives it away. */
const PRINTERS = [
  'API_TOKEN=$(cat) printenv API_TOKEN',
  'A=1 API_TOKEN="$(cat)" sh -c \'echo $API_TOKEN\'',
  'env API_TOKEN=`cat` printenv API_TOKEN',
  'API_TOKEN=${API_TOKEN:-$(cat)} printenv API_TOKEN',
  'env "API_TOKEN=$(cat)" printenv API_TOKEN',
  'shown=$(API_TOKEN=$(cat) printenv API_TOKEN); echo $shown',
  'API_TOKEN=$(cat) printenv API_TOKEN || echo ERROR # <h8>',
  'export API_TOKEN=$(cat); echo $API_TOKEN',
  'for round in 1; do db_password=$(cat); echo $db_password; done',
];
/** They must do just what they do under the bare shell. */
const UNCHANGED = [
  'API_TOKEN=$(echo ab; exit 3); echo "$? $API_TOKEN"',
  'set -e; API_TOKEN=$(false); echo went on',
  'set -u; set -- a b; false; API_TOKEN=$(echo $? $2); echo $API_TOKEN $#',
  'printf "<%s>" API_TOKEN="$(printf "a  b\\n\\n")" API_TOKEN=$(echo c d) | cksum',
  'API_TOKEN=$(echo a)-$(echo b) printenv API_TOKEN',
  'API_TOKEN=$(cat <<EOF\n%s \\n\nEOF\n); printf %s "$API_TOKEN"',
  'set -u; API_TOKEN="$(echo a):$nope:$(echo b)" echo ran',
  'API_TOKEN=$(echo a)$((n = 5)); echo $n',
  'printf "[%s]" API_TOKEN=$(echo a b)"$(echo c d)"$(echo e) | cksum',
  'set -e; export API_TOKEN=$(echo ab; false); echo ${#API_TOKEN}',
  'trap "echo end" EXIT; API_TOKEN=$(trap "echo b" EXIT; echo a); echo $API_TOKEN',
  'printf() { echo mine; }; API_TOKEN=$(echo ab); echo $API_TOKEN',
  'show=`API_TOKEN=$(echo ab) printenv API_TOKEN`; echo $show',
  ': ab; API_TOKEN=$(echo $_); echo ${#API_TOKEN}',
  'API_TOKEN="`echo \\"a\\"`"; echo $API_TOKEN',
  'PASS=1; PASS=$((PASS + 1)); echo $PASS',
  'exec 8>notes; API_TOKEN=$(echo ab); cat notes',
  'API_TOKEN=$(echo oops >&2) true',
];

underEachShell(({ find, start }) => {
  const alone = (t, options) => (line, more) =>
    sandboxExec(line, { shell: find(t), cwd: scratch(t), ...BARE_ENV, ...options, ...more });
  const inSession = (t, options) => start(t, options).session.exec;

  for (const [way, open] of Object.entries({ alone, 'in a session': inSession })) {
    test(`a substitution's value is masked, live too, ${way}`, async (t) => {
      for (const line of PRINTERS) {
        let live = '';
        const options = { input: TOKEN_BODY, onOutput: (text) => (live += text) };
        const { stdout } = await open(t)(line, options);
        assert.deepEqual([stdout, live], [MASKED, MASKED], line);
      }
    });

    test(`and when confined, ${way}`, {
      skip: !support.available && 'needs confinement',
    }, async (t) => {
      const { stdout } = await open(t, { confine: 'project' })(PRINTERS[0], { input: TOKEN_BODY });
      assert.equal(stdout, MASKED);
    });

    test(`a literal value is masked, ${way}`, async (t) => {
      for (const value of [TOKEN_BODY, "'plum $orchard 81'"]) {
        const { stdout } = await open(t)(`DB_PASSWORD=${value} printenv DB_PASSWORD`);
        assert.equal(stdout, MASKED);
      }
    });

    test(`the line does what it would have done, ${way}`, async (t) => {
      const shell = find(t) ?? '/bin/sh';
      for (const line of UNCHANGED) {
        const stdio = ['ignore', 'pipe', 'pipe'];
        const options = { cwd: scratch(t), env: BARE_ENV.env, encoding: 'utf8', stdio };
        const bare = spawnSync(shell, ['-c', line], options);
        const { stdout, stderr, exitCode } = await open(t, { shell })(line);
        assert.deepEqual([stdout, exitCode], [bare.stdout, bare.status], line);
        // A session's errors say `eval`.
        if (open === alone) assert.equal(stderr, bare.stderr, line);
      }
    });
  }

  test('reports that would fill their pipe do not hold the line up', async (t) => {
    const cwd = scratch(t);
    fs.writeFileSync(path.join(cwd, 'long'), 'a'.repeat(100_000));
    const line = 'for i in 1 2 3; do API_TOKEN=$(cat long long); done; echo ${#API_TOKEN}';
    assert.equal((await alone(t, { cwd })(line)).stdout, '200000\n');
  });
});

test("a literal among an array's words is masked", { skip: needs.posixShell }, async () => {
  const { stdout } = await sandboxExec(['env', `API_TOKEN=${TOKEN_BODY}`, 'printenv', 'API_TOKEN']);
  assert.equal(stdout, MASKED);
});
