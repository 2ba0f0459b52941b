const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const { test } = require('node:test');
const { assertTwoEnds, printed, resultWith } = require('../support/results');
const { numbers } = require('../support/samples');

const frames = (draw) => Array.from({ length: 1001 }, (_, i) => draw(i)).join('');

const SHRINKS_TO_FIT = {
  colours: ['\x1b[1m\x1b[38;5;196mx\x1b[0m\n'.repeat(1000), 'x\n'.repeat(1000)],
  hyperlinks: ['\x1b]8;;file:///a\x07a\x1b]8;;\x07\n'.repeat(500), 'a\n'.repeat(500)],
  'a bar that returns first': [`${frames((i) => `\r${i}/1000 [===>]`)}\n`, '1000/1000 [===>]\n'],
  'a bar that returns last': [
    `${frames((i) => `Receiving: ${i / 10}%\r`)}\n`,
    'Receiving: 100%\r\n',
  ],
  'a bar that erases its line': [`${frames((i) => `\x1b[2K\x1b[1Gstep ${i}`)}\n`, 'step 1000\n'],
  'a bar that never ends its line': [frames((i) => `\r${i / 10}%|██▌ |`), '100%|██▌ |'],
  'a spinner that backs up': [`building ${frames(() => '|\b/\b-\b')}done\n`, 'building done\n'],
  'a spinner': [`${frames((i) => `\r${'⠋⠙⠹'[i % 3]} building`)}\r\x1b[Kdone\n`, 'done\n'],
};

for (const [name, [raw, cleaned]] of Object.entries(SHRINKS_TO_FIT)) {
  test(`long output that fits once cleaned has no marker: ${name}`, async () => {
    assert.ok(raw.length > 5120);
    assert.deepEqual(await printed(raw), resultWith({ stdout: cleaned }));
  });
}

for (const ending of ['\r', '\r\n']) {
  test(`lines that end in ${JSON.stringify(ending)} are no progress bar`, async () => {
    const text = frames((i) => `${i},${['Ada', 'Grace', 'Edsger'][i % 3]},paid${ending}`);
    assertTwoEnds((await printed(text)).stdout, text);
  });
}

test('short output is cleaned only under plain, live output too', async () => {
  const raw = '\x1b[31mred\x1b[0m\tbell\x07\n\r10%\r100%\n';
  for (const [plain, stdout] of [
    [false, raw],
    [true, 'red\tbell␇\n100%\n'],
  ]) {
    let live = '';
    const result = await printed(raw, { plain, onOutput: (text) => (live += text) });
    assert.deepEqual(result, resultWith({ stdout }));
    assert.equal(live, stdout);
  }
});

test('binary output comes back small and harmless', async () => {
  const bytes = createHash('shake256', { outputLength: 500_000 }).update('seed').digest();
  for (const summary of ['ends', 'failures']) {
    const { stdout, truncated } = await printed(bytes, { summary });
    assert.ok(Buffer.byteLength(stdout) <= 5120);
    assert.doesNotMatch(stdout, /[^\P{Cc}\t\r\n]/u);
    assert.equal(truncated.stdout.totalBytes, bytes.length);
  }
});

test('UTF-16 is decoded and then cleaned', async () => {
  const text = numbers(3000).replaceAll('\n', ' ação\r\n');
  const littleEndian = Buffer.from(`\ufeff\x1b[32m${text}\x1b[0m`, 'utf16le');
  for (const bytes of [littleEndian, Buffer.from(littleEndian).swap16()]) {
    assertTwoEnds((await printed(bytes)).stdout, text);
  }
});
