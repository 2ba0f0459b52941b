// The script that publishes a release, against a stand-in for npm that scans a package before it serves it.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, it } = require('node:test');
const { ROOT } = require('../support/commands.js');
const needs = require('../support/needs.js');
const { attempt, run } = require('../support/projects.js');
const { scratch } = require('../support/scratch.js');

const NAMES = ['aioson-sandbox', 'for-linux', 'for-macos'];

// A package is a file in `scanning/` or in `served/`, and holds its hash. Each `sleep` ends one scan.
const STAND_INS = {
  npm: `if [ "$1" = view ]; then exec cat "served/\${3%@*}"; fi
    name=$(basename "$2" -1.0.0.tgz)
    if [ -f refuse ]; then echo 'npm error code E401' >&2; exit 1; fi
    if [ -f "scanning/$name" ]; then echo 'Cannot publish over previously staged version' >&2; exit 1; fi
    echo "sha512-$(openssl dgst -sha512 -binary "$2" | openssl base64 -A)" >"scanning/$name"
    echo "sent $name" >>events`,
  sleep: `if [ -f stuck ]; then exit 1; fi
    name=$(ls scanning | head -n 1); mv "scanning/$name" served/; echo "served $name" >>events`,
};

function newRelease(t) {
  const folder = scratch(t);
  const at = (...names) => path.join(folder, ...names);
  for (const name of ['bin', 'package', 'scanning', 'served']) fs.mkdirSync(at(name));
  for (const [name, script] of Object.entries(STAND_INS)) {
    fs.writeFileSync(at('bin', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  for (const name of NAMES) {
    fs.writeFileSync(at('package', 'package.json'), JSON.stringify({ name }));
    run(folder, ['tar', '-czf', `${name}-1.0.0.tgz`, 'package']);
  }
  function publish(tag = 'v1.0.0') {
    fs.writeFileSync(at('events'), '');
    const script = path.join(ROOT, '.github', 'publish.sh');
    const env = { PATH: `${at('bin')}:${process.env.PATH}` };
    const { status } = attempt(folder, ['sh', script, tag], env);
    return [status, ...fs.readFileSync(at('events'), 'utf8').split('\n').filter(Boolean)];
  }
  return { at, publish };
}

describe('publishing a release', { skip: needs.posixShell || needs.program('openssl') }, () => {
  const SENT = ['sent for-linux', 'sent for-macos'];
  const REST = [
    'served for-linux',
    'served for-macos',
    'sent aioson-sandbox',
    'served aioson-sandbox',
  ];

  it('sends the main package once the others are served, and nothing twice', (t) => {
    const { publish } = newRelease(t);
    assert.deepEqual(publish(), [0, ...SENT, ...REST]);
    assert.deepEqual(publish(), [0]);
  });

  it('goes on from a run that ended during a scan', (t) => {
    const { at, publish } = newRelease(t);
    fs.writeFileSync(at('stuck'), '');
    assert.deepEqual(publish(), [1, ...SENT]);
    fs.rmSync(at('stuck'));
    assert.deepEqual(publish(), [0, ...REST]);
  });

  it("does not take another's package for ours", (t) => {
    const { at, publish } = newRelease(t);
    fs.writeFileSync(at('served', 'for-macos'), 'sha512-another');
    assert.deepEqual(publish(), [1, 'sent for-linux']);
  });

  it('stops when npm refuses a package', (t) => {
    const { at, publish } = newRelease(t);
    fs.writeFileSync(at('refuse'), '');
    assert.deepEqual(publish(), [1]);
  });

  it('sends nothing for the tag of another version', (t) => {
    assert.deepEqual(newRelease(t).publish('v999.0.0'), [1]);
  });
});
