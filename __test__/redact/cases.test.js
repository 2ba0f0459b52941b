// Scores redaction on every file in cases/redaction. core.mjs describes their shape.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { redactCredentials } = require('../..');

const FOLDER = path.join(__dirname, '..', 'cases', 'redaction');
const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);

const load = (file) => import(pathToFileURL(path.join(FOLDER, file)));

async function leakCasesOf(file) {
  const { leakCases } = await load(file);
  return SEEDS.flatMap((seed) => leakCases(seed).map((sample) => ({ ...sample, seed })));
}

/** Asserts that no case fails, listing all that do with their first input and output. */
function assertNone(cases, fails) {
  assert.ok(cases.length > 0, 'there are no cases');
  const failures = new Map();
  for (const sample of cases) {
    const output = redactCredentials(sample.text);
    if (!failures.has(sample.id) && fails(sample, output)) {
      const shown = [sample.text, output].map((text) => JSON.stringify(text.slice(0, 300)));
      failures.set(sample.id, `${sample.id}, seed ${sample.seed ?? 'none'}: ${shown.join(' -> ')}`);
    }
  }
  assert.ok(failures.size === 0, [...failures.values()].join('\n'));
}

for (const file of fs.readdirSync(FOLDER).filter((name) => name.endsWith('.mjs'))) {
  describe(file, () => {
    test(`no secret leaks over ${SEEDS.length} seeds`, async () => {
      const { leaks } = await load('core.mjs');
      const cases = await leakCasesOf(file);
      const vacuous = cases.filter(({ secret, text }) => !leaks(secret, text));
      assert.deepEqual(vacuous, [], 'these cases would pass with no redaction');
      const { knownMisses = [] } = await load(file);
      assertNone(cases, ({ id, secret }, out) => leaks(secret, out) !== knownMisses.includes(id));
    });

    test('no clean text changes', async () => {
      const { cleanCases } = await load(file);
      assertNone(cleanCases(), ({ text }, output) => output !== text);
    });

    test('a second pass changes nothing', async () => {
      assertNone(await leakCasesOf(file), (_, output) => redactCredentials(output) !== output);
    });
  });
}
