/**
 * @typedef {object} Row
 * @property {string} table
 * @property {Record<string, string>} cells By column heading.
 * @property {{ label: string, speedUp: number }} [bar] Its place in the chart.
 */

/** @param {number} value */
const figure = (value) => (Math.abs(value) >= 100 ? value.toFixed(0) : value.toPrecision(3));

/**
 * @param {Record<string, number>} values
 * @returns {Record<string, string>}
 */
const figures = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, figure(value)]));

/** @param {Row[]} rows */
function oneTable(rows) {
  const widestFirst = rows
    .map(({ cells }) => Object.keys(cells))
    .sort((a, b) => b.length - a.length);
  const columns = [...new Set(widestFirst.flat())];
  const body = rows.map(({ cells }) => columns.map((column) => cells[column] ?? ''));
  return [columns, columns.map(() => '---'), ...body]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

/** @param {Row[]} rows */
function markdown(rows) {
  return [...new Set(rows.map(({ table }) => table))]
    .map((title) => `### ${title}\n\n${oneTable(rows.filter(({ table }) => table === title))}`)
    .join('\n\n');
}

module.exports = { figure, figures, markdown };
