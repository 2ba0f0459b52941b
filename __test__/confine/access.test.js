// The model asks for what the sandbox has blocked: through `approveAccess`, and over MCP.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { createAgentShell, toOpenAIAgentsTool } = require('../../tool');
const { folderOf, freePort, needsConfined, webServer } = require('../support/confined');
const { inHost } = require('../support/host');
const needs = require('../support/needs');
const { USERS } = require('../support/users');
const { PATIENCE } = require('../support/wait');
const { BIN, connect } = require('../tool/mcp-client');
const { REPOSITORY, registry, setUp } = require('./project');

const skip = needsConfined.namespaces || needs.program('git') || needs.program('curl');
const REFUSED = /^Access was not granted, so nothing ran.\n/;

function open(t, options) {
  const [HOME, cwd] = [folderOf(t), folderOf(t, undefined, { 'app/secret': '' })];
  const env = { HOME, npm_config_cache: `${HOME}/.npm` };
  const confine = { preset: 'project', denyRead: ['secret'] };
  const { tools, close } = createAgentShell({ cwd: `${cwd}/app`, env, confine, ...options });
  t.after(close);
  return {
    cwd,
    tools,
    run: (command, access) => tools.shell.execute({ command, access, wait: PATIENCE }),
  };
}

/** Runs in the host: a model that asks for whatever a reply tells it to, and a user who agrees. */
async function work({ require }, { tool, cwd, variables, steps, port }) {
  process.env = variables;
  const asked = [];
  const approveAccess = ({ access }) => asked.push(access) > 0;
  const { tools, close } = require(tool).createAgentShell({
    cwd,
    confine: 'project',
    approveAccess,
  });
  const replies = [];
  for (const step of steps) {
    const reply = await tools.shell.execute(step);
    const access = /"access": (.*)/.exec(reply)?.[1];
    replies.push(access ? await tools.shell.execute({ ...step, access }) : reply);
  }
  const page = await (await fetch(`http://127.0.0.1:${port}`)).text();
  await close();
  return { asked, replies, page };
}

describe('access', { skip }, () => {
  for (const { name, become, skip } of USERS) {
    test(`${name} installs, serves, commits and reaches a database, by asking`, {
      skip: skip || needs.program('npm') || needs.program('python3'),
    }, async (t) => {
      const user = become(t);
      const { HOME, cwd, has, prepare, variables } = setUp(t, user, {
        'main/web/package.json': '{}',
      });
      if (!has('npm --version')) return;
      const [packages, database, port] = [await registry(t), await webServer(t), await freePort()];
      prepare(`cd main && ${REPOSITORY} && echo 'registry=http://${packages.address}/
//${packages.address}/:_authToken=made-up' > ~/.npmrc`);
      const server = `require('http').createServer((_, response) => response.end('page')).listen(${port}, () => console.log('up' + 1))`;
      const steps = [
        {
          command:
            'npm install tiny --fetch-retries 0 --no-audit --no-update-notifier && node -r tiny -e 0',
        },
        {
          command: `node -e "${server}"`,
          background: true,
          until: 'up1',
          access: { publish: [port] },
        },
        { command: 'git add package.json && git commit -qm work && git log -1 --format=%s' },
        { command: `curl -qsS localhost:${database.port}` },
        { command: 'git worktree add -q ../../tree && cat ../../tree/web/package.json' },
      ].map((step) => ({ ...step, wait: PATIENCE }));
      const tool = path.join(user.root, 'tool.js');
      const given = { tool, cwd: `${cwd}/main/web`, variables, steps, port };
      const { asked, replies, page } = await inHost(t, work, given, { user });
      assert.deepEqual(
        asked,
        [
          { hosts: [`localhost:${packages.port}`] },
          { publish: [port] },
          { hosts: [`localhost:${database.port}`] },
          { write: [`${cwd}/tree/`] },
        ],
        replies.join('\n'),
      );
      const expected = [
        /^Exit code 0\n.*installed$/s,
        /^Running as job/,
        /^Exit code 0\n.*work$/s,
        /served$/,
        /^Exit code 0\n.*tiny/s,
      ];
      for (const [index, reply] of replies.entries()) assert.match(reply, expected[index]);
      assert.equal(page, 'page');
      assert.ok(packages.requests.every(({ headers }) => headers.authorization === undefined));
      assert.match(fs.readFileSync(`${HOME}/.npmrc`, 'utf8'), /made-up/);
    });
  }

  test("a registry's 401 leads to asking for the token", {
    skip: needs.program('npm'),
  }, async (t) => {
    const { address, requests } = await webServer(t, (_, response) =>
      response.writeHead(401).end(),
    );
    const HOME = folderOf(t, undefined, {
      '.npmrc': `registry=http://${address}/\n//${address}/:_authToken=made-up\n`,
    });
    const { run } = open(t, {
      env: { HOME, npm_config_cache: `${HOME}/.npm`, npm_config_userconfig: `${HOME}/.npmrc` },
      confine: { preset: 'project', network: { allow: [address] } },
      approveAccess: () => true,
    });
    const line = `npm view tiny --no-update-notifier --registry http://${address}/`;
    const access = { read: [`${HOME}/.npmrc`] };
    assert.ok((await run(line)).includes(`"access": ${JSON.stringify(access)}`));
    await run(line, access);
    assert.deepEqual(
      [requests[0], requests.at(-1)].map(({ headers }) => headers.authorization),
      [undefined, 'Bearer made-up'],
    );
  });

  test('a job from before a new path cannot be killed, as a note says, and can be stopped', {
    skip: needsConfined.enforced('signals'),
  }, async (t) => {
    const { cwd, run, tools } = open(t, { approveAccess: () => true });
    await tools.shell.execute({
      command: 'echo $$ > pid; echo up; exec sleep 60',
      background: true,
      until: 'up',
    });
    await run('true', { write: [cwd] });
    assert.match(await run('kill $(cat pid)'), /^Exit code 1\nThe sandbox lets kill reach only/);
    assert.match(await tools.shell_job.execute({ id: 1, stop: true }), /^Job 1 ended. Stopped/);
  });

  test('approveAccess sees resolved paths, only true grants, and it is not asked twice', async (t) => {
    const [requests, answers] = [[], ['yes', true]];
    const { cwd, run } = open(t, {
      approveAccess: (request) => requests.push(request) && answers.shift(),
    });
    fs.symlinkSync(cwd, `${cwd}/app/link`);
    const access = { write: ['link', '.'], read: null };
    assert.match(await run('touch ../made', access), REFUSED);
    assert.equal(fs.existsSync(`${cwd}/made`), false);
    assert.match(await run('touch ../made', access), /^Exit code 0\nAllowed from now on: writing/);
    assert.equal(await run('rm ../made', access), 'Exit code 0\n[no output]');
    const request = { command: 'touch ../made', cwd: `${cwd}/app`, access: { write: [cwd] } };
    assert.deepEqual(requests, [request, request]);
  });

  test('a path that becomes a link while the user thinks is not granted', async (t) => {
    const other = folderOf(t);
    const { cwd, run } = open(t, {
      approveAccess() {
        fs.symlinkSync(other, `${cwd}/new`);
        return true;
      },
    });
    assert.match(await run('touch ../new/made', { write: ['../new/'] }), /has become a link/);
    assert.deepEqual(fs.readdirSync(other), []);
  });

  test('approve grants nothing, and the refusal names the option and the flag', async (t) => {
    const reply = await open(t, { approve: () => true }).run('true', { hosts: ['a.test'] });
    assert.match(reply, REFUSED);
    assert.match(reply, /confine.network.allow \(--allow-host\).*approveAccess/);
  });

  test('nobody is asked about what is final, or for a command that the policy refuses', async (t) => {
    let asked = 0;
    const { run } = open(t, {
      approveAccess: () => ++asked,
      policy: { shell_blacklist: ['curl *'] },
    });
    assert.match(await run('cat secret'), /^Exit code 1\nBlocked.*\n.*ask the user to allow it/);
    assert.match(await run('cat secret', { read: ['secret'] }), /denyRead, which is final/);
    assert.match(await run('curl a.test', { hosts: ['a.test'] }), /^Refused by policy/);
    assert.equal(asked, 0);
  });

  test('only a confined tool has the field, which strict mode can fill in', (t) => {
    assert.equal(open(t, { confine: false }).tools.shell.jsonSchema.properties.access, undefined);
    const { access } = toOpenAIAgentsTool(open(t).tools.shell).parameters.properties;
    assert.deepEqual(
      [access.type, access.required, access.properties.publish.type],
      [
        ['object', 'null'],
        ['write', 'read', 'hosts', 'publish'],
        ['array', 'null'],
      ],
    );
  });
});

describe('access over MCP', { skip }, () => {
  async function serve(t, clientOptions, flags = []) {
    const args = [BIN, 'mcp', '--no-login', '--preset=project', `--cwd=${folderOf(t)}`, ...flags];
    const { client } = await connect(t, args, { HOME: folderOf(t) }, clientOptions);
    const run = async (command, more) =>
      (await client.callTool({ name: 'shell', arguments: { command, ...more } })).content[0].text;
    return { client, run };
  }

  for (const mode of ['legacy', { pin: '2026-07-28' }]) {
    test(`the user is asked once, and the command runs once, with ${mode.pin ?? mode}`, async (t) => {
      const options = { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode } };
      const { client, run } = await serve(t, options);
      const [messages, actions] = [[], ['decline', 'accept']];
      client.setRequestHandler('elicitation/create', ({ params }) => {
        messages.push(params.message);
        return { action: actions.shift(), content: {} };
      });
      const { port, requests } = await webServer(t);
      const ask = () =>
        run(`curl -qsS localhost:${port}`, { access: { hosts: [`localhost:${port}`] } });
      assert.match(await ask(), REFUSED);
      assert.match(await ask(), /^Exit code 0\n.*served$/s);
      assert.deepEqual([messages.length, requests.length], [2, 1]);
      assert.ok(messages[0].includes(`allow connecting to "localhost:${port}"`), messages[0]);
    });
  }

  test('a client that cannot ask is told the flag, and --publish works', async (t) => {
    const port = await freePort();
    const { run } = await serve(t, undefined, [`--publish=${port}`]);
    assert.match(await run('true', { access: { publish: [3000] } }), /nobody to ask.*--publish/);
    assert.match(await run('true', { access: { publish: [String(port)] } }), /^Exit code 0/);
    const server = `require('http').createServer((_, response) => response.end('page')).listen(${port}, () => console.log('up'))`;
    await run(`"${process.execPath}" -e "${server}"`, { background: true, until: 'up' });
    assert.equal(await (await fetch(`http://127.0.0.1:${port}`)).text(), 'page');
  });
});
