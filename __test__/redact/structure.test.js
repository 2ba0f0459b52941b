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
    'a cell of many lines': `eve,"${'High St\n'.repeat(200)}",,admin`,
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

/** `print` makes a text with two passwords in it. */
function assertMasksBoth(print) {
  assert.equal(
    redactCredentials(print('Flamengo@1981', 'hunter22')),
    print('[REDACTED]', '[REDACTED]'),
  );
}

for (const [program, prefix] of Object.entries({
  'a diff that adds it': () => '+',
  'a diff that removes it': () => '-',
  'a diff that changes it': (index) => ' -+'[index],
  grep: () => 'db/users.csv:',
  'grep -n': (index) => `db/users.csv:${index + 9}:`,
  'cat -n': (index) => `     ${index + 1}\t`,
})) {
  test(`a column is masked in the output of ${program}`, () => {
    for (const rows of [
      (first, second) => ['id,user,password', `1,ann,${first}`, `2,bob,${second}`],
      (first, second) => ['password\tuser', `${first}\tann`, `${second}\tbob`],
    ]) {
      const prefixed = (row, index) => `${prefix(index)}${row}\n`;
      assertMasksBoth((first, second) => rows(first, second).map(prefixed).join(''));
    }
  });
}

test("a diff's table ends with its file", () => {
  const text = '+user,password\ndiff --git a/b.csv b/b.csv\n+ann,Leeds\n';
  assert.equal(redactCredentials(text), text);
});

test('a table of one column is masked past its empty and plain rows', () => {
  assertMasksBoth((first, second) => `password\nnone\n${first}\n\nlocked\n${second}\n`);
});

test('a column is masked after a cell that is too long to hold', () => {
  for (const cell of ['note '.repeat(4000), 'x'.repeat(50_000), `"${'a, b '.repeat(9000)}"`]) {
    assertMasksBoth((first, second) => `id,note,password\n1,${cell},${first}\n2,b,${second}\n`);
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

  test('hides stringData of any size that comes before its kind', () => {
    for (const count of [1, 900]) {
      const manifest = (value) =>
        `stringData:\n${`  greeting: ${value}\n`.repeat(count)}  notes: |\n    ${value}\nkind: Secret\n`;
      assert.equal(redactCredentials(manifest('open sesame now')), manifest('[REDACTED]'));
    }
  });

  test('is told from its schema', () => {
    const text = 'stringData:\n  description: Plain text\n  type: object\ntype:\n  type: string\n';
    assert.equal(redactCredentials(text), text);
  });

  test('is told from other data that ends the text', () => {
    const text = 'kind: ConfigMap\ndata:\n  mode: fast\n  port: "8080"\n  debug: True\n';
    assert.equal(redactCredentials(text), text);
  });
});
