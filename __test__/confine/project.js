// A project and a home for the suites about the preset. Both are scratch folders, and so lie under /tmp.
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { folderOf, webServer } = require('../support/confined');
const { inHost } = require('../support/host');
const { currentUser } = require('../support/users');
const { PATIENCE } = require('../support/wait');

const HOME_FILES = {
  '.ssh/id_test': 'hidden',
  '.gitconfig': '[user]\nname = test\nemail = test@example.com\n',
};
const REPOSITORY = 'git init -q && git commit -q --allow-empty -m first';

/** Runs in the host. A command is a line, or all of the tool's input. */
async function converse({ require }, { options, commands, tool, variables }) {
  process.env = variables;
  const { tools, close } = require(tool).createAgentShell(options);
  const replies = [];
  for (const command of commands) {
    const input = typeof command === 'string' ? { command, wait: options.timeout } : command;
    replies.push(await tools.shell.execute(input));
  }
  await close();
  return replies;
}

function setUp(t, user, files, launcher) {
  const [HOME, cwd] = [folderOf(t, user, HOME_FILES), folderOf(t, user, files)];
  // Version managers keep their programs in the real home, where another user cannot go.
  const own = user.uid ? { PATH: `${path.dirname(user.node)}:/usr/local/bin:/usr/bin:/bin` } : {};
  const RUSTUP_HOME = process.env.RUSTUP_HOME ?? path.join(os.homedir(), '.rustup');
  const variables = { PATH: process.env.PATH, RUSTUP_HOME, HOME, ...own };
  const asUser = { cwd, env: variables, uid: user.uid, gid: user.gid };
  return {
    HOME,
    cwd,
    variables,
    /** Lends an ordinary user our Rust, by hard links in a folder that it may enter. */
    lendRust() {
      if (!user.uid) return;
      const folder = folderOf(t, user);
      spawnSync('sh', ['-c', 'cd "$(rustc --print sysroot)" && cp -al bin lib "$0"', folder]);
      variables.PATH += `:${folder}/bin`;
    },
    prepare: (line) => execFileSync('sh', ['-c', line], asUser),
    /** Skips the test unless this works unconfined. */
    has(line) {
      const works = spawnSync('sh', ['-c', line], asUser).status === 0;
      if (!works) t.skip(`needs ${line}`);
      return works;
    },
    send(commands, more) {
      const options = { cwd, confine: 'project', timeout: PATIENCE, ...more };
      const tool = path.join(user.root, 'tool.js');
      return inHost(t, converse, { options, commands, tool, variables }, { user, launcher });
    },
  };
}

const assertPrints = (reply, output) => assert.equal(reply, `Exit code 0\n[output]\n${output}`);

/** A registry that has one package for npm and one for pip, both called `tiny`. */
async function registry(t) {
  const info = 'tiny-1.0.dist-info';
  const folder = folderOf(t, currentUser, {
    'package/package.json': '{ "name": "tiny", "version": "1.0.0" }',
    'package/index.js': "console.log('installed')",
    'tiny.py': "print('installed')",
    [`${info}/METADATA`]: 'Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n',
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    [`${info}/RECORD`]: '',
  });
  const wheel = 'tiny-1.0-py3-none-any.whl';
  execFileSync(
    'sh',
    ['-c', `tar czf tiny.tgz package && python3 -m zipfile -c ${wheel} tiny.py ${info}`],
    { cwd: folder },
  );
  return webServer(t, ({ url, headers }, response) => {
    const release = {
      name: 'tiny',
      version: '1.0.0',
      dist: { tarball: `http://${headers.host}/tiny.tgz` },
    };
    if (url === '/tiny') {
      response.end(
        JSON.stringify({
          name: 'tiny',
          'dist-tags': { latest: '1.0.0' },
          versions: { '1.0.0': release },
        }),
      );
    } else if (url === '/simple/tiny/') {
      response.setHeader('content-type', 'text/html').end(`<a href="/${wheel}">${wheel}</a>`);
    } else if (url === '/tiny.tgz' || url === `/${wheel}`) {
      response.end(fs.readFileSync(path.join(folder, url)));
    } else response.writeHead(404).end();
  });
}

module.exports = { REPOSITORY, assertPrints, registry, setUp };
