const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** A new folder that is removed when the test ends, after `beforeRemoval` has seen it. */
function scratch(t, beforeRemoval) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'sandbox-test-')));
  t.after(() => {
    beforeRemoval?.(folder);
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  return folder;
}

/** A file for a command to create, which tells whether the command ran. */
function tripwire(t) {
  const file = path.join(scratch(t), 'ran');
  return { file, tripped: () => fs.existsSync(file) };
}

module.exports = { scratch, tripwire };
