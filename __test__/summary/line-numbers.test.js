const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { sandboxSpawn } = require('../..');
const { fixture } = require('../support/commands');
const { failedWith, passing } = require('../support/excerpts');
const { TOKEN } = require('../support/samples');
const { scratch } = require('../support/scratch');

const MARKER = /\n\n\[\.\.\. lines (\d+)-(\d+), (\d+) bytes omitted(?: \(.*\))? \.\.\.\]\n\n/;
const FAILURE = 'not ok - rounds the total\n';
/** Cleaning makes two lines of this one. */
const REDRAWN = '\r10%\rerror: chunk 4 is corrupt\r\x1b[1m100%\n';

/** Asserts that the lines which the markers name in `log` are just what `summary` lacks of `text`. */
function assertRestores(summary, log, text) {
  const lines = log.split(/(?<=\n)/);
  assert.match(summary, MARKER);
  const restored = summary.replace(new RegExp(MARKER, 'g'), (_, first, last, bytes) => {
    const omitted = lines.slice(first - 1, last).join('');
    assert.equal(Buffer.byteLength(omitted), Number(bytes));
    return omitted;
  });
  assert.ok(restored === text, summary);
}

for (const summary of ['failures', 'ends']) {
  test(`markers name their lines in the full log, under '${summary}'`, async (t) => {
    const text = `${REDRAWN}${TOKEN}\n${passing(40_000)}${FAILURE}${passing(40_000, 40_000)}`;
    const options = { summary, lineNumbers: true, logDir: scratch(t), timeout: Infinity };
    const { stdout, truncated } = await failedWith(text, options);
    const log = fs.readFileSync(truncated.stdout.logFile, 'utf8');
    assertRestores(stdout, log, log);
    assert.equal(stdout.includes(FAILURE), summary === 'failures');
    assert.ok(Buffer.byteLength(stdout) <= 5120);
  });
}

test("a job's reads are numbered as in the full log too", async (t) => {
  const job = sandboxSpawn(fixture('cat'), { lineNumbers: true, logDir: scratch(t) });
  t.after(() => job.stop());
  const echo = async (text) => {
    await job.write(text);
    return (await job.read({ wait: 60_000, until: /the end\n/ })).stdout;
  };
  await echo(`${REDRAWN}the end\n`);
  const texts = [0, 2000].map(
    (from) => `${passing(900, from)}${FAILURE}${passing(900, from + 900)}the end\n`,
  );
  const reads = [await echo(texts[0]), await echo(texts[1])];

  const log = fs.readFileSync((await job.stop()).truncated.stdout.logFile, 'utf8');
  assertRestores(reads[0], log, texts[0]);
  assertRestores(reads[1], log, texts[1]);
});
