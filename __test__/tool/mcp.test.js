// Drives examples/mcp-server.mjs with a real client.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { ROOT } = require('../support/commands');
const { newTree } = require('../support/tree');
const { connect } = require('./mcp-client');
const { logIn, running, withFrameworks } = require('./support');

async function connectToExample(t) {
  const { client } = await connect(t, [path.join(ROOT, 'examples', 'mcp-server.mjs')]);
  const call = (input, options) => client.callTool({ name: 'shell', arguments: input }, options);
  return { call, client };
}

describe('the MCP server', withFrameworks, () => {
  test('runs a command, refuses bad input, and removes its logs when the client leaves', async (t) => {
    const { call, client } = await connectToExample(t);
    const { tools } = await client.listTools();
    assert.deepEqual(tools[0].inputSchema.required, ['command']);

    const refused = await call({ command: 'exit', env: {} });
    assert.equal(refused.isError, true);
    assert.match(refused.content[0].text, /"env" is not accepted/);

    const log = logIn((await call(running('seq', 5000))).content[0].text);
    assert.equal(fs.existsSync(log), true);
    await client.close();
    assert.equal(fs.existsSync(path.dirname(log)), false);
  });

  test('reports progress on a long command, and stops it when cancelled', async (t) => {
    const { call } = await connectToExample(t);
    const tree = newTree(t);
    const controller = new AbortController();
    let calling;
    const { progress } = await new Promise((onprogress, reject) => {
      const options = { signal: controller.signal, onprogress };
      calling = call({ command: tree.line(), timeout: 600_000 }, options);
      calling.then(reject, reject);
    });
    assert.ok(progress > 0);
    await tree.ready();
    controller.abort();
    await assert.rejects(calling);
    await tree.gone();
  });
});
