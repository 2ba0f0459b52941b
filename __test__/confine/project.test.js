// The preset, through the agent's shell. Homes and projects are scratch folders, and so lie under /tmp.
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { describe, test } = require('node:test');
const { createAgentShell } = require('../../tool');
const {
  WITHOUT_NAMESPACES,
  callsAs,
  folderOf,
  needsConfined,
  support,
  webServer,
} = require('../support/confined');
const { inHost } = require('../support/host');
const needs = require('../support/needs');
const { assertResult } = require('../support/results');
const { USERS, currentUser } = require('../support/users');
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

const BUILDS = [
  {
    probe: 'cargo --version',
    files: {
      'Cargo.toml': '[package]\nname = "app"\nedition = "2021"\n[workspace]\n',
      'src/main.rs': 'fn main() { println!("built"); }',
    },
    line: 'cargo build --offline --quiet && target/debug/app',
  },
  {
    probe: 'go version',
    files: {
      'go.mod': 'module app\n',
      'main.go': 'package main\nfunc main() { println("built") }\n',
    },
    line: 'go run . && test -n "$(ls ~/.cache/go-build)"',
  },
  {
    probe: 'javac -version',
    files: {
      'Main.java': `class Main { public static void main(String[] a) throws Exception {
        java.io.File.createTempFile("app", null); System.out.println("built"); } }`,
    },
    line: 'javac Main.java && java Main',
  },
];

for (const { name, become, skip } of USERS) {
  describe(`'project' as ${name}`, {
    skip: skip || needsConfined.namespaces || needs.program('git'),
  }, () => {
    test('git commits, in a subfolder and a worktree too, and cannot be given a hook', async (t) => {
      const { cwd, prepare, send } = setUp(t, become(t), { 'main/sub/file': '' });
      prepare(`cd main && ${REPOSITORY} && git worktree add -q ../tree`);
      for (const folder of ['main', 'main/sub', 'tree']) {
        const hook = `${cwd}/main/.git/hooks/pre-commit`;
        const commit =
          'echo $$ > new && git add . && git commit -qm work && git log -1 --format=%s';
        const replies = await send([commit, `echo x > ${hook}`], { cwd: path.join(cwd, folder) });
        assertPrints(replies[0], 'work');
        assert.ok(
          replies[1].startsWith(`Exit code 1\nBlocked by the sandbox: writing "${hook}".\n`),
          replies[1],
        );
        assert.equal(fs.existsSync(hook), false);
      }
    });

    test('a forged .git file opens no other repository', async (t) => {
      const { cwd, prepare, send } = setUp(t, become(t), { 'main/file': '', 'forged/file': '' });
      prepare(
        `cd main && ${REPOSITORY} && git worktree add -q ../tree && cp ../tree/.git ../forged`,
      );
      const [reply] = await send(['touch ../main/.git/new'], { cwd: path.join(cwd, 'forged') });
      assert.match(reply, /^Exit code 1\nBlocked/);
    });

    test('a key, the home and an unlisted host are closed, and the reply says so', async (t) => {
      const { HOME, has, send } = setUp(t, become(t));
      if (!has('curl --version')) return;
      const replies = await send([
        'cat ~/.ssh/id_test',
        'echo x >> ~/.gitconfig',
        'curl -qsS https://a.test',
        'true',
      ]);
      assert.deepEqual(
        replies.map((reply) => reply.split('\n')[1]),
        [
          `Blocked by the sandbox: reading "${HOME}/.ssh/id_test".`,
          `Blocked by the sandbox: writing "${HOME}/.gitconfig".`,
          'Blocked by the sandbox: connecting to "a.test" on port 443.',
          '[no output]',
        ],
      );
    });

    test('.npmrc is closed only if it holds a token', async (t) => {
      const { prepare, send } = setUp(t, become(t));
      prepare('echo fund=false > ~/.npmrc');
      assertPrints((await send(['cat ~/.npmrc']))[0], 'fund=false');
      prepare('echo //a.test/:_authToken=x >> ~/.npmrc');
      assert.match(
        (await send(['cat ~/.npmrc']))[0],
        /^Exit code 1\nBlocked by the sandbox: reading/,
      );
    });

    for (const [probe, install] of [
      [
        'npm --version',
        (url) =>
          `npm install tiny --silent --no-audit --no-update-notifier --registry ${url} && node -r tiny -e 0 && test -d ~/.npm/_cacache`,
      ],
      [
        'python3 -m pip --version',
        (url) =>
          `python3 -m pip install -q --retries 0 --disable-pip-version-check --target lib -i ${url}/simple tiny 2>log && python3 lib/tiny.py`,
      ],
    ]) {
      test(`${probe.replace(' --version', '')} installs from a listed registry, and from no other`, {
        skip: needs.program('python3'),
      }, async (t) => {
        const { has, send } = setUp(t, become(t), { 'package.json': '{}' });
        if (!has(probe)) return;
        const { address } = await registry(t);
        const confine = { preset: 'project', network: { allow: [address] } };
        const [refused, installed] = await send(
          [install('https://registry.test'), install(`http://${address}`)],
          { confine },
        );
        assert.match(
          refused,
          /^Exit code 1\nBlocked by the sandbox: connecting to "registry.test" on port 443/,
        );
        assertPrints(installed, 'installed');
      });
    }

    for (const { probe, files, line } of BUILDS) {
      test(`${probe.split(' ')[0]} builds`, async (t) => {
        const { has, lendRust, send } = setUp(t, become(t), files);
        if (probe.startsWith('cargo')) lendRust();
        if (has(probe)) assertPrints((await send([line]))[0], 'built');
      });
    }

    test('the next call reaches a server and stops it', async (t) => {
      const { send } = setUp(t, become(t), {
        'server.js': `require('http').createServer((_, response) => response.end(String(process.pid)))
          .listen(3000, '127.0.0.1', () => console.log('ready'));`,
      });
      const get = `node -e "fetch('http://127.0.0.1:3000').then((reply) => reply.text()).then(console.log)"`;
      const [started, stopped] = await send([
        { command: 'node server.js', background: true, until: 'ready' },
        `pid=$(${get}) && kill $pid && while kill -0 $pid 2>/dev/null; do sleep 0.02; done; sleep 0.2`,
      ]);
      assert.match(started, /^Running as job 1/);
      assert.match(stopped, /^Exit code 0\nJob 1 ended/);
    });

    test('/tmp is its own and can be its directory, and a full log can be read', async (t) => {
      const user = become(t);
      const [{ send }, foreign] = [setUp(t, user), folderOf(t, user)];
      const own = `${foreign}-own`;
      const replies = await send([
        `test ! -e ${foreign} && mkdir ${own} && cd ${own} && seq 100000`,
        'pwd && tail -qn 1 /tmp/aioson-logs-*/* && ! rm /tmp/aioson-logs-*/* 2>/dev/null',
      ]);
      assert.match(replies[0], /Grep the full log: \/tmp\/aioson-logs-/);
      assertPrints(replies[1], `${own}\n100000`);
      assert.equal(fs.existsSync(own), false);
    });

    test("removing its /tmp leaves the host's folders that showed in it", async (t) => {
      const { HOME, cwd, send } = setUp(t, become(t), { file: '' });
      const [reply] = await send(['touch /tmp/file && printf "$TMPDIR"']);
      const scratch = reply.split('\n').at(-1);
      assertPrints(reply, scratch);
      const left = [`${cwd}/file`, `${HOME}/.npm`, scratch, `${scratch}.tmp`].map(fs.existsSync);
      assert.deepEqual(left, [true, true, false, false]);
    });

    test("a single call has a /tmp too, and a version manager's shims change only for it", async (t) => {
      const user = become(t);
      const [HOME, cwd] = [folderOf(t, user, { 'shims/old': 'kept' }), folderOf(t, user)];
      const line = `touch ${cwd}-own && cd ~/shims && cat old && rm old && touch new && ls && ! touch ~/new`;
      const options = {
        cwd,
        env: { HOME, PATH: `${HOME}/shims:/usr/bin:/bin` },
        confine: 'project',
      };
      const [result] = await callsAs(t, user, [[line, options]]);
      assertResult(result, { ok: true, stdout: 'keptnew\n' });
      assert.deepEqual(result.confinement.notEnforced, support.notEnforced);
      assert.deepEqual(
        [fs.readdirSync(`${HOME}/shims`), fs.existsSync(`${cwd}-own`)],
        [['old'], false],
      );
    });
  });
}

const skip = needsConfined.refusal || needs.program('git');
test("with namespaces refused, 'project' enforces what it can and lists the rest", {
  skip,
}, async (t) => {
  const { HOME, cwd, prepare } = setUp(t, currentUser);
  prepare(REPOSITORY);
  const line = 'git commit -q --allow-empty -m work && touch ~/.npm/file && ! cat ~/.ssh/id_test';
  // Under `npm test`, this variable would name the real home's cache.
  const env = { HOME, npm_config_cache: `${HOME}/.npm` };
  const call = [line, { cwd, env, confine: 'project' }];
  const [result] = await callsAs(t, currentUser, [call], WITHOUT_NAMESPACES);
  assertResult(result, { ok: true, denials: [{ kind: 'read', path: `${HOME}/.ssh/id_test` }] });
  const subjects = result.confinement.notEnforced.map((gap) => gap.split(':')[0]);
  for (const subject of ['loopback', '/tmp', `denyWrite ${cwd}/.git/hooks`]) {
    assert.ok(subjects.includes(subject), subject);
  }
  assert.equal(result.confinement.network, 'none');
});

test('the description tells the model what is open, closed and limited', (t) => {
  const { tools, close } = createAgentShell({
    cwd: folderOf(t),
    env: { HOME: folderOf(t) },
    confine: {
      preset: 'project',
      allowWrite: ['.'],
      denyRead: ['.env'],
      network: { allow: ['a.test'], ask() {} },
    },
    limits: { memory: 2 ** 29 },
  });
  t.after(close);
  for (const words of [
    'package caches',
    'hooks are read-only',
    'cannot read ".env"',
    'reach "a.test"',
    "hosts need the user's approval",
    '512 MiB of memory',
  ]) {
    assert.ok(tools.shell.description.includes(words), words);
  }
});
