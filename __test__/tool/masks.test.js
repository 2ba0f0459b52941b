// A model uses secrets that it has seen only as masks.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { describe, test } = require('node:test');
const { quote } = require('../support/commands');
const needs = require('../support/needs');
const { keyRows, privateKey, TOKEN, TOKEN_BODY } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { PATIENCE } = require('../support/wait');
const { jobIn, newShell, newTool } = require('./support');

const MASK = /\[REDACTED:[a-z2-7]{6}\]/;
const PASSWORD = ['k7Qm2', '$x&V!b', '9Rt'].join('');
const SECRETS = [PASSWORD, TOKEN_BODY, ...keyRows(3).split('\n')];
const NODE = quote(process.execPath);

function assertHidden(text) {
  for (const secret of SECRETS) assert.ok(!text.includes(secret), text);
  return text;
}

const outputOf = (reply) => reply.split(/^\[(?:output|stdout)\]\n/m)[1] ?? assert.fail(reply);
const maskIn = (reply) => MASK.exec(outputOf(reply))?.[0] ?? assert.fail(reply);

const TOOLS = {
  createAgentShell: (t, options) => newShell(t, options).tools.shell,
  createShellTool: newTool,
};

for (const [name, create] of Object.entries(TOOLS)) {
  const start = (t, options) => {
    const tool = create(t, options);
    return async (command) => assertHidden(await tool.execute({ command }));
  };

  describe(`through ${name}, a model`, { skip: needs.posixShell }, () => {
    test('logs in to a server and calls it with the token', async (t) => {
      const server = http.createServer(({ url, headers }, response) => {
        if (url === '/login') response.end(JSON.stringify({ access_token: TOKEN_BODY }));
        else response.end(headers.authorization === `Bearer ${TOKEN_BODY}` ? 'welcome' : 'denied');
      });
      t.after(() => server.close());
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const cwd = scratch(t);
      fs.writeFileSync(
        path.join(cwd, 'get.js'),
        `const [path, authorization = ''] = process.argv.slice(2);
        fetch('http://127.0.0.1:${server.address().port}' + path, { headers: { authorization } })
          .then((response) => response.text()).then(console.log);`,
      );

      const run = start(t, { cwd });
      const token = maskIn(await run(`${NODE} get.js /login`));
      assert.match(await run(`${NODE} get.js /me "Bearer ${token}"`), /^welcome$/m);
    });

    test('changes the port of a file that holds secrets, and writes it back whole', async (t) => {
      const cwd = scratch(t);
      const file = path.join(cwd, 'config.yml');
      const yaml = [
        'port: 8080',
        `database: postgres://app:${PASSWORD}@db:5432/shop`,
        `token: ${TOKEN}`,
        'greeting: "it\'s $HOME, `id` and a \\\\"',
        'key: |',
        privateKey(3).replace(/^/gm, '  '),
        'debug: false\n',
      ].join('\n');
      fs.writeFileSync(file, yaml);

      const run = start(t, { cwd });
      const shown = outputOf(await run('cat config.yml')).trimEnd();
      const written = await run(`cat > config.yml <<'EOF'\n${shown.replace('8080', '9090')}\nEOF`);
      assert.match(written, /^Exit code 0/);
      assert.equal(fs.readFileSync(file, 'utf8'), yaml.replace('8080', '9090'));
    });

    for (const [kind, text] of Object.entries({
      'CRLF line ends': `[a]\r\nport=80\r\npassword=${PASSWORD}\r\n`,
      'a secret that is a JSON number': '{\n  "secret": 48291734,\n  "port": 80\n}\n',
    })) {
      test(`writes back a file with ${kind}, to the byte`, async (t) => {
        const cwd = scratch(t);
        fs.writeFileSync(path.join(cwd, 'in'), text);
        const run = start(t, { cwd });
        const reply = await run('cat in');
        assert.match(outputOf(reply), MASK);
        assert.equal(reply.includes('Lines end in CRLF.'), text.includes('\r'));
        await run(`cat >out <<'EOF'\n${outputOf(reply)}\nEOF`);
        assert.equal(fs.readFileSync(path.join(cwd, 'out'), 'utf8'), text);
      });
    }

    test("is not told of the CRLF of HTTP's headers", async (t) => {
      const cwd = scratch(t);
      const headers = `HTTP/1.1 200 OK\r\nSet-Cookie: sid=${TOKEN_BODY}\r\n\r\n`;
      fs.writeFileSync(path.join(cwd, 'in'), headers);
      assert.doesNotMatch(await start(t, { cwd })('cat in'), /CRLF/);
    });

    test('is refused a misplaced or unknown mask every time, and a bare one once', async (t) => {
      const cwd = scratch(t);
      const run = start(t, { cwd, env: { DB_PASSWORD: PASSWORD } });
      const mask = maskIn(await run('echo "$DB_PASSWORD"'));
      for (const _ of ['first', 'again']) {
        const advice = await run(`touch ran; echo postgres://app:${mask}@db`);
        assert.ok(advice.includes(`X=${mask}; psql "postgres://app:$X@db"`), advice);
        const unknown = await run('touch ran; echo [REDACTED:aaaaaa]');
        assert.ok(unknown.includes("'[REDACTED'':aaaaaa]'"), unknown);
      }
      assert.match(await run('touch ran; echo [REDACTED]'), /nothing ran/);
      assert.deepEqual(fs.readdirSync(cwd), []);
      assert.match(await run('touch ran; echo [REDACTED]'), /^Exit code 0/);

      await run("echo '[REDACTED'':aaaaaa]' >a; cat >>a <<E\n[REDACTED$():aaaaaa]\nE");
      assert.equal(fs.readFileSync(path.join(cwd, 'a'), 'utf8'), '[REDACTED:aaaaaa]\n'.repeat(2));
    });
  });
}

describe('in the agent shell', { skip: needs.linux }, () => {
  async function start(t, options) {
    const cwd = scratch(t);
    fs.writeFileSync(path.join(cwd, '.env'), `DB_PASSWORD='${PASSWORD}'\n`);
    const shell = newShell(t, { cwd, ...options });
    const mask = maskIn(await shell.run('cat .env'));
    return { ...shell, cwd, mask };
  }

  test("a masked password is typed at a program's question, and not at a shell's prompt", async (t) => {
    const { run, job, cwd, mask } = await start(t);
    const id = jobIn(await run('sh', { tty: true, wait: PATIENCE }));
    const type = async (input) => assertHidden(await job(id, { input, wait: PATIENCE }));
    assert.match(await type(`${mask}\n`), /would be read as code/);
    assert.match(await type('printf "Password: "; head -n 1 >typed\n'), /Password: $/);
    await type(`${mask}\n`);
    assert.equal(fs.readFileSync(path.join(cwd, 'typed'), 'utf8'), `${PASSWORD}\n`);
  });

  test('approve, onResult and the list of jobs get the mask', async (t) => {
    const heard = [];
    const listen = (event) => heard.push(JSON.stringify(event)) > 0;
    const options = { policy: { shell_whitelist: ['cat *'] }, approve: listen, onResult: listen };
    const { run, job, close, mask } = await start(t, options);
    const command = `sh -c 'echo ready; sleep 60; :' sh --password=${mask}`;
    await run(command, { until: 'ready' });
    assert.ok(assertHidden(await job(null)).includes(mask));
    await close();
    const [, approval, result] = heard.map((text) => JSON.parse(assertHidden(text)));
    assert.deepEqual([approval.command, result.command], [command, command]);
    assert.ok(approval.reason.includes(mask), approval.reason);
  });
});
