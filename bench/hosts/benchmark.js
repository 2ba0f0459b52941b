// One benchmark in a process of its own, so that its heap does not slow the next one's forks.

const { BENCHMARKS } = require('../benchmarks.js');

const [name, scratch] = process.argv.slice(2);
BENCHMARKS[name](scratch).then((rows) => console.log(JSON.stringify(rows)));
