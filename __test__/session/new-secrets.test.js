// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's
// A secret that a line sets is known before the line can print it.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { confinementSupport } = require('../..');
const needs = require('../support/needs');
const { TOKEN_BODY } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { underEachShell } = require('../support/shells');
const { withEnoughTime } = require('../support/wait');

/** Each gets the value from stdin, so no file or text of the line gives it away. */
const SETTERS = [
  'export API_TOKEN=$(cat)',
  'API_TOKEN=$(cat) 2>&1',
  'read -r API_TOKEN || :',
  '. ./keys.sh',
  'eval "API_TOKEN=$(cat)"',
  'login() { API_TOKEN=$(cat); }; login',
];

/** Fails for any 8 characters in a row of the secret. */
function assertHidden(text) {
  for (let at = 0; at + 8 <= TOKEN_BODY.length; at++) {
    assert.ok(!text.includes(TOKEN_BODY.slice(at, at + 8)), 'a part of the secret shows');
  }
  assert.match(text, /\[REDACTED/);
}

underEachShell(({ name, start }) => {
  // dash can report in mid-line only through /proc.
  const skip = name === 'sh' && process.platform !== 'darwin' && needs.linux;

  /** The live output of `line`, whose shell is killed once it has printed, and so reports nothing at its end. */
  async function liveOutput(t, line, options) {
    const { session, write } = start(t, options);
    write('keys.sh', 'export API_TOKEN=$(cat)');
    let live = '';
    await session.exec(`${line}; kill -9 $$`, {
      input: `${TOKEN_BODY}\n`,
      onOutput: (text) => (live += text),
    });
    return live;
  }

  for (const setter of SETTERS) {
    test(`live, after ${setter}`, { skip }, async (t) => {
      assertHidden(await liveOutput(t, `${setter} && echo $API_TOKEN`));
    });
  }

  test('live, in a subshell, a pipeline and a loop', { skip }, async (t) => {
    assertHidden(await liveOutput(t, '(API_TOKEN=$(cat); echo $API_TOKEN)'));
    assertHidden(
      await liveOutput(t, '{ cat; echo; } | while read -r API_TOKEN; do echo $API_TOKEN; done'),
    );
  });

  test('live, in a confined session', {
    skip: skip || (!confinementSupport().available && 'needs confinement'),
  }, async (t) => {
    const line = 'API_TOKEN=$(head -n 1); echo $API_TOKEN';
    for (const options of [{ confine: true }, { confine: 'project' }]) {
      assertHidden(await liveOutput(t, line, options));
    }
  });

  test('in the log and at a cut', { skip }, async (t) => {
    const logDir = scratch(t);
    const { session } = start(t, { logDir });
    const line = 'export API_TOKEN=$(cat); for i in $(seq 4000); do printf "%s," $API_TOKEN; done';
    const { stdout, truncated } = await session.exec(line, { input: TOKEN_BODY });
    assert.ok(truncated);
    assertHidden(stdout);
    assertHidden(fs.readFileSync(path.join(logDir, fs.readdirSync(logDir)[0]), 'utf8'));
  });

  test('under a timeout', { skip }, (t) =>
    withEnoughTime(async (timeout) => {
      const line = 'export API_TOKEN=$(cat); echo $API_TOKEN; sleep 600';
      const { stdout } = await start(t).session.exec(line, { input: TOKEN_BODY, timeout });
      if (stdout) assertHidden(stdout);
      return stdout;
    }),
  );

  test('in the next call, though it was not exported and the line did not name it', async (t) => {
    const { session, output } = start(t);
    await session.exec('for API_TOKEN in $(cat); do :; done', { input: TOKEN_BODY });
    assertHidden(await output('echo $API_TOKEN'));
  });
});
