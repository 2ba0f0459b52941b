const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { sandboxExec } = require('../..');
const { fixture, GIT_BASH, shellLine } = require('../support/commands');
const needs = require('../support/needs');
const {
  assertError,
  assertMistake,
  assertResult,
  printed,
  reportOf,
  resultWith,
} = require('../support/results');
const { scratch, tripwire } = require('../support/scratch');
const { abortWhenReady, newTree } = require('../support/tree');
const { PATIENCE } = require('../support/wait');

const WINDOWS = { skip: needs.windows };
const REPORT = shellLine(fixture('report'));

const argsOf = async (...call) => reportOf(await sandboxExec(...call)).args;

/** A batch file that hands its arguments to Node, as npm's does, in a folder with an awkward name. */
function batchFile(t, name = 'tool.cmd') {
  const folder = path.join(scratch(t), 'my (x86) tools');
  fs.mkdirSync(folder);
  const file = path.join(folder, name);
  fs.writeFileSync(file, `@${REPORT} %*\r\n`);
  return { folder, file };
}

describe('cmd.exe', WINDOWS, () => {
  for (const [typed, args] of [
    ['"two words" "" three', ['two words', '', 'three']],
    ['"a & b" "c | d" "<e>"', ['a & b', 'c | d', '<e>']],
    ['a^&b "c^d"', ['a&b', 'c^d']],
    ['"say \\"hi\\"" C:\\folder\\', ['say "hi"', 'C:\\folder\\']],
    ['%FIXTURE_A% !FIXTURE_A!', ['expanded', '!FIXTURE_A!']],
    ['ação 日本語', ['ação', '日本語']],
  ]) {
    test(`reads ${typed} as it would at the prompt`, async () => {
      const env = { FIXTURE_A: 'expanded' };
      assert.deepEqual(await argsOf(`${REPORT} ${typed}`, { env }), args);
    });
  }

  test('runs its own commands and operators', async () => {
    assert.deepEqual(
      await sandboxExec('echo "one"&& echo two>&2&& exit 3'),
      resultWith({ ok: false, stdout: '"one"\r\n', stderr: 'two\r\n', exitCode: 3 }),
    );
  });

  test('is found with no inherited variables', async () => {
    assertResult(await sandboxExec('echo hi', { inheritEnv: false }), { stdout: 'hi\r\n' });
  });

  test('is not given several lines, of which it would run one', async (t) => {
    const { file, tripped } = tripwire(t);
    const touch = shellLine(fixture('say', '--touch', file));
    assertError(await sandboxExec(`${touch}\necho second`), /one line.*&&/);
    assert.equal(tripped(), false);
  });

  test('takes one line with line breaks around it', async () => {
    assert.deepEqual(await sandboxExec('\r\necho hi\r\n'), resultWith({ stdout: 'hi\r\n' }));
  });
});

describe('a batch file in an array', WINDOWS, () => {
  for (const [kind, args, skip] of [
    ['blanks', ['two words', '', 'a,b;c=d', 'ação']],
    ['operators', ['a&b', 'a && echo b', 'a|b', '>out', '<in', '(a)']],
    ['quotes', ['"', 'a"b', '"&echo injected&"', "'"]],
    ['carets and backslashes', ['^', 'a^b', '^&', 'C:\\folder\\', 'C:\\a folder\\']],
    ['exclamation marks', ['!OS!']],
    [
      'percent signs',
      ['%OS%', '50%', '%%'],
      needs.notWine('its cmd.exe expands even an escaped %'),
    ],
  ]) {
    test(`gets ${kind} as text`, { skip }, async (t) => {
      const { file, folder } = batchFile(t);
      assert.deepEqual(await argsOf([file, ...args, 'last'], { cwd: folder }), [...args, 'last']);
    });
  }

  for (const name of ['tool.cmd', 'tool.BAT']) {
    test(`is found on PATH as tool when it is ${name}`, async (t) => {
      const env = { PATH: batchFile(t, name).folder };
      assert.deepEqual(await argsOf(['tool', 'a&b'], { env }), ['a&b']);
    });
  }

  test('wins over the script for sh that npm puts beside it', async (t) => {
    const { folder } = batchFile(t);
    fs.writeFileSync(path.join(folder, 'tool'), '#!/bin/sh\n');
    assert.deepEqual(await argsOf(['tool', 'a'], { env: { PATH: folder } }), ['a']);
  });

  test('can be npm itself', { skip: needs.program('npm') }, async (t) => {
    const cwd = scratch(t);
    const manifest = path.join(cwd, 'package.json');
    const description = 'a & b | "c" ^d';
    fs.writeFileSync(manifest, '{}');
    const result = await sandboxExec(['npm', 'pkg', 'set', `description=${description}`], { cwd });
    assertResult(result, { ok: true });
    assert.deepEqual(JSON.parse(fs.readFileSync(manifest, 'utf8')), { description });
  });

  test('is taken from the working directory only when given as a path', async (t) => {
    const cwd = batchFile(t).folder;
    assertError(await sandboxExec(['tool'], { cwd }), /not found: tool/);
    assert.deepEqual(await argsOf(['./tool', 'a'], { cwd }), ['a']);
  });

  test('gives its exit code', async (t) => {
    const { file } = batchFile(t);
    fs.writeFileSync(file, '@exit 7\r\n');
    assert.deepEqual(await sandboxExec([file]), resultWith({ ok: false, exitCode: 7 }));
  });

  test('is not started with a line break in an argument', async (t) => {
    const result = await sandboxExec([batchFile(t).file, 'one', 'two\necho three']);
    assertError(result, /command\[2\] has a line break/);
  });
});

describe('shell', WINDOWS, () => {
  const line = 'echo "a b" \'c\' $d %OS% e\\\\"f & ação\nsecond \\';
  const STAND_IN = { skip: needs.program('print-arguments') };

  /** A folder in which `name` is the program that `npm run test:wine` builds to print its arguments. */
  function standIn(t, name) {
    const folder = scratch(t);
    const program = path.join(process.env.SystemRoot, 'System32', 'print-arguments.exe');
    fs.copyFileSync(program, path.join(folder, `${name}.exe`));
    return folder;
  }

  async function argumentsOf(t, shell) {
    const PATH = standIn(t, shell);
    const { stdout } = await sandboxExec(line, { shell, env: { PATH } });
    return stdout.split('\0').slice(1, -1);
  }

  for (const shell of ['pwsh', 'PowerShell']) {
    test(`${shell} gets its flags, and the command in one argument`, STAND_IN, async (t) => {
      const args = await argumentsOf(t, shell);
      assert.deepEqual(args.slice(0, -1), ['-NoProfile', '-NonInteractive', '-Command']);
      assert.equal(args.at(-1).slice(0, line.length + 1), `${line}\n`);
    });
  }

  test('any other gets -c and the command', STAND_IN, async (t) => {
    assert.deepEqual(await argumentsOf(t, 'fish'), ['-c', line]);
  });

  test("so does WSL's launcher, which passes on no variables", STAND_IN, async (t) => {
    const folder = path.join(scratch(t), 'WindowsApps');
    fs.renameSync(standIn(t, 'bash'), folder);
    const { stdout } = await sandboxExec(line, { shell: path.join(folder, 'bash.exe') });
    assert.deepEqual(stdout.split('\0').slice(1, -1), ['-c', line]);
  });

  test(
    'is %ComSpec% by default, which gets /d /s /c and the line in quotes',
    STAND_IN,
    async (t) => {
      const ComSpec = path.join(standIn(t, 'cmd'), 'cmd.exe');
      const { stdout } = await sandboxExec('"a b" c\\"d', { env: { ComSpec } });
      assert.equal(stdout.split('\0')[0], `"${ComSpec}" /d /s /c ""a b" c\\"d"`);
    },
  );
});

describe("the console's code page", WINDOWS, () => {
  // The OEM code pages of the Americas and of Western and Central Europe all have these letters.
  test('is read where a line is not UTF-8', async () => {
    const utf8 = shellLine(fixture('say', '--out', '日本語'));
    assertResult(await sandboxExec(`echo café über&& ${utf8}`), { stdout: 'café über\r\n日本語' });
  });

  test('does not hide a known secret', async () => {
    const secret = ['café', 'über', '7k2'].join('-');
    const result = await sandboxExec(`echo ${secret}`, { redact: { secrets: [secret] } });
    assertResult(result, { stdout: '[REDACTED]\r\n' });
  });
});

describe('Git Bash', { skip: needs.gitBash }, () => {
  const shell = GIT_BASH;

  for (const [kind, text] of [
    ['pairs of backslashes', String.raw`a\\b \\\\server "c\\" *`],
    ['a long line with quotes and globs', `"${'x'.repeat(20_000)}" ?`],
    ['line breaks and accents', 'ação\n日本語 %OS% /usr/bin'],
  ]) {
    test(`gets ${kind} unchanged`, async () => {
      const result = await sandboxExec(`printf %s '${text}'; exit 3`, { shell, maxOutput: 30_000 });
      assertResult(result, { stdout: text, exitCode: 3 });
    });
  }

  test('does not pass on the variable that brought the line', async () => {
    assertResult(await sandboxExec('printf %s "$AIOSON_COMMAND"', { shell }), { stdout: '' });
  });
});

describe('a directory that is on no drive', WINDOWS, () => {
  test('is refused for cmd.exe and batch files, which would run in C:\\Windows', async (t) => {
    for (const cwd of [
      '\\\\localhost\\share',
      '//localhost/share',
      '\\\\?\\UNC\\localhost\\share',
    ]) {
      for (const command of ['echo hi', [batchFile(t).file]]) {
        assertError(await sandboxExec(command, { cwd }), /network directory.*drive letter/);
      }
    }
  });

  test('is not what \\\\?\\C:\\ names', async (t) => {
    const folder = scratch(t);
    const result = await sandboxExec('cd', { cwd: path.toNamespacedPath(folder) });
    assert.deepEqual(result, resultWith({ stdout: `${folder}\r\n` }));
  });
});

describe('variable names ignore case', WINDOWS, () => {
  process.env.FIXTURE_HOST = 'host';
  const variables = async (env) => reportOf(await sandboxExec(fixture('report'), { env })).env;

  test('when one is replaced', async () => {
    assert.deepEqual(await variables({ FIXTURE_host: 'mine' }), { FIXTURE_host: 'mine' });
  });

  test('when one is removed', async () => {
    assert.deepEqual(await variables({ fixture_host: undefined }), {});
  });

  test('when PATH is searched', async (t) => {
    assert.deepEqual(await argsOf(['tool', 'a'], { env: { pAtH: batchFile(t).folder } }), ['a']);
  });

  test('when secrets are withheld', async (t) => {
    process.env.FIXTURE_api_token = ['k3Jd8', 'Qw1zP0', 'x7Lm2'].join('');
    t.after(() => delete process.env.FIXTURE_api_token);
    const result = await sandboxExec(fixture('report'), { inheritEnv: 'non-secret' });
    assert.deepEqual(reportOf(result).env, { FIXTURE_HOST: 'host' });
  });
});

describe('a job', WINDOWS, () => {
  test('is stopped with no grace, which reads as SIGKILL', { timeout: PATIENCE }, async (t) => {
    const { result } = await abortWhenReady(t, (tree, signal) =>
      sandboxExec(tree.line(), { signal, killGrace: 2 * PATIENCE }),
    );
    assertResult(result, { aborted: true, exitCode: null, signal: 'SIGKILL' });
  });

  test('holds what start /b began, and names it by its program', async (t) => {
    const tree = newTree(t);
    const untilReady = shellLine(fixture('wait-for', path.join(tree.folder, 'leave')));
    const running = sandboxExec(`start /b "" ${tree.line()} & ${untilReady}`, {
      background: 'kill',
    });
    await tree.ready();
    fs.writeFileSync(path.join(tree.folder, 'leave'), '');
    assertResult(await running, {
      ok: true,
      leftovers: [{ pid: tree.members()[0], command: process.execPath, killed: true }],
    });
    assert.deepEqual(tree.survivors(), []);
  });

  test("reports a crash's exit code as Node does, unsigned", async () => {
    const result = await sandboxExec([process.execPath, '-e', 'process.exit(0xc0000005 | 0)']);
    assertResult(result, { ok: false, exitCode: 0xc0000005, signal: null });
  });

  test('inherits no pipe of a run that starts at the same time', async (t) => {
    const bystanders = newTree(t);
    const controller = new AbortController();
    const lingering = [];
    const rounds = Array.from({ length: 4 }, () => {
      // With a daemon left, only the close of its output ends a run. cat ends at the close of its input.
      const runs = [sandboxExec(newTree(t).command('leave-daemon')), printed('text')];
      const options = { signal: controller.signal, timeout: Infinity };
      lingering.push(sandboxExec(bystanders.command(), options));
      return runs;
    });
    const results = await Promise.all(rounds.flat());
    await bystanders.ready(lingering.length).finally(() => controller.abort());
    await Promise.all(lingering);
    for (const result of results) assertResult(result, { ok: true });
  });
});

describe('a command that is too long', WINDOWS, () => {
  const count = [process.execPath, '-p', 'process.argv[1].length'];

  test('for cmd.exe is refused, and one a little shorter runs', async () => {
    await assertMistake(sandboxExec(`rem ${'x'.repeat(8191)}`), /too long.*input or in a file/);
    assert.deepEqual(await sandboxExec(`rem ${'x'.repeat(8100)}`), resultWith({}));
  });

  test('for Windows is refused, and one a little shorter runs', async () => {
    await assertMistake(sandboxExec([...count, 'x'.repeat(32_767)]), /too long/);
    assertResult(await sandboxExec([...count, 'x'.repeat(32_000)]), { stdout: '32000\n' });
  });

  test('only once it is escaped is refused', async () => {
    for (const word of ['"'.repeat(17_000), `${'\\'.repeat(17_000)}"`]) {
      await assertMistake(sandboxExec([...count, word]), /too long/);
      await assertMistake(sandboxExec(word, { shell: 'pwsh' }), /too long/);
    }
  });

  test('for a batch file is not started', async (t) => {
    const { file } = batchFile(t);
    for (const word of ['x'.repeat(8191), '%'.repeat(1100)]) {
      assertError(await sandboxExec([file, word]), /too long/);
    }
  });
});
