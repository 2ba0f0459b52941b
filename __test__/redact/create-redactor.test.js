const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { Readable, Transform } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');
const { describe, test } = require('node:test');
const { createRedactor } = require('../..');
const { ROOT, fixture } = require('../support/commands');
const { inHost } = require('../support/host');
const needs = require('../support/needs');
const { MASKED_TOKEN, TOKEN, TOKEN_BODY, privateKey } = require('../support/samples');
const { scratch } = require('../support/scratch');

const OPTIONS = { secrets: ['plum-orchard'], patterns: [/acme-\d+/] };
const TEXT = `ação 🦀 ${TOKEN}\r\n${privateKey(3)}\nplum-orchard acme-42\npassword: |\n  x7Kq2mVb9\nsecret=xyz`;
const REDACTED = `ação 🦀 ${MASKED_TOKEN}\r\n[REDACTED]\n[REDACTED] [REDACTED]\npassword: |\n  [REDACTED]\nsecret=[REDACTED]`;

const redact = (chunks) => pipeline(Readable.from(chunks), createRedactor(OPTIONS), buffer);

function* chunked(bytes, size) {
  for (let start = 0; start < bytes.length; start += size)
    yield bytes.subarray(start, start + size);
}

test('is a Transform', () => assert.ok(createRedactor() instanceof Transform));

describe('gives the same text', () => {
  test('wherever the input is split in two', async () => {
    const bytes = Buffer.from(TEXT);
    for (let at = 0; at <= bytes.length; at++) {
      assert.equal(String(await redact([bytes.subarray(0, at), bytes.subarray(at)])), REDACTED);
    }
  });

  test('for any size of chunk, in a stream longer than what it holds back', async () => {
    const long = (text, token) => `${text}\n${`${token} `.repeat(500)}\n${`${text}\n`.repeat(50)}`;
    for (const size of [1, 7, 1000, 16_383, 16_384, 16_385, 2 ** 20]) {
      const output = await redact(chunked(Buffer.from(long(TEXT, TOKEN)), size));
      assert.ok(String(output) === long(REDACTED, MASKED_TOKEN), `chunks of ${size}`);
    }
  });

  test('for strings and typed arrays', async () => {
    assert.equal(String(await redact([...TEXT])), REDACTED);
    assert.equal(String(await redact([new TextEncoder().encode(TEXT)])), REDACTED);
  });

  test('for UTF-16 of either byte order', async () => {
    const littleEndian = Buffer.from(`\ufeff${TEXT}`, 'utf16le');
    for (const bytes of [littleEndian, Buffer.from(littleEndian).swap16()]) {
      assert.equal(String(await redact(chunked(bytes, 1))), REDACTED);
    }
  });
});

test('passes on bytes that are not UTF-8', async () => {
  const latin1 = (token) => Buffer.from(`ação \0\xff ${token}\n\xc3`, 'latin1');
  assert.deepEqual(await redact([latin1(TOKEN)]), latin1(MASKED_TOKEN));
});

test('gives nothing for nothing', async () => assert.equal((await redact([])).length, 0));

test('releases a line when it ends, and an unfinished one at the end of input', () => {
  const redactor = createRedactor().setEncoding('utf8');
  redactor.write(`first line\ngot ${TOKEN.slice(0, 6)}`);
  assert.equal(redactor.read(), 'first line\n');
  redactor.write(TOKEN.slice(6));
  assert.equal(redactor.read(), null);
  return once(redactor.end(), 'data').then(([rest]) => assert.equal(rest, `got ${MASKED_TOKEN}`));
});

test('stops taking input while nobody reads', () => {
  const redactor = createRedactor();
  const lines = 'a line of the log\n'.repeat(100);
  let taken = 0;
  while (taken < 2 ** 24 && redactor.write(lines)) taken += lines.length;
  assert.ok(taken < 2 ** 20, `took ${taken} bytes`);
});

test('has types that pipeline() accepts, given @types/node', {
  skip: needs.notWine('the installed TypeScript is a program for Linux'),
}, (t) => {
  const project = scratch(t);
  const use = `
    import { pipeline } from 'node:stream/promises';
    import { createRedactor } from ${JSON.stringify(path.join(ROOT, 'index.js'))};
    pipeline(process.stdin, createRedactor({ patterns: [/a/i, 'b'] }), process.stdout);
    // @ts-expect-error
    createRedactor().noSuchMethod();
    // @ts-expect-error
    createRedactor({ secret: ['plum'] });`;
  const typeRoots = [path.join(ROOT, 'node_modules', '@types')];
  const compilerOptions = {
    module: 'node16',
    strict: true,
    noEmit: true,
    types: ['node'],
    typeRoots,
  };
  fs.writeFileSync(path.join(project, 'use.cts'), use);
  fs.writeFileSync(path.join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  const tsc = path.join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
  const { status, stdout } = spawnSync(process.execPath, [tsc], { cwd: project, encoding: 'utf8' });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: '' });
});

describe('a token of 100 MiB becomes one mask in under 32 MB', () => {
  const unit = TOKEN_BODY.slice(0, 32);

  async function measure({ createRedactor, require, sandboxExec }, { unit, command }) {
    await sandboxExec('exit 0');
    const before = process.resourceUsage().maxRSS;
    const block = Buffer.alloc(2 ** 16, unit);
    const output = command
      ? (await sandboxExec(command, { timeout: 600_000 })).stdout
      : await require('node:stream/promises').pipeline(
          ['got ghp_', ...Array(1600).fill(block), ' today\n'],
          createRedactor(),
          require('node:stream/consumers').text,
        );
    return { output, growth: (process.resourceUsage().maxRSS - before) * 1024 };
  }

  for (const [name, argument] of Object.entries({
    createRedactor: { unit },
    sandboxExec: { unit, command: fixture('flood', 100, 'got ghp_', unit, ' today\n') },
  })) {
    test(`through ${name}`, async (t) => {
      const { output, growth } = await inHost(t, measure, argument);
      assert.equal(output, `got ${MASKED_TOKEN} today\n`);
      assert.ok(growth < 32e6, `the host grew by ${growth} bytes`);
    });
  }
});
