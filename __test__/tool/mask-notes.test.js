// What a model is told of whose value a mask is, and of one that cannot be put back.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const needs = require('../support/needs');
const { keyRows } = require('../support/samples');
const { scratch } = require('../support/scratch');
const { newShell } = require('./support');

const MASK = /\[REDACTED:[a-z2-7]{6}\]/;
const VALUE = ['k7Qm', '2xVb', '9RtL', 'w4Zp', 'H6ns'].join('');

function shellWith(t, files, options) {
  const cwd = scratch(t);
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
  const { tools } = newShell(t, { cwd, ...options });
  return (command) => tools.shell.execute({ command });
}

/** The notes that start with a mask, without it. */
const notesIn = (reply) =>
  Array.from(
    reply.split('[output]')[0].matchAll(/^\[REDACTED:\w{6}\] (.*)$/gm),
    ([, note]) => note,
  );

describe('a note', { skip: needs.posixShell }, () => {
  test("names a bare value's variable, once", async (t) => {
    const run = shellWith(t, {}, { env: { API_TOKEN: VALUE } });
    assert.deepEqual(notesIn(await run('env | grep ^API_TOKEN=')), []);
    assert.deepEqual(notesIn(await run('echo $API_TOKEN')), ['is the variable API_TOKEN.']);
    assert.deepEqual(notesIn(await run('echo $API_TOKEN')), []);
    assert.deepEqual(notesIn(await run('echo $API_TOKEN | cut -c1-10')), [
      'is a part or another form of the variable API_TOKEN.',
    ]);
  });

  test('tells a template from a copy of the real file', async (t) => {
    const real = `DB_PASSWORD=${VALUE}\n`;
    const run = shellWith(t, {
      '.env': real,
      '.env.example': real,
      '.env.sample': 'DB_PASSWORD=changeme\n',
    });
    assert.deepEqual(notesIn(await run('cat .env')), []);
    assert.deepEqual(notesIn(await run('cat .env.example')), ['is DB_PASSWORD in .env.']);
    assert.deepEqual(notesIn(await run('cat .env.sample')), [
      'is a well-known default or placeholder.',
    ]);
  });
});

describe('a mask is refused', { skip: needs.posixShell }, () => {
  test('if its value is over 64 KiB, while one just under that comes back whole', async (t) => {
    const value = keyRows(1100).replaceAll('\n', '');
    const setting = (length) => `secret="${value.slice(0, length)}"\n`;
    const run = shellWith(
      t,
      { fits: setting(65_536), long: setting(65_537) },
      { redact: { files: [] } },
    );
    const [fits] = MASK.exec(await run('cat fits'));
    assert.match(await run(`cat <<'EOF' | cmp - fits\nsecret="${fits}"\nEOF`), /^Exit code 0/);
    const [long] = MASK.exec(await run('cat long'));
    assert.match(await run(`echo ${long}`), /longer than 64 KiB/);
  });

  test('once it is forgotten', async (t) => {
    const run = shellWith(t, {}, { maxOutput: 1_000_000 });
    const [first] = MASK.exec(await run('echo password=hunter0'));
    assert.match(await run(`test ${first} = hunter0`), /^Exit code 0/);
    for (const start of [1, 2001, 4001])
      await run(`seq -f 'password=x%gy' ${start} ${start + 1999}`);
    const reply = await run(`touch ran ${first}`);
    assert.match(reply, /forgotten/);
    assert.doesNotMatch(await run('ls'), /ran/);
  });
});
