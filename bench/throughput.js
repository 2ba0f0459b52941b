// How fast text gets through.

const { redactCredentials } = require('../index.js');
const { redactWithRegexes } = require('./baseline.js');
const { CORPORA, madeUp, printing, sized } = require('./corpus.js');
const { inFreshHost, interleave, milliseconds, runFile } = require('./measure.js');
const { loadSecretlint } = require('./peers.js');
const { RUNNERS } = require('./runners.js');
const { figures } = require('./table.js');

const SMALL_OUTPUT = 30e6;

/**
 * @param {number} bytes
 * @param {() => unknown} work
 */
const megabytesPerSecond = async (bytes, work) => bytes / 1e3 / (await milliseconds(work));

/**
 * @param {(text: string) => unknown} scan
 * @param {Buffer} bytes
 */
function scanning(scan, bytes) {
  const text = bytes.toString();
  // Reading a character makes V8 finish a string that it would otherwise join later, untimed.
  return () => megabytesPerSecond(bytes.length, async () => String(await scan(text)).charCodeAt(0));
}

async function redact() {
  const secretlint = await loadSecretlint();
  const rows = [];
  for (const [corpus, read] of Object.entries(CORPORA)) {
    const bytes = sized(read(), 4e6);
    // A shorter text keeps secretlint's slowest case brief.
    const slice = sized(read(), corpus === 'Secrets and failures' ? 1e5 : 5e5);
    const medians = await interleave(9, {
      redactCredentials: scanning(redactCredentials, bytes),
      baseline: scanning(redactWithRegexes, bytes),
      secretlint: scanning(secretlint, slice),
    });
    const ratio = medians.redactCredentials / medians.baseline;
    const cells = {
      Text: corpus,
      ...figures(medians),
      '÷ baseline': ratio.toFixed(2),
    };
    const bar = { label: `Redacting ${corpus.toLowerCase()}, against regexes`, speedUp: ratio };
    rows.push({ table: 'Redaction, in MB/s', cells, bar });
  }
  return rows;
}

/**
 * Each sample gets a new host, because one that has held a peer's output is slow to fork.
 * @param {string} runner
 * @param {string} corpus
 * @param {number} bytes
 * @param {string} scratch
 */
function reading(runner, corpus, bytes, scratch) {
  const exitCode = corpus === 'Secrets and failures' ? 1 : 0;
  const command = `${printing(corpus, bytes, scratch)}; exit ${exitCode}`;
  return async () => (await inFreshHost('large-output', runner, command, String(bytes))).speed;
}

/** @param {string} scratch */
async function pipe(scratch) {
  for (let n = 0; n < 20; n++) process.env[`SERVICE_${n}_TOKEN`] = madeUp(`variable ${n}`, 32);
  const rows = [];
  for (const corpus of Object.keys(CORPORA)) {
    const bytes = ['Logs', 'Given logs'].includes(corpus) ? 500e6 : SMALL_OUTPUT;
    const print = printing(corpus, bytes, scratch);
    const hosts = Object.keys(RUNNERS).map((name) => [
      name,
      reading(name, corpus, name === 'sandboxExec' ? bytes : SMALL_OUTPUT, scratch),
    ]);
    const medians = await interleave(3, {
      ...Object.fromEntries(hosts),
      'bare pipe': () =>
        megabytesPerSecond(bytes, () => runFile('/bin/sh', ['-c', `${print} | cat >/dev/null`])),
    });
    const ratio = medians.sandboxExec / medians['bare pipe'];
    const cells = {
      Output: `${corpus}, ${bytes / 1e6} MB`,
      ...figures(medians),
      '÷ bare pipe': ratio.toFixed(2),
    };
    rows.push({ table: 'Output, in MB/s', cells });
  }
  return rows;
}

module.exports = { pipe, redact };
