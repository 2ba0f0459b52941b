// Process trees that are hard to stop, and the means to watch them all at once.
const assert = require('node:assert/strict');
const { quote } = require('./commands');
const needs = require('./needs');
const { newTree } = require('./tree');

// The children ignore TERM as their parent does, so the loop still forks when KILL comes.
const forkLoop = (folder) => `
  cd ${quote(folder)}; trap '' TERM; : > $$.pid; forks=0
  while [ $((forks += 1)) -le 2000 ]; do sleep 300 & true > $!.pid; sleep 0.02; done; wait`;

/** `size` is how many members have announced themselves once the tree is ready. */
const SHAPES = [
  {
    name: 'a pipeline',
    size: 2,
    line: (tree) => `${tree.line()} | ${tree.line()}`,
    skip: needs.notWine("its cmd.exe runs a pipeline's commands one after another"),
  },
  {
    name: 'a child that ignores TERM',
    size: 1,
    line: (tree) => `${tree.line('ignore-term')} & wait`,
    skip: needs.signals,
  },
  {
    name: 'a stopped child',
    size: 2,
    line: (tree) => tree.line('with-stopped-child'),
    skip: needs.signals,
  },
  { name: 'a child in a new session', size: 2, line: (tree) => tree.line('with-setsid-child') },
  {
    name: 'a double-forked daemon with an empty environment',
    size: 2,
    line: (tree) => tree.line('with-daemon'),
    skip: needs.orphanTracking,
  },
  {
    name: 'a job of bash under set -m',
    size: 1,
    line: (tree) => `bash -c ${quote(`set -m; ${tree.line()} & wait`)}`,
    skip: needs.posixShell || needs.program('bash'),
  },
  {
    name: 'a nested timeout',
    size: 1,
    line: (tree) => `timeout 300 ${tree.line()}; true`,
    skip: needs.posixShell || needs.program('timeout'),
  },
  {
    name: 'a loop that keeps forking',
    size: 5,
    line: (tree) => forkLoop(tree.folder),
    skip: needs.posixShell,
  },
];

/** One tree of each shape that this platform can grow. `jobs` tells a host what to run. */
function newForest(t, user) {
  const plots = SHAPES.filter((shape) => !shape.skip).map((shape) => ({
    shape,
    tree: newTree(t, user),
  }));
  const eachShape = async (check) => {
    for (const shape of SHAPES) {
      const index = plots.findIndex((plot) => plot.shape === shape);
      await t.test(shape.name, { skip: shape.skip }, () => check(plots[index].tree, index));
    }
  };

  return {
    jobs: plots.map(({ shape, tree }) => ({ command: shape.line(tree), folder: tree.folder })),
    isReady: () => plots.every(({ shape, tree }) => tree.members().length >= shape.size),
    async ready() {
      for (const { shape, tree } of plots) {
        await tree.ready(shape.size);
        assert.ok(tree.survivors().length >= shape.size, `${shape.name} ended by itself`);
      }
    },
    /** Runs `check(tree, indexOfJob)` as a subtest for each shape. */
    eachShape,
  };
}

module.exports = { newForest };
