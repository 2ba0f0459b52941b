const { createHash } = require('node:crypto');

// Made-up secrets are assembled here, so that no scanner finds one in the source.
const TOKEN_BODY = ['Zq7Xw2Kv9Jm4', 'Rb8Tn3Yc6Hd1', 'Pf5Lg0Ws7Vx2'].join('');
const TOKEN = ['ghp', TOKEN_BODY].join('_');
const MASKED_TOKEN = 'ghp_[REDACTED]';

/** The tools give each mask a name, which differs from session to session. */
const unnamed = (text) => text.replace(/\[REDACTED:[a-z2-7]{6}\]/g, '[REDACTED]');

/** Base64 rows that look like the inside of a private key. */
function keyRows(count) {
  return Array.from({ length: count }, (_, row) =>
    createHash('sha384').update(`row ${row}`).digest('base64'),
  ).join('\n');
}

const fence = (edge, kind = '') => `-----${edge} ${kind}PRIVATE KEY-----`;
const privateKey = (rows, kind) =>
  [fence('BEGIN', kind), keyRows(rows), fence('END', kind)].join('\n');

/** What `seq 1 last` prints. */
const numbers = (last) => Array.from({ length: last }, (_, i) => `${i + 1}\n`).join('');

module.exports = { MASKED_TOKEN, TOKEN, TOKEN_BODY, fence, keyRows, numbers, privateKey, unnamed };
