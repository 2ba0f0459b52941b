// What the stand-in for bash adds to each of a client's commands.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { standInPath } = require('../js/core/loader.js');
const { interleave, milliseconds } = require('./measure.js');
const { figure, figures } = require('./table.js');

/** @param {string} scratch */
async function standIn(scratch) {
  const env = { PATH: process.env.PATH, HOME: scratch, TMPDIR: scratch };
  const timed =
    (/** @type {string[]} */ [program, ...args], output = 'hi\n') =>
    () =>
      milliseconds(() =>
        assert.equal(`${spawnSync(program, args, { cwd: scratch, env }).stdout}`, output),
      );
  const medians = await interleave(101, {
    'stand-in': timed([standInPath(), '-c', 'echo hi']),
    bash: timed(['bash', '-c', 'echo hi']),
    '`node -e 0`': timed([process.execPath, '-e', '0'], ''),
  });
  const added = medians['stand-in'] - medians.bash;
  const cells = {
    Measure: "`-c 'echo hi'`",
    ...figures(medians),
    Added: figure(added),
    '÷ `node -e 0`': (added / medians['`node -e 0`']).toFixed(2),
  };
  return [{ table: 'The stand-in for bash, in ms', cells }];
}

module.exports = { standIn };
