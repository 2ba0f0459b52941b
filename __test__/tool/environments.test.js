// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's
// Real environment managers, driven through the agent's shell a call at a time.
const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const needs = require('../support/needs');
const { scratch } = require('../support/scratch');
const { PATIENCE } = require('../support/wait');
const { newShell } = require('./support');

for (const shell of ['bash', 'zsh']) {
  describe(`under ${shell}`, { skip: needs.posixShell || needs.program(shell) }, () => {
    /** `output` runs a line that must succeed with no note. */
    function start(t) {
      const cwd = scratch(t);
      const { run } = newShell(t, { cwd, shell, env: { MAMBA_ROOT_PREFIX: `${cwd}/mamba` } });
      async function output(line) {
        const reply = await run(line, { wait: PATIENCE });
        return (/^Exit code 0\n\[(?:no )?output\]\n?(.*)$/s.exec(reply) ?? assert.fail(reply))[1];
      }
      return { cwd, output };
    }

    test('a venv is activated and deactivated', { skip: needs.program('python3') }, async (t) => {
      const { cwd, output } = start(t);
      const look = 'echo ${VIRTUAL_ENV-none} $PATH | cksum; command -v python3';
      const before = await output(look);
      await output('python3 -m venv --without-pip .venv');
      await output('source .venv/bin/activate');
      assert.equal(await output('command -v python3'), `${cwd}/.venv/bin/python3`);
      await output('deactivate');
      assert.equal(await output(look), before);
      assert.equal(await output('typeset -f deactivate || echo gone'), 'gone');
    });

    test("micromamba's hook activates an environment", {
      skip: needs.program('micromamba'),
    }, async (t) => {
      const { cwd, output } = start(t);
      await output(`eval "$(micromamba shell hook -s ${shell})"`);
      await output('micromamba create --yes --quiet --offline --no-rc --name demo');
      await output('micromamba activate demo');
      assert.equal(await output('echo ${PATH%%:*}'), `${cwd}/mamba/envs/demo/bin`);
      await output('micromamba deactivate');
      assert.equal(await output('echo ${CONDA_PREFIX:-none}'), 'none');
    });
  });
}
