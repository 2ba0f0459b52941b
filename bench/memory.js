// What a large output costs the host in memory.

const { printing } = require('./corpus.js');
const { inFreshHost } = require('./measure.js');
const { RUNNERS } = require('./runners.js');
const { figures } = require('./table.js');

/** @param {string} scratch */
async function memory(scratch) {
  /**
   * @param {string} runner
   * @param {number} bytes
   * @returns {Promise<number>}
   */
  async function growth(runner, bytes) {
    const command = printing('Logs', bytes, scratch);
    return (await inFreshHost('large-output', runner, command, String(bytes))).growth;
  }

  // The peers return one string, and V8's longest is about 512 MB.
  /** @type {Record<string, number>} */
  const small = {};
  for (const runner of Object.keys(RUNNERS)) small[runner] = await growth(runner, 100e6);
  const large = await growth('sandboxExec', 1e9);
  const huge = await growth('sandboxExec', 10e9);

  return [
    { Output: '100 MB', ...figures(small) },
    { Output: '1 GB', ...figures({ sandboxExec: large }) },
    {
      Output: '10 GB',
      ...figures({ sandboxExec: huge }),
    },
  ].map((cells) => ({ table: 'Memory growth, in MB', cells }));
}

module.exports = { memory };
