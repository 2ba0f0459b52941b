// Runs the benchmarks named as arguments, or else all, and prints their tables as Markdown.
// `--logs=FOLDER` adds the logs in a folder to the texts, and `--chart=FILE` draws the comparisons.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { BENCHMARKS } = require('./benchmarks.js');
const { chart } = require('./chart.js');
const { inFreshHost } = require('./measure.js');
const { installPeers, peerVersions } = require('./peers.js');
const { markdown } = require('./table.js');

function hardware() {
  const cores = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model.trim()}`;
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GiB`;
  const system = `${os.type()} ${os.release().split('-')[0]} ${os.arch()}`;
  return `${cores}, ${memory}, ${system}, Node ${process.versions.node}, ${peerVersions()}`;
}

/** @param {string} scratch */
function compileBareSpawn(scratch) {
  const source = path.join(__dirname, 'bare-spawn.c');
  try {
    execFileSync('cc', ['-O2', '-o', path.join(scratch, 'bare-spawn'), source], { stdio: 'pipe' });
  } catch (error) {
    console.error(`posix_spawn is skipped, because cc did not build it: ${error}`);
  }
}

async function main() {
  const { values, positionals: names } = parseArgs({
    options: { logs: { type: 'string' }, chart: { type: 'string' } },
    allowPositionals: true,
  });
  if (values.logs) process.env.BENCH_LOGS = fs.realpathSync(values.logs);
  const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
  if (unknown) {
    throw new Error(`no benchmark "${unknown}"; there are ${Object.keys(BENCHMARKS).join(', ')}`);
  }
  if (process.platform === 'win32') throw new Error('the benchmarks need a POSIX shell');
  installPeers();

  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'aioson-bench-'));
  process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
  process.on('SIGINT', () => process.exit(130));
  compileBareSpawn(scratch);

  const rows = [];
  for (const name of names.length > 0 ? names : Object.keys(BENCHMARKS)) {
    console.error(`measuring ${name}`);
    rows.push(...(await inFreshHost('benchmark', name, scratch)));
  }
  console.log(`Hardware: ${hardware()}.\n\n${markdown(rows)}`);
  if (values.chart) fs.writeFileSync(values.chart, chart(rows));
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
