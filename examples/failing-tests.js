// The run that the README shows: 400 tests, of which one fails with a password in its message.
const { test } = require('node:test');

const database = `postgres://shop:${'hunter'}2@db:5432/shop`;

for (let order = 1; order <= 400; order++) {
  test(`order ${order}`, () => {
    if (order === 212) throw new Error(`cannot reach ${database}`);
  });
}
