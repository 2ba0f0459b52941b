// What both tools do with no options.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { inHost } = require('../support/host');
const needs = require('../support/needs');
const { TOKEN } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { withEnoughTime } = require('../support/wait');
const { newShell, newTool } = require('./support');

const TOOLS = {
  createShellTool: newTool,
  createAgentShell: (t, options) => newShell(t, options).tools.shell,
};

const GIT_USER = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};
const TWO_BRANCHES = `git init -q -b main && echo 0 >f && git add f && git commit -qm 0 &&
  git checkout -qb side && echo side >f && git commit -qam side &&
  git checkout -q main && echo main >f && git commit -qam main`;

function setHostVariables(t, variables) {
  const { env } = process;
  process.env = { ...env, ...variables };
  t.after(() => {
    process.env = env;
  });
}

for (const [maker, makeTool] of Object.entries(TOOLS)) {
  const runner = (t, options) => {
    const { execute } = makeTool(t, { cwd: scratch(t), ...options });
    return (command) => execute({ command });
  };

  describe(maker, { skip: needs.posixShell }, () => {
    test('runs bash, and names it', { skip: needs.program('bash') }, async (t) => {
      assert.match(await runner(t)('source /dev/null && false &> log'), /^Exit code 1\n\[no out/);
      assert.match(makeTool(t).description, /^Runs a command in bash /);
      assert.match(makeTool(t, { shell: '/bin/sh' }).description, /^Runs a command in \/bin\/sh /);
      assert.match(await runner(t, { shell: '/bin/sh' })('echo $0'), /\n\/bin\/sh$/);
    });

    test('runs a command of 16 MiB, and no longer one', async (t) => {
      const [start, end] = ["wc -c <<'END'\n", '\nEND'];
      const size = 16 * 2 ** 20 - start.length - end.length;
      const command = start + 'x'.repeat(size) + end;
      const run = runner(t, { timeout: Infinity });
      assert.match(await run(command), new RegExp(`^Exit code 0\n.*\\b${size + 1}$`, 's'));
      assert.match(await run(`${command} `), /^Invalid input, so nothing ran: .*command/);
    });

    test('says that bytes were not UTF-8', async (t) => {
      assert.match(
        await runner(t)("printf 'a\\347o\\n'"),
        /^Exit code 0\nSome bytes were not UTF-8/,
      );
    });

    test('is not found by pgrep -f', { skip: needs.program('pgrep') }, async (t) => {
      const command = `pgrep -f word-of-${process.pid}; echo found: $?`;
      assert.match(await runner(t)(command), /\]\nfound: 1$/);
    });

    test("keeps Python's prints at a timeout", { skip: needs.program('python3') }, async (t) => {
      setHostVariables(t, { PYTHONUNBUFFERED: undefined });
      const cwd = scratch(t);
      const script = "print('step 1'); open('printed', 'w'); import time; time.sleep(600)";
      const reply = await withEnoughTime(async (maxTimeout) => {
        const reply = await runner(t, { cwd, maxTimeout })(`python3 -c "${script}"`);
        return fs.existsSync(path.join(cwd, 'printed')) && reply;
      });
      assert.match(reply, /^Timed out.*\]\nstep 1$/s);
    });

    for (const operation of ['rebase', 'merge']) {
      test(`finishes a git ${operation}`, { skip: needs.program('git') }, async (t) => {
        const run = runner(t, { env: GIT_USER });
        assert.match(await run(`${TWO_BRANCHES} && git ${operation} side`), /CONFLICT/);
        const resolve = `echo both >f && git add f && git ${operation} --continue`;
        assert.match(await run(resolve), /^Exit code 0/);
        assert.match(await run('echo more >f && git commit -a'), /^Exit code 1.*empty commit mes/s);
      });
    }

    test('runs the sequence editor given to git, and not the one in its settings', {
      skip: needs.program('git'),
    }, async (t) => {
      const cwd = path.join(scratch(t), 'two words');
      fs.mkdirSync(cwd);
      const run = runner(t, { cwd, env: GIT_USER });
      await run(`${TWO_BRANCHES} && echo fix >f && git commit -qa --fixup HEAD`);
      await run('git config sequence.editor "touch opened"');
      assert.match(await run('git rebase -i --autosquash HEAD~2'), /^Exit code 1/);
      assert.equal(fs.existsSync(path.join(cwd, 'opened')), false);

      const subjects = 'git log --format=%s | paste -s -d, -';
      const squash = 'git -c sequence.editor=: rebase -qi --autosquash HEAD~2';
      assert.match(await run(`${squash} && ${subjects}`), /^Exit code 0\n.*\nmain,0$/);
      const drop = `git -c sequence.editor="sed -i.old s/^pick/drop/" rebase -qi HEAD~1`;
      assert.match(await run(`${drop} && ${subjects}`), /^Exit code 0\n.*\n0$/);
    });

    test("hides the host's terminal from gpg", async (t) => {
      setHostVariables(t, { GPG_TTY: '/dev/pts/99' });
      assert.match(await runner(t)('printenv GPG_TTY'), /^Exit code 1\n\[no output\]$/);
    });

    test("keeps git's settings whole under 'non-secret'", {
      skip: needs.program('git'),
    }, async (t) => {
      setHostVariables(t, {
        GIT_CONFIG_COUNT: '2',
        GIT_CONFIG_KEY_0: 'http.extraHeader',
        GIT_CONFIG_VALUE_0: `Authorization: Bearer ${TOKEN}`,
        GIT_CONFIG_KEY_1: 'color.ui',
        GIT_CONFIG_VALUE_1: 'never',
      });
      const run = runner(t, { inheritEnv: 'non-secret', env: GIT_USER });
      assert.match(await run('git config color.ui'), /^Exit code 0\n.*\nnever$/);
      assert.match(await run('git config http.extraHeader'), /^Exit code 1\n\[no output\]$/);
    });

    test('works in a default directory that was deleted and made again', async (t) => {
      const scenario = async ({ require }, { maker, folder }) => {
        process.chdir(folder);
        const made = require('../../tool')[maker]();
        const { execute } = made.tools?.shell ?? made;
        await execute({ command: 'rmdir "$PWD" && mkdir "$PWD"' });
        return execute({ command: 'touch new' });
      };
      const folder = scratch(t);
      assert.equal(await inHost(t, scenario, { maker, folder }), 'Exit code 0\n[no output]');
      assert.deepEqual(fs.readdirSync(folder), ['new']);
    });
  });
}
