// Follows docs/adopting.md in a small stand-in for aioson, which is then packed and installed elsewhere.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { before, describe, it } = require('node:test');
const { locateBinaries, needsSupervisor } = require('../../js/core/platform.js');
const needs = require('../support/needs.js');
const {
  attempt,
  createProject,
  installed,
  installInto,
  NPM,
  pack,
  packLastBuild,
  run,
} = require('../support/projects.js');

const { root, platform, addon, supervisor } = locateBinaries();
const page = fs.readFileSync(path.join(root, 'docs', 'adopting.md'), 'utf8');
const block = (language) => new RegExp(`\`\`\`${language}\\r?\\n(.*?)\`\`\``, 's').exec(page)[1];

const SOURCES = {
  'sandbox.js': block('js'),
  'sandbox-fallback.js': "exports.executeInSandbox = async () => ({ stdout: 'the old code' });",
  'cli.js': `const { executeInSandbox } = require('./sandbox.js');
    executeInSandbox('echo password=hunter2').then(({ stdout }) => console.log(stdout));`,
};

function packStandIn() {
  const manifest = { name: 'adopter', version: '1.0.0', ...JSON.parse(`{${block('json')}}`) };
  const folder = createProject('adopter', manifest);
  fs.mkdirSync(path.join(folder, 'src'));
  for (const [name, text] of Object.entries(SOURCES)) {
    fs.writeFileSync(path.join(folder, 'src', name), text);
  }
  return pack(folder);
}

describe('a package that has adopted this one', {
  skip: needs.program('npm') || needs.program('git'),
}, () => {
  let project;
  function runCommand() {
    const { stdout, stderr } = attempt(project, [
      process.execPath,
      'node_modules/adopter/src/cli.js',
    ]);
    return [stdout.trim(), /cannot run here/.test(stderr)];
  }

  before(() => {
    project = installInto('adopter-user', packStandIn(), { npm_config_offline: 'true' });
  });

  it('installs without it, and runs the old code', () => {
    assert.equal(fs.existsSync(installed(project)), false);
    assert.deepEqual(runCommand(), ['the old code', false]);
  });

  it('uses it once it is installed', () => {
    run(project, [...NPM, 'install', '--offline', '--no-audit', packLastBuild()]);
    assert.deepEqual(runCommand(), ['password=[REDACTED]', false]);
  });

  for (const binary of needsSupervisor(platform) ? [addon, supervisor] : [addon]) {
    it(`warns and runs the old code if ${path.basename(binary)} is missing or damaged`, () => {
      const file = installed(project, binary);
      fs.rmSync(file);
      assert.deepEqual(runCommand(), ['the old code', true]);
      for (const contents of ['', 'not a program']) {
        fs.writeFileSync(file, contents);
        assert.deepEqual(runCommand(), ['the old code', true]);
      }
      fs.copyFileSync(binary, file);
      assert.deepEqual(runCommand(), ['password=[REDACTED]', false]);
    });
  }
});
