// The shells from which a session carries only the directory.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { describe, test } = require('node:test');
const { createSession, sandboxExec } = require('../..');
const { GIT_BASH } = require('../support/commands');
const needs = require('../support/needs');
const { assertResult } = require('../support/results');
const { scratch } = require('../support/scratch');

const NAME = 'ação & 日本語';

function open(t, shell) {
  let session;
  t.after(() => session.close());
  const home = scratch(t);
  const inner = path.join(home, NAME);
  fs.mkdirSync(inner);
  session = createSession({ cwd: home, shell });
  return { session, home, inner };
}

/** Each line enters the folder, and must give in a session just what it gives outside one. */
function itCarries(shell, lines) {
  for (const line of lines) {
    test(`carries the directory after ${line}`, async (t) => {
      const { session, home, inner } = open(t, shell);
      const outside = await sandboxExec(line, { cwd: home, shell });
      assert.deepEqual(await session.exec(line), outside);
      assert.equal(session.cwd, inner);
    });
  }

  test('starts the next command there, and carries nothing from a job', async (t) => {
    const { session, home, inner } = open(t, shell);
    await session.exec(lines[0]);
    await session.spawn('cd ..').wait();
    assert.equal(session.cwd, inner);
    assertResult(await session.exec('cd ..'), { ok: true });
    assert.equal(session.cwd, home);
  });
}

describe('cmd.exe', { skip: needs.windows }, () => {
  itCarries(undefined, [
    `cd "${NAME}"`,
    `cd /d "${NAME}" && echo 50% (done)&& exit 3`,
    `pushd "${NAME}" & rem the rest & is a remark`,
    `if exist "${NAME}" cd "${NAME}"`,
    `cd "${NAME}" & for %i in (a b) do @echo %i`,
  ]);

  test('fails as cd does', { skip: needs.notWine('its && runs on after a failure') }, async (t) => {
    const { session, home } = open(t);
    assertResult(await session.exec('cd missing && echo ran'), { stdout: '', exitCode: 1 });
    assert.equal(session.cwd, home);
  });

  test('leaves no file behind', async (t) => {
    const { session } = open(t);
    const { stdout } = await session.exec('cd .. & echo %AIOSON_DIRECTORY_FILE%');
    assert.equal(path.dirname(stdout), os.tmpdir());
    assert.equal(fs.existsSync(stdout.trim()), false);
  });
});

describe('Git Bash', { skip: needs.gitBash }, () => {
  itCarries(GIT_BASH, [`cd '${NAME}'`, String.raw`set -eu; cd "${NAME}"; echo 'a\\b'; exit 3`]);
});

for (const shell of ['pwsh', 'powershell']) {
  describe(shell, {
    skip: needs.program(shell) || needs.notWine('its PowerShell is a stub'),
  }, () => {
    itCarries(shell, [
      `cd '${NAME}'; & '${process.execPath}' -e 'process.exit(7)'`,
      `cd '${NAME}'; 1 / 0; "goes on $env:AIOSON_COMMAND"; cd Env:; exit 3`,
      `using namespace System.IO; cd '${NAME}'; throw [Path]::GetFileName('a/b')`,
    ]);

    test("keeps the session's variables", async (t) => {
      const session = createSession({ shell, env: { KEPT: 'yes' } });
      t.after(() => session.close());
      await session.exec('1');
      assert.equal((await session.exec('$env:KEPT')).stdout.trim(), 'yes');
    });
  });
}
