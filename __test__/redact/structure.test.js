// A table or a manifest that is irregular, long or unfinished still hides its secrets.
const assert = require('node:assert/strict');
const { randomBytes } = require('node:crypto');
const { describe, test } = require('node:test');
const { redactCredentials } = require('../..');

describe('the rows of a CSV stay masked after', () => {
  for (const [name, row] of Object.entries({
    'a blank line': '',
    'empty cells': ',,,',
    'a short row': 'cal',
    'a row with a cell to spare': 'dee,Leeds,UK,,admin',
    'a cell of three lines': 'eve,"12 High St,\nFlat ""B"",\nLeeds",,admin',
    'a quote that is never closed': 'fay,"Leeds,,admin',
    'a comment': '# guests',
  })) {
    for (const lineEnd of ['\n', '\r\n', '\r']) {
      test(`${name}, with ${JSON.stringify(lineEnd)}`, () => {
        const table = (first, second) =>
          `name,address,password,role\nann,York,${first},admin\n${row}\nbob,Hull,${second},viewer\n`.replaceAll(
            '\n',
            lineEnd,
          );
        assert.equal(
          redactCredentials(table('hunter2', 'sunshine')),
          table('[REDACTED]', '[REDACTED]'),
        );
      });
    }
  }
});

describe('a Kubernetes Secret', () => {
  const LAYOUTS = {
    'as kubectl prints it': (data) => `apiVersion: v1\ndata:\n${entries(data)}kind: Secret\n`,
    'with its kind first': (data) => `apiVersion: v1\nkind: Secret\ndata:\n${entries(data)}`,
    'cut off before its kind': (data) => `apiVersion: v1\ndata:\n${entries(data)}`,
    'in JSON': (data) => `${JSON.stringify({ apiVersion: 'v1', data, kind: 'Secret' }, null, 4)}\n`,
  };
  const entries = (data) =>
    Object.entries(data)
      .map(([name, value]) => `  ${name}: ${value}\n`)
      .join('');

  for (const [layout, print] of Object.entries(LAYOUTS)) {
    for (const [size, lengths] of Object.entries({
      small: [20, 20],
      'of many entries': Array(900).fill(32),
      'with long entries': [20, 30_000, 20, 10_000, 40_000, 20],
    })) {
      test(`${layout}, ${size}`, () => {
        const values = lengths.map((length) => randomBytes(length).toString('base64'));
        const data = Object.fromEntries(values.map((value, index) => [`f${index}`, value]));
        const output = redactCredentials(print(data));
        const rest = output.replaceAll('[REDACTED]', '');
        assert.deepEqual(rest.match(/[\w+/]{11,}/g), null);
        assert.equal(rest.match(/f\d+"?:/g).length, values.length);
      });
    }
  }

  test('hides each line of a block of text', () => {
    const manifest = (line) => `kind: Secret\nstringData:\n  notes: |\n    ${line}\ntype: Opaque\n`;
    assert.equal(redactCredentials(manifest('open sesame')), manifest('[REDACTED]'));
  });

  test('is told from other data that ends the text', () => {
    const text = 'kind: ConfigMap\ndata:\n  mode: fast\n  port: "8080"\n  debug: True\n';
    assert.equal(redactCredentials(text), text);
  });
});
