// The run that the README shows: a long log, with one error in its middle and a password in that.
const database = `postgres://shop:${'hunter'}2@db:5432/shop`;

for (let order = 1; order <= 2000; order++) {
  if (order === 1212) console.log(`ERROR order ${order} failed: cannot reach ${database}`);
  else console.log(`imported order ${order}`);
}
console.log('1999 imported, 1 failed');
