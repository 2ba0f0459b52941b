// Values for a test's `skip` option: false where it can run, and the reason where it cannot.
const fs = require('node:fs');
const path = require('node:path');

const windows = process.platform === 'win32';
const wine = windows && 'WINECONFIGDIR' in process.env;

function isInstalled(program) {
  const names = windows ? [`${program}.exe`, `${program}.cmd`] : [program];
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return folders.some((folder) => names.some((name) => fs.existsSync(path.join(folder, name))));
}

module.exports = {
  posixShell: windows && 'needs a POSIX shell and its utilities',
  signals: windows && 'needs POSIX signals',
  linux: process.platform !== 'linux' && 'needs Linux',
  windows: !windows && 'needs Windows',
  notWine: (because) => wine && `Wine cannot show this: ${because}`,
  root: process.getuid?.() !== 0 && 'needs root',
  orphanTracking: process.platform === 'darwin' && 'macOS has no subreaper to keep hold of orphans',
  program: (name) => !isInstalled(name) && `needs ${name}`,
};
