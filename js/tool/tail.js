'use strict';

// `shell_job`'s `tail`.

/**
 * The last lines of a reading, after a marker for the rest. They are taken from the output itself,
 * and not from its summary.
 * @param {import('./notes.js').News} news
 * @param {number} count
 */
function tailOf({ stdout, lastLines }, count) {
  const { text, linesBefore, bytesBefore } = lastLines ?? {
    text: stdout,
    linesBefore: 0,
    bytesBefore: 0,
  };
  const lines = text.split(/(?<=\n)/);
  const dropped = lines.splice(0, Math.max(0, lines.length - count));
  const bytes = bytesBefore + Buffer.byteLength(dropped.join(''));
  if (bytes === 0) return text;
  const earlier = linesBefore + dropped.length;
  const counted = `${earlier} earlier ${earlier === 1 ? 'line' : 'lines'}, `;
  return `[... ${earlier > 0 ? counted : ''}${bytes} bytes omitted ...]\n\n${lines.join('')}`;
}

module.exports = { tailOf };
