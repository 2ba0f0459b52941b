'use strict';

// Scores the built package on the frozen cases. It names none, so that nobody tunes a rule on them.

const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { redactCredentials } = require('../index.js');

const CASES = path.join(__dirname, '..', '__test__', 'cases', 'redaction');
const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);

/** @param {string} file */
const load = (file) => import(pathToFileURL(path.join(CASES, file)).href);

/**
 * @param {unknown[]} part
 * @param {unknown[]} whole
 */
const share = (part, whole) => `${((100 * part.length) / whole.length).toFixed(1)}%`;

async function main() {
  const { leaks } = await load('core.mjs');
  const { leakCases, cleanCases } = await load('held-out/cases.mjs');
  /** @type {{ text: string, secret: string }[]} */
  const secrets = SEEDS.flatMap((seed) => leakCases(seed));
  /** @type {{ text: string }[]} */
  const harmless = cleanCases();
  const missed = secrets.filter(({ text, secret }) => leaks(secret, redactCredentials(text)));
  const damaged = harmless.filter(({ text }) => redactCredentials(text) !== text);
  console.log(
    `${share(missed, secrets)} of secrets missed, in ${secrets.length / SEEDS.length} texts`,
  );
  console.log(`${share(damaged, harmless)} of ${harmless.length} harmless texts damaged`);
}

main();
