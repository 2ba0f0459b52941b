// The preset, through the agent's shell.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { createAgentShell } = require('../../tool');
const {
  WITHOUT_NAMESPACES,
  callsAs,
  folderOf,
  needsConfined,
  support,
} = require('../support/confined');
const needs = require('../support/needs');
const { assertResult } = require('../support/results');
const { USERS, currentUser } = require('../support/users');
const { REPOSITORY, assertPrints, registry, setUp } = require('./project');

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

    test('settings show without their credentials, and stay as they are on disk', async (t) => {
      const { HOME, prepare, send } = setUp(t, become(t));
      const files = {
        '.npmrc': ['registry=https://a.test/\n', '//a.test/:_authToken=x\n', ''],
        '.yarnrc.yml': ['npmAuthToken:', ' x', ' ""'],
        '.m2/settings.xml': ['<id>a</id>', '<password>x</password>', '<password></password>'],
        '.gradle/gradle.properties': ['org.gradle.daemon=false\n', 'mavenPassword=x\n', ''],
      };
      prepare('mkdir ~/.m2 ~/.gradle');
      const entries = Object.entries(files);
      for (const [name, [kept, secret]] of entries)
        fs.writeFileSync(`${HOME}/${name}`, kept + secret);
      const compare = ([name, [kept, , left]]) => `printf %s '${kept}${left}' | cmp - ~/${name}`;
      const replies = await send([`${entries.map(compare).join(' && ')} && echo same`]);
      assertPrints(replies[0], 'same');
      assert.match(fs.readFileSync(`${HOME}/.npmrc`, 'utf8'), /_authToken=x/);
    });

    test('public keys can be read, and stores that a variable has moved cannot', async (t) => {
      const { HOME, prepare, send } = setUp(t, become(t));
      const stores = ['one', 'two', 'docker/config.json', '.cache/huggingface/token'];
      prepare(`cd && echo public > .ssh/id_test.pub && mkdir -p docker .cache/huggingface`);
      prepare(`cd && touch ${stores.join(' ')}`);
      const env = { KUBECONFIG: `${HOME}/one:${HOME}/two`, DOCKER_CONFIG: `${HOME}/docker` };
      const [keys, ...closed] = await send(
        ['cat ~/.ssh/*.pub', ...['.ssh/id_test', ...stores].map((store) => `cat ~/${store}`)],
        { env },
      );
      assertPrints(keys, 'public');
      for (const reply of closed)
        assert.match(reply, /^Exit code 1\nBlocked by the sandbox: reading/);
    });

    test("a thread can be named, and the kernel's settings stay closed", async (t) => {
      const { send } = setUp(t, become(t));
      const [reply] = await send([
        'printf named > /proc/$$/task/$$/comm && test ! -w /proc/sys/kernel/core_pattern && test ! -w /proc/sysrq-trigger && cat /proc/$$/comm; true',
      ]);
      assertPrints(reply, 'named');
    });

    test("tools that keep programs get folders of the sandbox's own, which last", async (t) => {
      const { HOME, prepare, send, variables } = setUp(t, become(t));
      prepare('mkdir -p ~/.cache/pre-commit');
      variables.PRE_COMMIT_HOME = `${HOME}/.cache/pre-commit`;
      const each =
        'for it in "$PREK_HOME" "$PRE_COMMIT_HOME" "$UV_TOOL_DIR" "$UV_PYTHON_INSTALL_DIR"';
      await send([`${each}; do mkdir "$it" && printf x > "$it/made"; done`]);
      const [later, users] = await send([
        `${each}; do cat "$it/made"; done`,
        'touch ~/.cache/pre-commit/a',
      ]);
      assertPrints(later, 'xxxx');
      assert.match(users, /^Exit code 1\nBlocked by the sandbox: writing/);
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

test('a working directory that holds the home is told of', {
  skip: needsConfined.writes,
}, async (t) => {
  const cwd = folderOf(t);
  const options = { cwd, env: { HOME: cwd, npm_config_cache: cwd }, confine: 'project' };
  const [{ confinement }] = await callsAs(t, currentUser, [['true', options]]);
  assert.match(confinement.notEnforced.join(), /the working directory holds your home/);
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
    'localhost is private',
    "host's /tmp is hidden",
    'cannot read ".env"',
    'reach "a.test"',
    "hosts need the user's approval",
    '512 MiB of memory',
  ]) {
    assert.ok(tools.shell.description.includes(words), words);
  }
});
