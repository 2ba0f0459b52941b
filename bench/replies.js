// What a model pays for a run, and what it learns of it, beside a plain cut that keeps both ends.

const { stripVTControlCharacters } = require('node:util');
const { replayAll } = require('../__test__/support/captures.js');

const CUT = 30_000;

const FOLDERS = {
  'held-out-logs': 'Held-out runs',
  logs: 'Runs of made-up projects',
  'hard-logs': 'Hard failures',
};

/** @param {Buffer} output */
const cut = (output) =>
  output.length <= CUT
    ? output.toString()
    : Buffer.concat([output.subarray(0, CUT / 2), output.subarray(-CUT / 2)]).toString();

/** @param {{ text: string, needles: string[] }[]} replies */
function score(replies) {
  const bytes = replies.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  const kept = replies.flatMap(({ text, needles }) =>
    needles.filter((needle) => stripVTControlCharacters(text).includes(needle)),
  );
  return { kilobytes: (bytes / 1000).toFixed(0), facts: String(kept.length) };
}

/** @param {string} scratch */
async function replies(scratch) {
  const rows = [];
  for (const [folder, title] of Object.entries(FOLDERS)) {
    const replays = await replayAll(folder, scratch);
    /** @param {(replay: (typeof replays)[number]) => string} textOf */
    const scoreOf = (textOf) =>
      score(replays.map((replay) => ({ text: textOf(replay), needles: replay.needles })));
    const whole = scoreOf(({ output }) => output.toString());
    const plain = scoreOf(({ output }) => cut(output));
    const ours = scoreOf(({ reply }) => reply);
    const cells = {
      Captures: `${title} (${replays.length})`,
      Output: whole.kilobytes,
      'A 30 KB cut': plain.kilobytes,
      "The agent's shell": ours.kilobytes,
      Facts: String(replays.flatMap(({ needles }) => needles).length),
      'In the cut': plain.facts,
      'In the replies': ours.facts,
    };
    rows.push({ table: 'Replies, in KB', cells });
  }
  return rows;
}

module.exports = { replies };
