// What a large output costs the host in memory.

const { printing } = require('./corpus.js');
const { inFreshHost } = require('./measure.js');
const { RUNNERS } = require('./runners.js');
const { figures, verdict } = require('./table.js');

/** How far apart two growths may be, in MB, and count as the same. */
const SAME_WITHIN = 2;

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
  const same = huge < 32 && huge - large <= SAME_WITHIN;

  return [
    { Output: '100 MB', ...figures(small), Target: '' },
    { Output: '1 GB', ...figures({ sandboxExec: large }), Target: verdict('under 32', large < 32) },
    {
      Output: '10 GB',
      ...figures({ sandboxExec: huge }),
      Target: verdict(`the same, within ${SAME_WITHIN}`, same),
    },
  ].map((cells) => ({ table: 'Memory growth, in MB', cells }));
}

module.exports = { memory };
