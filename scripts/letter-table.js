'use strict';

// Makes the table by which redaction tells words from generated text. With Debian's wamerican,
// wbrazilian, wspanish, wfrench and wngerman installed:
//
//   node scripts/letter-table.js /usr/share/dict/{american-english,brazilian,spanish,french,ngerman} \
//     node_modules/@types/node > crates/redact/src/shape/letters.txt
//
// The table has a row for each pair of symbols and a column for each symbol that may follow them. The
// symbols are the edge of a word, then `a` to `z`. A cell is a hex digit: the surprise, in bits.

const fs = require('node:fs');
const path = require('node:path');

const SYMBOLS = 27;
/** Abbreviations spell what no dictionary does, so nothing is more surprising than this. */
const MOST_BITS = 10;
/** How many sightings of a pair it takes to trust what follows it over what follows its last letter. */
const TRUSTED = 20;
/** Each source counts as this many words, so that a long list does not drown a short one. */
const WORDS_PER_SOURCE = 50_000;

/**
 * @param {string} source A file, or a folder of them.
 * @returns {string}
 */
function textOf(source) {
  if (fs.statSync(source).isFile()) return fs.readFileSync(source, 'utf8');
  const entries = fs.readdirSync(source).sort();
  return entries.map((entry) => textOf(path.join(source, entry))).join('\n');
}

/** @param {string} text */
function distinctWords(text) {
  const plain = text
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replace(/\w*\d\w*/g, '');
  const words = plain.match(/[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])/g) ?? [];
  return new Set(words.map((word) => word.toLowerCase()));
}

/** @param {number} count */
const emptyRows = (count) => Array.from({ length: count }, () => Array(SYMBOLS).fill(0));
/** @param {number[]} row */
const total = (row) => row.reduce((sum, count) => sum + count);

const afterTwo = emptyRows(SYMBOLS * SYMBOLS);
const afterOne = emptyRows(SYMBOLS);
for (const source of process.argv.slice(2)) {
  const words = distinctWords(textOf(source));
  const weight = WORDS_PER_SOURCE / words.size;
  for (const word of words) {
    const symbols = [0, 0, ...Array.from(word, (letter) => Number.parseInt(letter, 36) - 9), 0];
    for (let at = 2; at < symbols.length; at++) {
      afterTwo[symbols[at - 2] * SYMBOLS + symbols[at - 1]][symbols[at]] += weight;
      afterOne[symbols[at - 1]][symbols[at]] += weight;
    }
  }
}

for (const [pair, row] of afterTwo.entries()) {
  const fallback = afterOne[pair % SYMBOLS];
  const cells = row.map((count, symbol) => {
    const chance =
      (count + (TRUSTED * fallback[symbol]) / total(fallback)) / (total(row) + TRUSTED);
    return Math.min(MOST_BITS, Math.round(-Math.log2(chance))).toString(16);
  });
  console.log(cells.join(''));
}
