const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const { once } = require('node:events');
const path = require('node:path');
const { describe, test } = require('node:test');
const { fixtureAt } = require('../support/commands');
const { callsAs, folderOf, greeter, needsConfined } = require('../support/confined');
const { USERS } = require('../support/users');

const HOST = '127.0.0.1';

async function udpGreeter(t) {
  const socket = dgram.createSocket('udp4');
  socket.on('message', (_, { address, port }) => socket.send('hello', port, address));
  t.after(() => socket.close());
  await once(socket.bind(0, HOST), 'listening');
  return socket.address();
}

for (const { name, become, skip } of USERS) {
  describe(`confined as ${name}`, { skip: skip || needsConfined.writes }, () => {
    /** What fixtures/reach.js prints for each attempt. */
    async function answers(t, confine, ...attempts) {
      const user = become(t);
      const options = { confine, cwd: folderOf(t, user) };
      const calls = attempts.map((attempt) => [fixtureAt(user, 'reach', ...attempt), options]);
      return (await callsAs(t, user, calls)).map(({ stdout, stderr }) => stdout + stderr);
    }

    for (const [network, outside, inside, skip] of [
      [undefined, 'EPERM', 'EPERM'],
      ['none', 'EPERM', 'EPERM'],
      ['loopback', 'ECONNREFUSED', 'hello', needsConfined.loopback],
      ['all', 'hello', 'hello'],
    ]) {
      const title = `network ${network ?? 'by default'}: ${outside} outside, ${inside} from its own server`;
      test(title, { skip }, async (t) => {
        const [tcp, udp] = [await greeter(t, { host: HOST, port: 0 }), await udpGreeter(t)];
        assert.deepEqual(
          await answers(
            t,
            { network },
            ['tcp', tcp.port],
            ['udp', udp.port],
            ['own'],
            ['own', 'socket'],
          ),
          [outside, outside, inside, 'hello'],
        );
      });
    }

    const paths = { skip: needsConfined.enforced('Unix sockets with a path') };
    test("another process's Unix socket answers only if allowWrite covers it", paths, async (t) => {
      const socket = path.join(folderOf(t, become(t)), 'socket');
      await greeter(t, { path: socket, writableAll: true });
      assert.deepEqual(await answers(t, { network: 'all' }, ['unix', socket]), ['EACCES']);
      for (const allowed of [socket, path.dirname(socket)]) {
        assert.deepEqual(await answers(t, { allowWrite: [allowed] }, ['unix', socket]), ['hello']);
      }
    });

    const abstract = { skip: needsConfined.enforced('abstract Unix sockets') };
    test("another process's abstract socket does not answer", abstract, async (t) => {
      const socket = path.basename(folderOf(t));
      await greeter(t, { path: `\0${socket}` });
      assert.deepEqual(await answers(t, false, ['abstract', socket]), ['hello']);
      assert.deepEqual(await answers(t, { network: 'all' }, ['abstract', socket]), ['EPERM']);
    });
  });
}
