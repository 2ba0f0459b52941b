// A made-up user: a scratch home, an empty environment, and a PATH with no real client on it.
const { spawn, spawnSync } = require('node:child_process');
const { generateKeyPairSync } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { locateBinaries } = require('../../js/core/platform');
const { ROOT } = require('../support/commands');
const { scratch } = require('../support/scratch');
const { PATIENCE } = require('../support/wait');

const CLI = path.join(ROOT, 'js', 'cli', 'bin.js');
const STAND_IN = locateBinaries().standIn;
const CLIENTS = ['claude', 'codex', 'gemini', 'opencode'];
const PROGRAMS = ['bash', 'zsh', 'sh', 'cat', 'git', 'seq', 'sleep', 'cut', 'rm'];

const TOKEN = `ghp${'_'}${'Zk3Qw9Lm2Xv7'}${'Rt5NbY4hPd8s'}${'Jc6Wf1Ga0Ue3'}`;
const PASSWORD = ['v8Kq2', 'mZx7R', 'p4Tn9', 'Ldw3'].join('');
const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const KEY = privateKey.export({ type: 'pkcs8', format: 'pem' });
const YAML = `port: 1\nurl: postgres://app:${PASSWORD}@db/app\ntoken: ${TOKEN}\nkey: |\n${KEY.replace(/^(?=.)/gm, '  ')}last: 1\n`;
const MASK = /\[REDACTED:[a-z2-7]{6}\]/;

/** A line that prints 18,000 passing tests, with one failure in their middle. */
const longRun = (between = ':') =>
  `seq -f 'ok %g - adds a row' 9000; echo 'not ok 9001 - totals the invoice'; echo 'AssertionError: expected 42 to equal 41'; ${between}; seq -f 'ok %g - adds a row' 9002 18001; exit 3`;

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

/** Each file's text, each link's target, and each folder. */
function contentsOf(folder) {
  const describe = (file) => {
    const stats = fs.lstatSync(file);
    if (stats.isSymbolicLink()) return fs.readlinkSync(file);
    return stats.isFile() ? fs.readFileSync(file, 'latin1') : null;
  };
  const names = fs.readdirSync(folder, { recursive: true }).sort();
  return Object.fromEntries(names.map((name) => [name, describe(path.join(folder, name))]));
}

function newUser(t) {
  const root = scratch(t);
  // The space and the quote must survive every setting that names the home.
  const [home, project, tmp, bin] = ["Ann O'Neil", 'project', 'tmp', 'bin'].map((name) => {
    fs.mkdirSync(path.join(root, name));
    return path.join(root, name);
  });
  for (const name of PROGRAMS) {
    const found = process.env.PATH.split(':').map((folder) => path.join(folder, name));
    if (found.some(fs.existsSync)) fs.symlinkSync(found.find(fs.existsSync), path.join(bin, name));
  }
  const env = { HOME: home, TMPDIR: tmp, PATH: bin, SHELL: path.join(bin, 'bash') };
  const optionsWith = (more) => ({ cwd: project, ...more, env: { ...env, ...more?.env } });
  const run = (program, args, more) =>
    spawnSync(program, args, { encoding: 'utf8', timeout: PATIENCE, ...optionsWith(more) });

  /** What it has written so far is in `output`. It is killed when the test ends. */
  function start(program, args, more) {
    const child = spawn(program, args, optionsWith(more));
    t.after(() => child.kill('SIGKILL'));
    child.output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text) => {
        child.output += text;
      });
    }
    return child;
  }

  return {
    root,
    home,
    project,
    tmp,
    bin,
    run,
    start,
    options: path.join(home, '.config/aioson-sandbox/options.json'),
    installed: (name) => path.join(home, '.local/share/aioson-sandbox', name),
    cli: (args, more) => run(process.execPath, [CLI, ...args.split(' ')], more),
    shell: (line, more) => run(STAND_IN, ['-c', line], more),
    write: (name, text) => write(path.resolve(project, name), text),
    read: (name) => fs.readFileSync(path.resolve(project, name), 'utf8'),
  };
}

module.exports = {
  CLI,
  CLIENTS,
  contentsOf,
  KEY,
  longRun,
  MASK,
  newUser,
  PASSWORD,
  STAND_IN,
  TOKEN,
  write,
  YAML,
};
