// Tests that an installed package can be used in each way that it offers.
const assert = require('node:assert/strict');
const path = require('node:path');
const { it } = require('node:test');
const { ROOT } = require('./commands.js');
const { assertRan, COMMAND, evaluate, NPM, RESULT, RUN_COMMAND, run } = require('./projects.js');
const { assertTyped } = require('./typed-use.js');

const OWN_TSC = path.join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');

const TOOL_IMPORTS = {
  require: "const { createShellTool } = require('aioson-sandbox/tool');",
  'a named import': "import { createShellTool } from 'aioson-sandbox/tool';",
};

function itWorksEveryWay(getProject) {
  it('works through require', () => {
    assertRan(evaluate(getProject(), `return ${RUN_COMMAND};`));
  });

  it('works through named imports', () => {
    const script = `
      import { executeInSandbox, redactCredentials, sandboxExec, summarizeOutput } from 'aioson-sandbox';
      console.log(JSON.stringify([
        await sandboxExec('${COMMAND}'),
        await executeInSandbox('${COMMAND}'),
        summarizeOutput(redactCredentials('secret=xyz')),
      ]));`;
    const output = run(getProject(), [process.execPath, '--input-type=module', '-e', script]);
    const [strict, lenient, text] = JSON.parse(output);
    assertRan(strict);
    assertRan(lenient);
    assert.equal(text, 'secret=[REDACTED]');
  });

  it('has types for CommonJS and ES modules that need no @types/node', () => {
    assertTyped(getProject(), [process.execPath, OWN_TSC]);
  });

  for (const [way, load] of Object.entries(TOOL_IMPORTS)) {
    it(`gives the shell tool through ${way}`, () => {
      const script = `${load}
        const { execute, close } = createShellTool();
        execute({ command: '${COMMAND}' }).then(console.log).finally(close);`;
      const type = `--input-type=${way === 'require' ? 'commonjs' : 'module'}`;
      const reply = run(getProject(), [process.execPath, type, '-e', script]);
      assert.match(reply, /^Exit code 0\n.*^\[stdout\]\npassword=\[REDACTED:\w{6}\]$/ms);
    });
  }

  it('works through its bin', () => {
    const bin = [...NPM, 'exec', '--offline', '--no', '--', 'aioson-sandbox'];
    assert.equal(run(getProject(), [...bin, 'exec', COMMAND]), RESULT.stdout);
  });
}

module.exports = { itWorksEveryWay };
