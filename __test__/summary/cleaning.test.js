const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const needs = require('../support/needs');
const { assertTwoEnds, printed, resultWith } = require('../support/results');
const { numbers } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { newShell } = require('../tool/support');

const frames = (draw) => Array.from({ length: 1001 }, (_, i) => draw(i)).join('');

const SHRINKS_TO_FIT = {
  colours: ['\x1b[1m\x1b[38;5;196mx\x1b[0m\n'.repeat(1000), 'x\n'.repeat(1000)],
  hyperlinks: ['\x1b]8;;file:///a\x07a\x1b]8;;\x07\n'.repeat(500), 'a\n'.repeat(500)],
  'a bar that returns first': [`${frames((i) => `\r${i}/1000 [===>]`)}\n`, '1000/1000 [===>]\n'],
  'a bar that returns last': [
    `${frames((i) => `Receiving: ${i / 10}%\r`)}\n`,
    'Receiving: 100%\r\n',
  ],
  'a counter that returns last': [
    `${frames((i) => `Processed ${i} files\r`)}\n`,
    'Processed 1000 files\r\n',
  ],
  'a bar that erases its line': [`${frames((i) => `\x1b[2K\x1b[1Gstep ${i}`)}\n`, 'step 1000\n'],
  'a bar that never ends its line': [frames((i) => `\r${i / 10}%|██▌ |`), '100%|██▌ |'],
  'a spinner that backs up': [`building ${frames(() => '|\b/\b-\b')}done\n`, 'building done\n'],
  'a spinner': [`${frames((i) => `\r${'⠋⠙⠹'[i % 3]} building`)}\r\x1b[Kdone\n`, 'done\n'],
};

const DRAWN_WITH_CURSOR_UP = {
  'all its lines': [
    `start\n${frames((i) => `${i ? '\x1b[2A' : ''}web: ${i}\ndb: ${i}\n`)}done\n`,
    'start\nweb: 1000\ndb: 1000\ndone\n',
  ],
  'going up after each frame': [
    `${frames((i) => `web: ${i}\ndb: ${i}\n\x1b[2F`)}`,
    'web: 1000\ndb: 1000\n',
  ],
  'erasing line by line': [
    `start\nfirst\nsecond${frames((i) => `\x1b[2K\x1b[1A\x1b[2K\x1b[G${'xyz'[i % 3]}\n${i}`)}\n`,
    'start\ny\n1000\n',
  ],
  'one line of several': [
    `a: Waiting\nb: Waiting\nc: Waiting\n${frames((i) => `\x1b[2A\x1b[2K\rb: ${i}kB\r\x1b[2B`)}`,
    'a: Waiting\nb: 1000kB\nc: Waiting\n',
  ],
  'a display that is erased at the end': [
    `start\n\n\n${frames((i) => `\x1b[2A\x1b[Jweb: ${i}\ndb: ${i}\n`)}\x1b[2A\x1b[Jdone\n`,
    'start\ndone\n',
  ],
};

for (const [name, [raw, cleaned]] of Object.entries(DRAWN_WITH_CURSOR_UP)) {
  test(`progress that is redrawn with cursor-up gives its last frame: ${name}`, async () => {
    assert.deepEqual(await printed(raw), resultWith({ stdout: cleaned }));
  });
}

test('the log holds the last frame too, where the markers say', async (t) => {
  const display = (i) => `web: ${i}\ndb: ${i}\n`;
  const redraws = Array.from({ length: 30_000 }, (_, i) => `\x1b[2A${display(i + 1)}`).join('');
  const { stdout, truncated } = await printed(numbers(3000) + display(0) + redraws, {
    logDir: scratch(t),
  });
  const cleaned = numbers(3000) + display(30_000);
  assert.equal(fs.readFileSync(truncated.stdout.logFile, 'utf8'), cleaned);
  assertTwoEnds(stdout, cleaned);
});

test('text that is drawn over stays, unless it was progress', async () => {
  const wide = `fetching ${'x'.repeat(90)}`;
  for (const [raw, cleaned] of [
    ['\r10%\r20%\rsaved to disk\r30%\n', 'saved to disk\n30%\n'],
    ['total 12\n\x1b[Aother\n', 'total 12\nother\n'],
    ['error: no room\n\x1b[A\x1b[2K50%\n', 'error: no room\n50%\n'],
    ['web\n\x1b[A\x1b[20Cready\x1b[K\n', 'web\nready\n'],
    [`kept\n${wide}\n\x1b[2A\x1b[Jdone\n`, 'kept\ndone\n'],
    ['one\ntwo\n\x1b[999A\x1b[Jthree\n', 'one\ntwo\nthree\n'],
    ['total\b\b\b\n', 'total\n'],
  ]) {
    assert.equal((await printed(raw, { plain: true })).stdout, cleaned);
  }
});

describe("the agent's shell shows a CR that is no progress", { skip: needs.posixShell }, () => {
  const FILES = {
    'people.csv': 'Ann,Paris\r\nBob,\r\n',
    'shares.csv': '10%,20%\r\n30%,40%\r\n',
    'rising.txt': '10%\r\n20%\r\n30%\r\n',
    'rows.txt': numbers(30).replace(/\d+/g, 'row $&\r'),
    'old.csv': 'Ann,10%\rBob,20%\rEve,30%\r',
    'script.sh': 'true\r\n',
  };
  for (const [command, expected] of [
    [`awk -F, '{print $2, $1}' people.csv`, 'Paris␍ Ann\n␍ Bob\n'],
    [`awk -F, '{print $2 $1}' shares.csv`, '20%␍10%\n40%␍30%\n'],
    ['paste -s -d, rising.txt', '10%␍,20%␍,30%'],
    [`tr '\\n' ' ' <rising.txt; echo .`, '10%␍ 20%␍ 30%␍ .\n'],
    ['paste -d: rising.txt rising.txt rising.txt', '10%␍:10%␍:10%\r\n'],
    [`tr -d '\\n' <rows.txt; echo`, 'row 1\rrow 2\r'],
    ['cat old.csv; echo .', 'Ann,10%␍Bob,20%␍Eve,30%␍.\n'],
    ['sh script.sh', /true(␍|\\r)/],
  ]) {
    test(command, async (t) => {
      const cwd = scratch(t);
      for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(`${cwd}/${name}`, text);
      const reply = await newShell(t, { cwd }).run(command);
      if (expected instanceof RegExp) assert.match(reply, expected);
      else assert.ok(`${reply}\n`.includes(expected), JSON.stringify(reply));
    });
  }
});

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
