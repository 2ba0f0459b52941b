const { PATIENCE } = require('./wait');

/** Makes calls until one supervisor has served two, and returns its pid. It is then likely to take a third. */
async function untilShared(run) {
  const deadline = Date.now() + PATIENCE;
  const seen = new Set();
  while (Date.now() < deadline) {
    const supervisor = Number.parseInt((await run('echo $PPID')).stdout, 10);
    if (supervisor > 0 && seen.has(supervisor)) return supervisor;
    seen.add(supervisor);
  }
  throw new Error('no supervisor was shared');
}

module.exports = { untilShared };
