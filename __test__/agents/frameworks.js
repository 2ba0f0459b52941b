// The frameworks that are too large to be development dependencies, or that need a newer Node than
// ours. This fetches them into target/tools/, which is why `npm test` leaves it out.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { before, describe, test } = require('node:test');
// First, so that npm keeps the certificates that support/commands.js takes from the environment.
const { attempt, createProject, NPM, run } = require('../support/projects');
const { ROOT } = require('../support/commands');
const needs = require('../support/needs');
const { install, QUIET, tool } = require('../support/tools');
const { BIN } = require('../tool/mcp-client');

const FRAMEWORKS = {
  '@anthropic-ai/claude-agent-sdk': '0',
  '@mastra/core': '1',
  '@modelcontextprotocol/sdk': '1',
  ai: '7',
  zod: '4',
};

/** A project with a copy of the package in it, and none of the package's peers. */
function projectWithPackage(name) {
  const project = createProject(name, { dependencies: { 'aioson-sandbox': 'file:package' } });
  for (const part of ['package.json', 'index.js', 'tool.js', 'js', 'native']) {
    fs.cpSync(path.join(ROOT, part), path.join(project, 'package', part), { recursive: true });
  }
  // npm would build it anew.
  run(path.join(project, 'package'), [...NPM, 'pkg', 'delete', 'scripts']);
  fs.writeFileSync(path.join(project, '.npmrc'), 'install-links=true\naudit=false\n');
  run(project, [...NPM, 'install', '--offline']);
  return project;
}

describe('the newest frameworks', { skip: needs.posixShell }, () => {
  let folder;
  before(() => {
    // The optional ones are the binaries of Claude Code, which no test starts.
    folder = install('frameworks', FRAMEWORKS, ['--ignore-scripts', '--omit=optional']);
  });

  test('take both tools, on Node 22', (t) => {
    const suite = [tool(t, 'node', 22), '--test-reporter=tap', path.join(__dirname, 'newest.js')];
    const report = run(ROOT, suite, { ...QUIET, FRAMEWORKS: folder });
    assert.match(report, /^# pass [1-9]\d*\n# fail 0\n# cancelled 0\n# skipped 0$/m);
  });

  test("accept the tools' types", () => {
    fs.copyFileSync(path.join(__dirname, 'types.mts'), path.join(folder, 'types.mts'));
    const compilerOptions = {
      module: 'nodenext',
      noEmit: true,
      paths: { 'aioson-sandbox/tool': [path.join(ROOT, 'tool.d.ts')] },
      skipLibCheck: true,
      strict: true,
    };
    const config = JSON.stringify({ compilerOptions, files: ['types.mts'] });
    fs.writeFileSync(path.join(folder, 'tsconfig.json'), config);
    run(folder, [path.join(ROOT, 'node_modules', '.bin', 'tsc')]);
  });
});

describe('an installed copy', { skip: needs.posixShell }, () => {
  test('lacks the MCP SDK, and names a command that mends that', () => {
    const project = projectWithPackage('without the SDK');
    const modules = path.join(project, 'node_modules');
    assert.deepEqual(
      fs.readdirSync(modules).filter((name) => name[0] !== '.'),
      ['aioson-sandbox'],
    );
    const mcp = [
      process.execPath,
      path.join(modules, 'aioson-sandbox', path.relative(ROOT, BIN)),
      'mcp',
    ];

    const { status, stderr } = attempt(project, mcp);
    assert.equal(status, 1);
    const [, command] = /needs the MCP SDK\. Install it with: (.+)/.exec(stderr);
    run(path.dirname(project), ['sh', '-c', command]);
    assert.equal(run(project, mcp), '');
  });

  test('says to leave it external when it is bundled', (t) => {
    const project = projectWithPackage('bundled');
    const source = `import { createAgentShell } from 'aioson-sandbox/tool';
      createAgentShell().tools.shell.execute({ command: 'echo hi' }).then(console.log);`;
    fs.writeFileSync(path.join(project, 'app.mjs'), source);
    const esbuild = [tool(t, 'esbuild', 0), 'app.mjs', '--bundle', '--platform=node'];
    const runBundle = (file, ...flags) => {
      run(project, [...esbuild, `--outfile=${file}`, ...flags]);
      return run(project, [process.execPath, file]);
    };
    const giveRequire = `--banner:js=import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);`;

    const advice = /^Could not run.*has been bundled.*--external:aioson-sandbox/s;
    assert.match(runBundle('out.cjs'), advice);
    assert.match(runBundle('out.mjs', '--format=esm', giveRequire), advice);
    assert.equal(runBundle('out.cjs', '--external:aioson-sandbox'), 'Exit code 0\n[output]\nhi\n');
  });
});
