// Seeded made-up values, and the small builders that the redaction case files share.
import { createHash, createHmac } from 'node:crypto';

const DIGITS = '0123456789';
const SMALL = 'abcdefghijklmnopqrstuvwxyz';
const CAPITALS = SMALL.toUpperCase();
const ALPHANUMERIC = CAPITALS + SMALL + DIGITS;
const WORDS =
  `anchor bramble cobalt drizzle ember falcon glacier harbour indigo juniper kettle lantern
  marmot nutmeg orchid pebble quiver raven saffron thimble umber velvet walnut zephyr`.split(/\s+/);

export const base64 = (data) => Buffer.from(data).toString('base64');
export const base64url = (data) => Buffer.from(data).toString('base64url');

/** A smaller generator, which draws a whole string from one hash of `label`. */
export function hashed(label) {
  let block = 0;
  const bytes = (n) =>
    createHash('shake256', { outputLength: n }).update(`${label}/${block++}`).digest();
  const from = (alphabet) => (n) =>
    Array.from(bytes(n), (byte) => alphabet[byte % alphabet.length]).join('');
  const [lower, alnum, hex] = [SMALL, ALPHANUMERIC, `${DIGITS}abcdef`].map(from);
  const num = (n) => from(DIGITS.slice(1))(1) + from(DIGITS)(n - 1);
  const password = () => from(CAPITALS)(1) + lower(3) + num(2) + alnum(14);
  return { bytes, from, num, hex, lower, alnum, password };
}

/** A generator whose values depend on `label` alone. */
export function random(label) {
  let counter = 0;
  const below = (limit) =>
    createHmac('sha256', label).update(String(counter++)).digest().readUInt32BE() % limit;
  const pick = (items) => items[below(items.length)];
  const repeat = (count, make) => Array.from({ length: count }, make);
  const drawn = (alphabet) => (length) => repeat(length, () => pick(alphabet)).join('');
  const r = {
    pick,
    bytes: (length) => Buffer.from(repeat(length, () => below(256))),
    digits: (length) => pick(DIGITS.slice(1)) + drawn(DIGITS)(length - 1),
    hex: drawn(`${DIGITS}abcdef`),
    letters: drawn(SMALL),
    small: drawn(SMALL + DIGITS),
    capitals: drawn(CAPITALS + DIGITS),
    alnum: drawn(ALPHANUMERIC),
    base32: drawn(`${CAPITALS}234567`),
    urlSafe: (length) => r.alnum(1) + drawn(`${ALPHANUMERIC}_-`)(length - 2) + r.alnum(1),
    base64: (byteCount) => base64(r.bytes(byteCount)),
    uuid: () => [r.hex(8), r.hex(4), `4${r.hex(3)}`, `9${r.hex(3)}`, r.hex(12)].join('-'),
    /** As a password manager makes one. */
    password: () => pick(CAPITALS) + r.letters(2) + r.digits(1) + r.alnum(10 + below(9)),
    /** As a person makes one. */
    memorable: () =>
      `${pick(WORDS).replace(/^./, (first) => first.toUpperCase())}${pick(WORDS)}${r.digits(2)}!`,
    /** With punctuation that needs no escape inside quotes. */
    symbols: () => r.alnum(4) + pick('!*^~') + r.alnum(3) + pick('#%+?') + r.digits(1) + r.alnum(9),
    phrase: (separator = ' ') => repeat(5, () => pick(WORDS)).join(separator),
    /** Base64 rows that start as a DER sequence does. */
    der: (byteCount) => {
      const header = Buffer.from([0x30, 0x82, byteCount >> 8, byteCount & 255]);
      return wrap(base64(Buffer.concat([header, r.bytes(byteCount)])), 64);
    },
  };
  return r;
}

export const wrap = (text, width) => text.match(new RegExp(`.{1,${width}}`, 'g')).join('\n');
export const mapLines = (text, change) => text.split('\n').map(change).join('\n');
export const colour = (code, text) => `\x1b[${code}m${text}\x1b[0m`;

const DASHES = '-'.repeat(5);
export const privateLabel = (type) => [type, 'PRIVATE', 'KEY'].filter(Boolean).join(' ');
export const RSA = privateLabel('RSA');
export const EC = privateLabel('EC');
export const PKCS8 = privateLabel();
export const OPENSSH = privateLabel('OPENSSH');
export const begin = (label) => `${DASHES}BEGIN ${label}${DASHES}`;
export const end = (label) => `${DASHES}END ${label}${DASHES}`;
export const pem = (label, body) => [begin(label), body, end(label)].join('\n');

// Places where a token turns up with no key name beside it.
const TOKEN_SETTINGS = [
  (token) => token,
  (token) => `Error: 401 Unauthorized (sent ${token})`,
  (token) => `argv: [ 'node', 'sync.js', '${token}' ]`,
  (token) => `2025-03-04T09:12:44Z DEBUG client ready, using ${token}`,
  (token) => `{"level":"warn","args":["${token}"],"attempt":2}`,
  (token) => `notes.txt:7:${token}`,
  (token) => `| staging | ${token} | 2025-03-04 |`,
  (token) => `bash: ${token}: command not found`,
];

/**
 * Builds leak cases. `tokens` maps a name to `(r) => [before, secret, after?]`. Every other table maps
 * a name to `[make, print]`, or to `print` alone when the secret is a password.
 */
export function buildLeakCases(label, { tokens, ...tables }) {
  const tokenCases = Object.entries(tokens).map(([name, make], index) => {
    const id = `token/${name}`;
    const parts = make(random(`${label}/${id}`));
    const print = TOKEN_SETTINGS[index % TOKEN_SETTINGS.length];
    return { id, kind: 'token', text: `${print(parts.join(''))}\n`, secret: parts[1] };
  });
  const otherCases = Object.entries(tables).flatMap(([kind, table]) =>
    Object.entries(table).map(([name, entry]) => {
      const id = `${kind}/${name}`;
      const r = random(`${label}/${id}`);
      const [make, print] = Array.isArray(entry) ? entry : [r.password, entry];
      const secret = make(r);
      return { id, kind, text: `${print(secret, r)}\n`, secret };
    }),
  );
  return [...tokenCases, ...otherCases];
}

export const buildCleanCases = (texts) =>
  Object.entries(texts).map(([id, text]) => ({ id, text: `${text}\n` }));

// Makers of secrets, for the tables.
export const hex = (length) => (r) => r.hex(length);
export const alnum = (length) => (r) => r.alnum(length);
export const urlSafe = (length) => (r) => r.urlSafe(length);
export const encodedBytes = (byteCount) => (r) => r.base64(byteCount);
export const der = (byteCount) => (r) => r.der(byteCount);
export const rows = (byteCount, width) => (r) => wrap(r.base64(byteCount), width);
export const uuid = (r) => r.uuid();
export const memorable = (r) => r.memorable();
export const symbols = (r) => r.symbols();
export const phrase = (r) => r.phrase();
export const basicCredentials = (r) => base64(`${r.letters(5)}:${r.password()}`);
