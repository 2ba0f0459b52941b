// Every server is the test's own, on loopback. Other names are reserved ones, and are never looked up.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { describe, test } = require('node:test');
const { createSession, sandboxExec, sandboxSpawn } = require('../..');
const { fixture } = require('../support/commands');
const { folderOf, greeter, needsConfined, webServer } = require('../support/confined');
const { inHost } = require('../support/host');
const needs = require('../support/needs');
const { assertResult } = require('../support/results');
const { MASKED_TOKEN, TOKEN } = require('../support/samples');
const { PATIENCE } = require('../support/wait');

/** Through the proxy, even to loopback. */
const CURL = "curl -qsS --noproxy ''";
const TUNNEL = `${CURL} --proxytunnel`;

const run = (t, line, network, options) =>
  sandboxExec(line, { cwd: folderOf(t), confine: { network }, timeout: PATIENCE, ...options });

const denied = (host, port) => ({ kind: 'network', host, port });

describe('allowed hosts', { skip: needsConfined.loopback || needs.program('curl') }, () => {
  test('a listed one is reached plainly and through a tunnel', async (t) => {
    const { address } = await webServer(t);
    const allow = ['127.0.0.1'];
    const result = await run(t, `${CURL} ${address} && ${TUNNEL} ${address}`, { allow });
    assertResult(result, { ok: true, stdout: 'servedserved', denials: undefined });
    const { network, allowedHosts } = result.confinement;
    assert.deepEqual({ network, allowedHosts }, { network: 'loopback', allowedHosts: allow });
  });

  test('large bodies pass both ways unchanged', async (t) => {
    const { address } = await webServer(t, (request, response) => request.pipe(response));
    const echo = (curl) =>
      `${curl} -H 'Transfer-Encoding: chunked' --data-binary @sent ${address} | cmp - sent`;
    const line = `head -c 5000000 /dev/urandom > sent && ${echo(CURL)} && ${echo(TUNNEL)} && ${echo('curl -qsS')}`;
    assertResult(await run(t, line, { allow: [address] }), { ok: true });
  });

  test('another host or port is refused in words, and listed once', async (t) => {
    const [listed, other] = [await webServer(t), await webServer(t)];
    const line = `curl -qsS https://a.test https://a.test; ${CURL} ${listed.address} ${other.address} http://b.invalid`;
    const { stdout, denials } = await run(t, line, { allow: [listed.address, '*.a.test'] });
    assert.match(stdout, /^servedBlocked by the sandbox: 127.0.0.1:\d+ is not an allowed host\n/);
    assert.deepEqual(denials, [
      denied('a.test', 443),
      denied('127.0.0.1', other.port),
      denied('b.invalid', 80),
    ]);
    assert.deepEqual(other.requests, []);
  });

  test('a name may lead to loopback only if that address is listed too', async (t) => {
    const { address, port, requests } = await webServer(t);
    const line = `${CURL} localhost:${port}`;
    const refused = await run(t, line, { allow: ['localhost'] });
    assert.match(refused.stdout, /has a private address/);
    assert.deepEqual([refused.denials, requests], [[denied('localhost', port)], []]);
    assertResult(await run(t, line, { allow: ['localhost', address] }), { stdout: 'served' });
  });

  test('the server is told the host that was checked, and nothing of the proxy', async (t) => {
    const { address, requests } = await webServer(t);
    await run(t, `${CURL} -U me:word -H 'Host: other.test' '${address}/a?b'`, { allow: [address] });
    const [{ url, headers }] = requests;
    assert.deepEqual(
      [url, Object.keys(headers).sort(), headers.host],
      ['/a?b', ['accept', 'host', 'user-agent'], address],
    );
  });

  test('a listed loopback port is plain TCP, and there is no other way out', async (t) => {
    const [listed, other] = await Promise.all(
      [0, 0].map((port) => greeter(t, { host: '127.0.0.1', port })),
    );
    const network = { allow: [`127.0.0.1:${listed.port}`] };
    const answers = [];
    for (const attempt of [['tcp', listed.port], ['tcp', other.port], ['own']]) {
      answers.push((await run(t, fixture('reach', ...attempt), network)).stdout);
    }
    assert.deepEqual(answers, ['hello', 'ECONNREFUSED', 'hello']);
  });

  test('`localhost` with a port is that port of loopback', async (t) => {
    const { port } = await webServer(t);
    const line = `curl -qsS localhost:${port} 127.0.0.1:${port} && ${CURL} localhost:${port}`;
    assertResult(await run(t, line, { allow: [`localhost:${port}`] }), {
      stdout: 'servedservedserved',
    });
  });

  test('a header that Connection names is not passed on', async (t) => {
    const { address, requests } = await webServer(t);
    await run(t, `${CURL} -H 'Connection: a, X-B' -H 'X-B: 1' -H 'X-C: 1' ${address}`, {
      allow: [address],
    });
    assert.deepEqual([requests[0].headers['x-b'], requests[0].headers['x-c']], [undefined, '1']);
  });

  test('abandoned requests leave room for later ones', async (t) => {
    const silent = net.createServer({ allowHalfOpen: true }, (socket) => {
      t.after(() => socket.destroy());
      socket.on('error', () => {}).resume();
    });
    t.after(() => silent.close());
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    const [{ address }, target] = [await webServer(t), `127.0.0.1:${silent.address().port}`];
    const abandon = `const { hostname, port } = new URL(process.env.HTTP_PROXY);
      (async () => {
        for (let count = 0; count < 600; count++) {
          const socket = require('net').connect(port, hostname);
          const line = count % 2 ? 'GET http://${target}/' : 'CONNECT ${target}';
          await new Promise((sent) => socket.write(line + ' HTTP/1.1\\r\\n\\r\\n', sent));
          if (count % 2 === 0) await require('events').once(socket, 'data');
          socket.destroy();
        }
      })();`;
    const cwd = folderOf(t, undefined, { 'abandon.js': abandon });
    const line = `"${process.execPath}" abandon.js && ${CURL} ${address}`;
    assertResult(await run(t, line, { allow: ['127.0.0.1'] }, { cwd }), { stdout: 'served' });
  });

  test('a download that a reset cuts short fails, whichever way it goes', async (t) => {
    const sockets = [];
    // With no length, only the way that the connection ends tells whether the body is whole.
    const server = net.createServer((socket) =>
      socket.once(
        'data',
        () => sockets.push(socket) && socket.write('HTTP/1.0 200 OK\r\n\r\npart\n'),
      ),
    );
    t.after(() => server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const address = `127.0.0.1:${server.address().port}`;
    for (const [end, exitCode] of [
      ['resetAndDestroy', 56],
      ['end', 0],
    ]) {
      for (const curl of [CURL, TUNNEL, 'curl -qsS']) {
        const onOutput = () => sockets.pop()?.[end]();
        const result = await run(
          t,
          `${curl} -N ${address}; echo " $?" >&2`,
          { allow: [address] },
          { onOutput },
        );
        // The proxy sends a plain reply in chunks, so there curl may say that one is missing.
        const expected = exitCode && curl === CURL ? / (18|56)\n$/ : new RegExp(` ${exitCode}\n$`);
        assert.match(result.stderr, expected, `${end} ${curl}`);
      }
    }
  });

  test('Yarn and Maven are told of the proxy in their own ways', async (t) => {
    const line =
      'test "$YARN_HTTPS_PROXY $YARN_HTTP_PROXY" = "$HTTP_PROXY $HTTP_PROXY" && echo $JAVA_TOOL_OPTIONS';
    const { stdout } = await run(t, line, { allow: ['a.test'] });
    assert.match(stdout, /-Daether.connector.http.useSystemProperties=true/);
  });

  test('a server that is down is no denial', async (t) => {
    const { address, server } = await webServer(t);
    await once(server.close(), 'close');
    const result = await run(t, `${CURL} ${address}`, { allow: [address] });
    assert.match(result.stdout, /^Cannot reach .*refused/);
    assertResult(result, { denials: undefined });
  });

  test('a secret in a denied name is masked', async (t) => {
    const { denials } = await run(t, `${CURL} http://${TOKEN}.test`, { allow: [] });
    assert.deepEqual(denials, [denied(`${MASKED_TOKEN}.test`, 80)]);
  });

  test("a job's reading has the denials since the last", async (t) => {
    const line = 'curl -qs a.test; echo one; read _; curl -qs b.test';
    const job = sandboxSpawn(line, { cwd: folderOf(t), confine: { network: {} } });
    t.after(job.stop);
    const first = await job.read({ wait: PATIENCE, until: 'one\n' });
    job.closeInput();
    const [a, b] = [denied('a.test', 80), denied('b.test', 80)];
    assert.deepEqual(
      [first.denials, (await job.wait()).denials, (await job.read()).denials],
      [[a], [a, b], [b]],
    );
  });

  describe('ask', () => {
    test('holds the connections, and is asked once for each host in a session', async (t) => {
      const { address, port, requests } = await webServer(t);
      const asked = [];
      async function ask(host, port) {
        asked.push([host, port, requests.length]);
        await new Promise(setImmediate);
        return host === '127.0.0.1';
      }
      const session = createSession({ cwd: folderOf(t), confine: { network: { ask } } });
      t.after(session.close);
      await session.exec('true');
      const both = await session.exec(`${CURL} ${address} & ${TUNNEL} ${address}; wait`);
      const later = await session.exec(`${CURL} -f a.test A.test ${address}`);
      assert.deepEqual([both.stdout, later.stdout], ['servedserved', 'served']);
      assert.deepEqual(asked, [
        ['127.0.0.1', port, 0],
        ['a.test', 80, 2],
      ]);
    });

    test('cannot open loopback to a name', async (t) => {
      const { port } = await webServer(t);
      const result = await run(t, `${CURL} localhost:${port}`, { ask: () => true });
      assertResult(result, { denials: [denied('localhost', port)] });
    });

    test('denies unless it gives true, and a fault is a warning', async (t) => {
      const { address, requests } = await webServer(t);
      const warned = once(process, 'warning');
      for (const ask of [() => 'yes', () => Promise.reject(new Error('no terminal'))]) {
        assert.equal((await run(t, `${CURL} ${address}`, { ask })).denials.length, 1);
      }
      assert.match((await warned)[0].message, /ask threw: no terminal/);
      assert.deepEqual(requests, []);
    });

    test('does not keep a command from being stopped', async (t) => {
      const stop = new AbortController();
      const ask = () => new Promise(() => stop.abort());
      assertResult(await run(t, 'curl -qs a.test', { ask }, { signal: stop.signal }), {
        aborted: true,
      });
    });
  });

  test("the host's own proxy takes the allowed hosts, but for loopback", async (t) => {
    const [upstream, origin] = [
      await webServer(t, (_, response) => response.end('relayed')),
      await webServer(t),
    ];
    upstream.server.on('connect', (request, client) => {
      upstream.requests.push(request);
      client.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(net.connect(origin.port, '127.0.0.1')).pipe(client);
    });
    const scenario = ({ sandboxExec }, { variables, call }) => {
      Object.assign(process.env, variables);
      return sandboxExec(...call);
    };
    const line = `${CURL} b.a.test/x; ${TUNNEL} c.a.test:81; ${CURL} ${origin.address}; ${CURL} -f b.test; env | grep -c word@`;
    const result = await inHost(t, scenario, {
      variables: { HTTPS_PROXY: `http://me:word@${upstream.address}` },
      call: [
        line,
        { cwd: folderOf(t), confine: { network: { allow: ['*.a.test', '127.0.0.1'] } } },
      ],
    });
    assertResult(result, { stdout: 'relayedservedserved0\n', denials: [denied('b.test', 80)] });
    const credentials = `Basic ${btoa('me:word')}`;
    assert.deepEqual(
      upstream.requests.map(({ method, url, headers }) => [
        method,
        url,
        headers['proxy-authorization'],
      ]),
      [
        ['GET', 'http://b.a.test/x', credentials],
        ['CONNECT', 'c.a.test:81', credentials],
      ],
    );
  });

  test('a program that uses no proxy reaches a listed name, and is told of another', {
    skip: needsConfined.namespaces,
  }, async (t) => {
    const [upstream, origin] = [await webServer(t), await webServer(t)];
    upstream.server.on('connect', (request, client) => {
      upstream.requests.push(request.url);
      client.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(net.connect(origin.port, '127.0.0.1').on('error', () => {})).pipe(client);
    });
    const scenario = ({ sandboxExec }, { HTTPS_PROXY, call }) => {
      Object.assign(process.env, { HTTPS_PROXY });
      return sandboxExec(...call);
    };
    const script = `(async () => {
      for (const url of ['a.test', 'b.test:8080', 'c.test', 'a.test:81']) {
        await fetch('http://' + url).then((reply) => reply.text()).then(console.log, console.error);
      }
    })()`;
    const options = {
      cwd: folderOf(t),
      env: { NODE_USE_ENV_PROXY: '0' },
      maxOutput: 20_000,
      confine: { network: { allow: ['a.test', 'b.test:8080'] } },
    };
    const result = await inHost(t, scenario, {
      HTTPS_PROXY: `http://${upstream.address}`,
      call: [[process.execPath, '-e', script], options],
    });
    assertResult(result, {
      stdout: 'served\nserved\n',
      denials: [denied('c.test', 443), denied('a.test', 81)],
    });
    assert.deepEqual(upstream.requests, ['a.test:80', 'b.test:8080']);
  });
});
