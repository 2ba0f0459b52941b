const assert = require('node:assert/strict');
const { generateKeyPairSync } = require('node:crypto');
const { describe, test } = require('node:test');
const { inspect } = require('node:util');
const { redactCredentials } = require('../..');
const { fence, keyRows, numbers } = require('../support/samples');

const rsa = generateKeyPairSync('rsa', { modulusLength: 2048 });
const ec = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const ed25519 = generateKeyPairSync('ed25519');

const pem = (key, type, more) => key.export({ format: 'pem', type, ...more }).trimEnd();
const locked = { cipher: 'aes-128-cbc', passphrase: 'open sesame' };
const base64 = (text) => Buffer.from(text).toString('base64');
const wrap = (text, width) => text.match(new RegExp(`.{1,${width}}`, 'g')).join('\n');
const pgpFence = (edge) => fence(edge, 'PGP ').replace('KEY', 'KEY BLOCK');
const openSshBody = wrap(base64('openssh-key-v1\0') + keyRows(5).replaceAll('\n', ''), 70);

const KEYS = {
  'RSA as PKCS #8': pem(rsa.privateKey, 'pkcs8'),
  'RSA as PKCS #1': pem(rsa.privateKey, 'pkcs1'),
  'encrypted PKCS #8': pem(rsa.privateKey, 'pkcs8', locked),
  'encrypted PKCS #1, with headers': pem(rsa.privateKey, 'pkcs1', locked),
  'EC as SEC 1': pem(ec.privateKey, 'sec1'),
  Ed25519: pem(ed25519.privateKey, 'pkcs8'),
  OpenSSH: [fence('BEGIN', 'OPENSSH '), openSshBody, fence('END', 'OPENSSH ')].join('\n'),
  PGP: [pgpFence('BEGIN'), '', keyRows(8), '=k3Xq', pgpFence('END')].join('\n'),
};

const eachLine = (prefix) => (key) => key.replace(/^/gm, prefix);
const FORMS = {
  'with CRLF': (key) => key.replaceAll('\n', '\r\n'),
  indented: eachLine('    '),
  'in a diff': eachLine('+'),
  'behind a log prefix': eachLine('web-1  | 12:00:01 '),
  'behind a grep prefix': eachLine('deploy/id.pem:7:'),
  'in JSON': (key) => JSON.stringify({ pem: key }),
  'in JSON in JSON': (key) => JSON.stringify(JSON.stringify({ pem: key })),
  'on one line': (key) => key.replaceAll('\n', ' '),
  'with no BEGIN line': (key) => key.slice(key.indexOf('\n') + 1),
  'with no END line': (key) => key.slice(0, key.lastIndexOf('\n')),
};

const [BEFORE, AFTER] = ['loading it now\n', '\nthe build goes on\n'];

/** Asserts that no 10 characters in a row of `rows` are left, and that the text around them is. */
function assertMasked(text, rows) {
  const output = redactCredentials(BEFORE + text + AFTER);
  assert.ok(output.startsWith(BEFORE) && output.endsWith(AFTER), output);
  assert.ok(rows.length > 0);
  for (const row of rows) {
    for (let start = 0; start + 10 <= row.length; start++) {
      assert.ok(!output.includes(row.slice(start, start + 10)), output);
    }
  }
  return output.slice(BEFORE.length, -AFTER.length);
}

for (const [kind, key] of Object.entries(KEYS)) {
  describe(kind, () => {
    const rows = key.split('\n').filter((line) => /^[\w+/=]+$/.test(line));

    test('becomes one mask', () => assert.equal(assertMasked(key, rows), '[REDACTED]'));

    for (const [form, print] of Object.entries(FORMS)) {
      test(form, () => assertMasked(print(key), rows));
    }

    test('leaves JSON valid', () => {
      const json = redactCredentials(JSON.stringify({ pem: key, after: 1 }));
      assert.deepEqual(JSON.parse(json), { pem: '[REDACTED]', after: 1 });
    });

    test('in base64, at each alignment, on one line or in rows', () => {
      for (const encoded of ['', ' ', '  '].map((lead) => base64(`${lead}${key}\n`))) {
        for (const text of [encoded, wrap(encoded, 76)]) assertMasked(text, text.split('\n'));
      }
    });
  });
}

test('a PuTTY key loses its private lines and keeps its public ones', () => {
  const [first, second, ...rest] = keyRows(5).split('\n');
  const head = `PuTTY-User-Key-File-3: ssh-rsa\nPublic-Lines: 2\n${first}\n${second}\nPrivate-Lines: 3\n`;
  assert.equal(assertMasked(head + rest.join('\n'), rest), `${head}[REDACTED]`);
});

test('a BEGIN line with no key after it swallows nothing', () => {
  const rest = `\n${numbers(10_000)}done\n`;
  assert.ok(redactCredentials(fence('BEGIN') + rest) === `[REDACTED]${rest}`);
});

test('public keys and certificates stay, even beside a private key', () => {
  const edge = (word) => `-----${word} CERTIFICATE-----`;
  const certificate = [edge('BEGIN'), keyRows(12), edge('END')].join('\n');
  const publicKeys = [rsa, ec, ed25519].map(({ publicKey }) => pem(publicKey, 'spki'));
  for (const text of [certificate, pem(rsa.publicKey, 'pkcs1'), ...publicKeys]) {
    assert.equal(
      redactCredentials([text, KEYS['EC as SEC 1'], text].join('\n')),
      [text, '[REDACTED]', text].join('\n'),
    );
  }
});

test('only the private members of a JSON Web Key are masked, however it is printed', () => {
  const fields = (key, print) => Object.entries(key).map(print);
  const printers = [
    (key) => inspect(key),
    (key) => fields(key, ([name, value]) => `${name}: ${value}\n`).join(''),
    (key) => `{${fields(key, ([name, value]) => `'${name}': '${value}'`).join(', ')}}`,
  ];
  for (const { privateKey } of [rsa, ec, ed25519]) {
    const key = privateKey.export({ format: 'jwk' });
    const secrets = ['d', 'p', 'q', 'dp', 'dq', 'qi'].flatMap((name) => key[name] ?? []);
    for (const text of printers.map((print) => print(key))) {
      const output = redactCredentials(text);
      assert.ok(secrets.every((secret) => !output.includes(secret.slice(-12))));
      assert.match(output, /kty'?: '?(RSA|EC|OKP)/);
    }
  }
});
