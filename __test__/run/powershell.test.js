const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { sandboxExec } = require('../..');
const needs = require('../support/needs');
const { assertResult } = require('../support/results');

for (const shell of ['pwsh', 'powershell']) {
  describe(shell, {
    skip: needs.program(shell) || needs.notWine('its PowerShell is a stub'),
  }, () => {
    const run = (line) => sandboxExec(line, { shell });
    const exit7 = `& '${process.execPath}' -e 'process.exit(7)'`;

    for (const [what, line, exitCode] of [
      ["its last program's code", `${exit7} # a comment`, 7],
      ['0 when a later command succeeds', `${exit7}\nWrite-Output fine`, 0],
      ['1 when a cmdlet fails', 'Set-StrictMode -Version 2; Get-Item missing', 1],
      ['the code given to exit', `${exit7}; exit 3`, 3],
    ]) {
      test(`exits with ${what}`, async () => {
        const result = await run(line);
        assertResult(result, { exitCode });
        assert.doesNotMatch(result.stderr, /LASTEXITCODE/);
      });
    }

    test('gets quotes and backslashes as they were written', async () => {
      const { stdout } = await run(String.raw`Write-Output "a $(1 + 1)\\" 'b"c\'`);
      assert.deepEqual(stdout.trim().split(/\r?\n/), ['a 2\\\\', 'b"c\\']);
    });

    test('runs nothing of a line that ends in a pipe', async () => {
      assertResult(await run('[Console]::Write("ran"); 1 |'), { stdout: '', exitCode: 1 });
    });
  });
}
