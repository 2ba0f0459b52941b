// Draws the comparisons with a peer as one SVG: a bar for each, on a scale of ratios.

const WIDTH = 760;
const LABEL_WIDTH = 380;
const ROW_HEIGHT = 26;
const MARGIN = 40;
/** The scale runs from a quarter of the peer's speed to 32 times it. */
const TICKS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];
const [FASTER, SLOWER, INK, GRID] = ['#2a7ab0', '#c8553d', '#222', '#ddd'];

/** @param {number} ratio */
function across(ratio) {
  const [least, most] = [TICKS[0], TICKS[TICKS.length - 1]];
  const share = Math.log(Math.min(Math.max(ratio, least), most) / least) / Math.log(most / least);
  return Math.round(LABEL_WIDTH + share * (WIDTH - LABEL_WIDTH - MARGIN));
}

/**
 * @param {number} x
 * @param {number} y
 * @param {'start' | 'middle' | 'end'} anchor
 * @param {string} words
 */
const text = (x, y, anchor, words) =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}" fill="${INK}">${words.replaceAll('`', '')}</text>`;

/** @param {import('./table.js').Row[]} rows */
function chart(rows) {
  const bars = rows.flatMap(({ bar }) => bar ?? []);
  const bottom = MARGIN + bars.length * ROW_HEIGHT;
  const grid = TICKS.flatMap((tick) => [
    `<path d="M${across(tick)} ${MARGIN}V${bottom}" stroke="${tick === 1 ? INK : GRID}"/>`,
    text(across(tick), bottom + 18, 'middle', `${tick}×`),
  ]);
  const drawn = bars.flatMap(({ label, speedUp }, index) => {
    const top = MARGIN + index * ROW_HEIGHT + 5;
    const [left, right] = [across(1), across(speedUp)].sort((a, b) => a - b);
    const fill = speedUp >= 1 ? FASTER : SLOWER;
    return [
      text(LABEL_WIDTH - 12, top + 12, 'end', label),
      `<rect x="${left}" y="${top}" width="${right - left}" height="16" fill="${fill}"/>`,
      text(right + 5, top + 12, 'start', speedUp.toFixed(1)),
    ];
  });
  const title = 'How many times as fast as the peer';
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 30}" font-family="sans-serif" font-size="13">`,
    `<title>${title}</title>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(LABEL_WIDTH, 24, 'start', title),
    ...grid,
    ...drawn,
    '</svg>\n',
  ].join('\n');
}

module.exports = { chart };
