// Values for a test's `skip` option: false where it can run, and the reason where it cannot.
const fs = require('node:fs');
const path = require('node:path');
const { GIT_BASH } = require('./commands');

const windows = process.platform === 'win32';
const wine = windows && 'WINECONFIGDIR' in process.env;
/** scripts/cross/as-macos.sh sets the variable. */
const macos = process.platform === 'darwin' || 'AS_MACOS' in process.env;

function isInstalled(program) {
  const names = windows ? [`${program}.exe`, `${program}.cmd`] : [program];
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return folders.some((folder) => names.some((name) => fs.existsSync(path.join(folder, name))));
}

module.exports = {
  posixShell: windows && 'needs a POSIX shell and its utilities',
  signals: windows && 'needs POSIX signals',
  noCodePage: windows && "Windows reads what is not UTF-8 in the console's code page",
  longLines: windows && 'a line has at most 32,467 characters on Windows',
  linux: (process.platform !== 'linux' || macos) && 'needs Linux',
  windows: !windows && 'needs Windows',
  gitBash: !(windows && fs.existsSync(GIT_BASH)) && 'needs Git Bash',
  notWine: (because) => wine && `Wine cannot show this: ${because}`,
  root: process.getuid?.() !== 0 && 'needs root',
  orphanTracking: macos && 'macOS has no subreaper to keep hold of orphans',
  program: (name) => !isInstalled(name) && `needs ${name}`,
};
