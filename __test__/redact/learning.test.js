// What redaction comes to know by itself: from dotenv files, from output, and from variables that hold more.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { createSession, redactCredentials, sandboxExec } = require('../..');
const { fixture } = require('../support/commands');
const { scratch } = require('../support/scratch');
const needs = require('../support/needs');
const { assertResult, printed } = require('../support/results');

const VALUE = ['k7Qm', '2xVb', '9RtL', 'w4Zp', 'H6ns'].join('');
const OTHER = [...VALUE].reverse().join('');
const MASK = '[REDACTED]';

function project(t, files) {
  const folder = scratch(t);
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
  return folder;
}

const shown = async (text, options) => (await printed(text, options)).stdout;

function sessionOf(t, options) {
  const session = createSession(options);
  t.after(() => session.close());
  return session;
}

const shownIn = async (session, input) => (await session.exec(fixture('cat'), { input })).stdout;

describe("a run knows the secrets of its directory's dotenv files", () => {
  for (const [name, text] of Object.entries({
    plain: `PORT=3000\nAPI_TOKEN=${VALUE}\n`,
    'with a BOM and CRLF': `\ufeffAPI_TOKEN=${VALUE}\r\n`,
    'exported, quoted and commented': `# keys\nexport API_TOKEN = "${VALUE}" # rotated\n`,
    'in UTF-16': Buffer.from(`\ufeffAPI_TOKEN='${VALUE}'\r\n`, 'utf16le'),
    'inside a URL': `DATABASE_URL=postgres://app:${VALUE}@db/shop`,
  })) {
    test(name, async (t) => {
      const cwd = project(t, { '.env.local': text });
      assert.equal(await shown(`3000 ${VALUE}\n`, { cwd }), `3000 ${MASK}\n`);
    });
  }

  test('but not what is no secret, or reads as words', async (t) => {
    const cwd = project(t, {
      '.env': `BUILD=${VALUE}\nPOSTGRES_PASSWORD=acme-shop\nMAIL_PASSWORD=null\n`,
      '.env.example': `API_TOKEN=${OTHER}\n`,
    });
    const text = `${VALUE} ${OTHER} src/acme-shop/\nMAIL_PASSWORD=null\n`;
    assert.equal(await shown(text, { cwd }), text);
  });

  test('or those of the files that it is given, and only those', async (t) => {
    const cwd = project(t, { '.env': `A_TOKEN=${VALUE}`, keys: `B_TOKEN=${OTHER}` });
    const withFiles = (files) => shown(`${VALUE} ${OTHER}\n`, { cwd, redact: { files } });
    assert.equal(await withFiles(['keys', 'absent', '.']), `${VALUE} ${MASK}\n`);
    assert.equal(await withFiles([]), `${VALUE} ${OTHER}\n`);
  });

  test('up to a mebibyte of each', async (t) => {
    const filler = `# ${'.'.repeat(2 ** 20)}\n`;
    const cwd = project(t, { '.env': `A_TOKEN=${VALUE}\n${filler}B_TOKEN=${OTHER}\n` });
    assert.equal(await shown(`${VALUE} ${OTHER}\n`, { cwd }), `${MASK} ${OTHER}\n`);
  });

  test('through a link, and past a pipe', { skip: needs.posixShell }, async (t) => {
    const cwd = project(t, { real: `API_TOKEN=${VALUE}` });
    execFileSync('mkfifo', [path.join(cwd, '.env')]);
    fs.symlinkSync('real', path.join(cwd, '.env.local'));
    assertResult(await sandboxExec(`rm real; echo ${VALUE}`, { cwd }), { stdout: `${MASK}\n` });
  });
});

test('the text functions read only the files that they are given', (t) => {
  const cwd = project(t, { '.env': `API_TOKEN=${VALUE}` });
  const before = process.cwd();
  process.chdir(cwd);
  try {
    assert.equal(redactCredentials(VALUE, {}), VALUE);
    assert.equal(redactCredentials(VALUE, { files: ['.env'] }), MASK);
  } finally {
    process.chdir(before);
  }
});

describe('a session', () => {
  test('reads a changed file again, and keeps what it has read', async (t) => {
    const cwd = project(t, { '.env': `API_TOKEN=${VALUE}` });
    const session = sessionOf(t, { cwd });
    const both = `${VALUE} ${OTHER}\n`;
    assert.equal(await shownIn(session, both), `${MASK} ${OTHER}\n`);
    fs.writeFileSync(path.join(cwd, '.env'), `API_TOKEN=${OTHER}`);
    assert.equal(await shownIn(session, both), `${MASK} ${MASK}\n`);
    fs.rmSync(path.join(cwd, '.env'));
    assert.equal(await shownIn(session, both), `${MASK} ${MASK}\n`);
  });

  test('knows what an earlier call learned, which nobody else does', async (t) => {
    const session = sessionOf(t);
    await shownIn(session, `password: ${VALUE}\n`);
    assert.equal(await shownIn(session, `got ${VALUE}\n`), `got ${MASK}\n`);
    assert.equal(await shownIn(sessionOf(t), `got ${VALUE}\n`), `got ${VALUE}\n`);
  });

  test('knows what a running job has shown in a read', async (t) => {
    const session = sessionOf(t);
    const job = session.spawn(fixture('cat'));
    await job.write(`password: ${VALUE}\nready\n`);
    await job.read({ wait: 60_000, until: 'ready' });
    assert.equal(await shownIn(session, `got ${VALUE}\n`), `got ${MASK}\n`);
  });
});

describe('a guess masks only the secret when the file that a command shows has', () => {
  const salt = VALUE.slice(0, 16);
  for (const [name, [before, secret, after]] of Object.entries({
    "a user's name for a password": [
      'shopfront:\n  user: shopfront\n  password: ',
      'shopfront',
      '\nstarting shopfront\n',
    ],
    'a made-up token with words in it': [
      'getAccessToken();\ntoken = "',
      `${VALUE}AccessToken9R`,
      '";\nsetAccessToken(token);\n',
    ],
    'a hash': [
      'use argon2id\n"password": "',
      `$argon2id$v=19$m=64,t=4,p=8$${salt}$${OTHER}${VALUE}`,
      '"\nuse argon2id\n',
    ],
  })) {
    test(name, { skip: needs.posixShell }, async (t) => {
      const cwd = project(t, { notes: before + secret + after });
      const { stdout } = await sessionOf(t, { cwd }).exec('cat notes');
      assert.equal(stdout, before + MASK + after);
    });
  }
});

describe('a stream', () => {
  test('learns a word that it has shown before, but not as a field', () => {
    const text = (value) => `shopfront\npassword: ${value}\ntried ${value}\n`;
    assert.equal(redactCredentials(text('shopfront')), text(MASK));
  });

  test('learns the same however it is chunked', async () => {
    const input = 'user: shopfront\npassword: shopfront\nstarting shopfront\n';
    const stdout = `user: shopfront\npassword: ${MASK}\nstarting shopfront\n`;
    assertResult(await sandboxExec(fixture('drip'), { input }), { stdout });
  });

  test('knows a value from where a sure rule masked it', () => {
    const text = (first, rest) => `${first}\nDB_PASSWORD=${rest}\n[ -z ${rest} ]\n`;
    assert.equal(redactCredentials(text(VALUE, VALUE)), text(VALUE, MASK));
  });

  test('masks a value that reads as words only beside its key', () => {
    const text = (value) => `POSTGRES_PASSWORD=${value}\nsrc/acme-shop/\n`;
    assert.equal(redactCredentials(text('acme-shop')), text(MASK));
  });

  test('learns nothing that is allowed', () => {
    const text = `password=${VALUE}\n${VALUE}\n`;
    assert.equal(redactCredentials(text, { allow: [VALUE] }), text);
  });

  const lastLine = (values) => {
    const text = `${values.map((value) => `secret=${value};\n`).join('')}${values[255]} ${values[256]}\n`;
    return redactCredentials(text).split('\n').at(-2);
  };

  test('learns the first 256 values', () => {
    const hash = (index) => createHash('sha256').update(`${index}`).digest('hex').slice(0, 24);
    const values = Array.from({ length: 257 }, (_, index) => hash(index));
    assert.equal(lastLine(values), `${MASK} ${values[256]}`);
  });

  test('masks what a later value shares with those', () => {
    const values = Array.from({ length: 257 }, (_, index) => `${VALUE}${1000 + index}`);
    assert.match(lastLine(values), /^\[REDACTED\] \[REDACTED\]\d{1,4}$/);
  });
});

describe('a variable', () => {
  test('that reads as words is masked only beside its key', async () => {
    const env = { POSTGRES_PASSWORD: 'acme-shop' };
    assert.equal(await shown('src/acme-shop/\n', { env }), 'src/acme-shop/\n');
  });

  test('that holds a dotenv file gives away its values', async () => {
    const env = { APP_SECRET: `MODE=production\nMAILER="${VALUE}"\n` };
    assert.equal(await shown(`production ${VALUE}\n`, { env }), `production ${MASK}\n`);
  });
});
