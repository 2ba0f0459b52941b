// A secret is known by where it came from, on every way out.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { createSession, redactCredentials, sandboxExec } = require('../..');
const needs = require('../support/needs');
const { scratch } = require('../support/scratch');

const RANDOM = ['k7Qm', '2xVb', '9RtL', 'w4Zp', 'H6ns', 'c3Yd'].join('');
const OTHER = [...RANDOM].reverse().join('');
const MASK = '[REDACTED]';
const CHOSEN = [
  ['tig', 'er7'],
  ['purple', 'monkey', 'dishwasher'],
  ['correct horse ', 'battery'],
  ['plum-orchard', '-81'],
  ['Rio%{', 'x}2019'],
  ['4821', '97350316'],
  ['coração ', 'de leão'],
  ["it's $a ", '"pass"!'],
].map((parts) => parts.join(''));
const unix = { skip: needs.posixShell };

function project(t, files) {
  const folder = scratch(t);
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

function sessionOf(t, options) {
  const session = createSession({ shell: 'bash', ...options });
  t.after(() => session.close());
  return session;
}

const output = async (command, options) =>
  (await sandboxExec(command, { shell: 'bash', ...options })).stdout;

/** Whether 8 characters in a row of `secret` are in `text`, with or without what lies between them. */
function leaks(text, secret) {
  const packed = text.replace(/\s/g, '');
  return [secret, Buffer.from(secret).toString('hex')].some((form, index) => {
    const length = 8 << index;
    return [...form.slice(length - 1)].some((_, at) =>
      packed.includes(form.slice(at, at + length)),
    );
  });
}

describe('a chosen password in a secret variable', unix, () => {
  for (const password of CHOSEN) {
    test(`is masked however the shell prints it: ${password}`, async () => {
      for (const LC_ALL of ['C', 'C.UTF-8']) {
        const command =
          'printenv DB_PASSWORD; printf "%q\\n" "$DB_PASSWORD"; X=$DB_PASSWORD; declare -p X';
        const text = await output(command, { env: { DB_PASSWORD: password, LC_ALL } });
        assert.equal(text.replace(/\$?['"]/g, ''), `${MASK}\n${MASK}\ndeclare -- X=${MASK}\n`);
      }
    });
  }

  test('stays inside a path or a longer name', async () => {
    const text = '/srv/shopfront shopfront/a shopfront-api my_shopfront shopfront.js shopfronts\n';
    const env = { DB_PASSWORD: 'shopfront' };
    assert.equal(await output('cat', { env, input: text }), text);
    const input = 'tried shopfront. (shopfront) “shopfront” app/shopfront@db\n';
    assert.equal(await output('cat', { env, input }), input.replaceAll('shopfront', MASK));
  });

  test('is masked there too if no name looks like it', async () => {
    for (const DB_PASSWORD of [['Wint3r', 'Harbor'].join('-'), ['hunter', 'xyz'].join('2')]) {
      const line = 'echo "7z -p$DB_PASSWORD /login/$DB_PASSWORD $DB_PASSWORD"done';
      const text = await output(line, { env: { DB_PASSWORD } });
      assert.equal(text, `7z -p${MASK} /login/${MASK} ${MASK}done\n`);
    }
  });

  test('is masked after a short flag, wherever that stands', async () => {
    const input = '-pshopfront\n-pshopfront ["-pshopfront"]\n';
    const text = await output('cat', { env: { DB_PASSWORD: 'shopfront' }, input });
    assert.equal(text, input.replaceAll('shopfront', MASK));
  });

  test("stays if it is a default, or a user's or a database's name", async () => {
    const input = 'changeme quince medlar\n';
    const env = {
      A_PASSWORD: 'changeme',
      DB_USER: 'quince',
      DB_PASSWORD: 'quince',
      DATABASE_URL: 'postgres://app:medlar@db/medlar',
    };
    assert.equal(await output('cat', { env, input }), input);
  });
});

describe('a dotenv file counts', unix, () => {
  const [password] = CHOSEN;
  const dotenv = `DB_PASSWORD=${password}\n`;
  const app = `echo ${password}`;

  test('in a folder that the line names', async (t) => {
    const cwd = project(t, { 'api/.env': dotenv, 'api/app': app });
    assert.equal(await output('cd api && sh app', { cwd }), `${MASK}\n`);
    assert.equal(await output('sh api/app', { cwd }), `${MASK}\n`);
  });

  test("in a parent, up to the repository's root and no further", async (t) => {
    const top = project(t, {
      '.env': `A_TOKEN=${RANDOM}`,
      'r/.git': '',
      'r/.env.qa': dotenv,
      'r/a/b/app': app,
    });
    assert.equal(
      await output(`sh app; echo ${RANDOM}`, { cwd: path.join(top, 'r/a/b') }),
      `${MASK}\n${RANDOM}\n`,
    );
  });

  test('with a setting that was commented out, but not with a remark or an example', async (t) => {
    const remarks = '# The password: 8 letters\n# API_KEY=yourkeyhere\n';
    const cwd = project(t, { '.env': `${remarks}# API_TOKEN=${RANDOM}\n#${dotenv}` });
    const text = await output('cut -d= -f2 .env', { cwd });
    assert.equal(text, `# The password: 8 letters\nyourkeyhere\n${MASK}\n${MASK}\n`);
  });

  test("and so does the project's own .npmrc", async (t) => {
    const cwd = project(t, { '.npmrc': `//registry.test/:_authToken=${RANDOM}\n` });
    assert.equal(await output('cat', { cwd, input: RANDOM }), MASK);
  });

  test('among hundreds of other files', async (t) => {
    const others = Array.from({ length: 600 }, (_, index) => [`file${index}`, '']);
    const cwd = project(t, { ...Object.fromEntries(others), '.env.qa': dotenv, app });
    assert.equal(await output('sh app', { cwd }), `${MASK}\n`);
  });

  test("and sourcing it does not hide a user's name that is also the password", async (t) => {
    const cwd = project(t, { '.env': 'POSTGRES_USER=shopfront\nPOSTGRES_PASSWORD=shopfront\n' });
    const { stdout } = await sessionOf(t, { cwd }).exec('set -a; . ./.env; echo $POSTGRES_USER');
    assert.equal(stdout, 'shopfront\n');
  });

  test('when it is sourced', async (t) => {
    const cwd = project(t, { '.envrc': `export TOKEN=${RANDOM}\n` });
    assert.equal(await output('source .envrc; echo $TOKEN', { cwd }), `${MASK}\n`);
  });

  test("further down in a session's project", async (t) => {
    const cwd = project(t, { 'apps/web/.env': dotenv, dev: app });
    assert.equal((await sessionOf(t, { cwd }).exec('sh dev')).stdout, `${MASK}\n`);
  });

  test('for the redact command, as its variables do', (t) => {
    const { stdout } = spawnSync(
      process.execPath,
      [require.resolve('../../js/cli/bin.js'), 'redact'],
      {
        cwd: project(t, { '.env': dotenv }),
        env: { ...process.env, FIXTURE_TOKEN: RANDOM },
        input: `${password} ${RANDOM}\n`,
        encoding: 'utf8',
      },
    );
    assert.equal(stdout, `${MASK} ${MASK}\n`);
  });

  test('or the call is refused, when descriptors have run out', (t) => {
    const cwd = project(t, { '.env': dotenv });
    const script = `
      const { sandboxExec } = require(${JSON.stringify(require.resolve('../..'))});
      const fs = require('node:fs');
      (async () => {
        await Promise.all([1, 2, 3].map(() => sandboxExec('true')));
        // The first tries may find no thread ready. Or they find descriptors that a job has only now
        // closed, and then they run, and must know the secret.
        const held = [];
        let error, stdout;
        for (let tries = 0; tries < 100 && !/secrets/.test(error); tries++) {
          try { fs.unlinkSync('ran'); } catch {}
          try { for (;;) held.push(fs.openSync('/dev/null')); } catch {}
          ({ error, stdout } = await sandboxExec('touch ran; echo ${password}'));
          require('node:assert').ok(['', '${MASK}\\n'].includes(stdout));
        }
        held.forEach((descriptor) => fs.closeSync(descriptor));
        console.log(error);
      })();`;
    const limited = ['-c', 'ulimit -n 128; exec "$0" -e "$1"', process.execPath, script];
    const { stdout } = spawnSync('sh', limited, { cwd, encoding: 'utf8' });
    assert.match(stdout, /^cannot read the files that may hold secrets: Too many open files/i);
    assert.deepEqual(fs.readdirSync(cwd), ['.env']);
  });
});

describe('a file that the line names', unix, () => {
  const field = `node -p "require('./config.json').db.password"`;
  for (const password of [...CHOSEN, RANDOM]) {
    test(`gives away its password: ${password}`, async (t) => {
      const cwd = project(t, { 'config.json': JSON.stringify({ db: { user: 'app', password } }) });
      assert.equal(await output(field, { cwd }), `${MASK}\n`);
    });
  }

  test('may be a module, which has no extension there', async (t) => {
    const cwd = project(t, {
      'config.json': JSON.stringify({ password: CHOSEN[1] }),
      'app/settings.py': `DB_PASSWORD = "${CHOSEN[1]}"\n`,
    });
    assert.equal(await output(`node -p "require('./config').password"`, { cwd }), `${MASK}\n`);
    const line = 'cat; : "from app.settings import DB_PASSWORD"';
    assert.equal(await output(line, { cwd, input: CHOSEN[1] }), MASK);
  });

  test('may be settings written as code, with a short password too', async (t) => {
    for (const password of [CHOSEN[1], 'lua7']) {
      const cwd = project(t, {
        'settings.py': `DATABASES = {\n    'PASSWORD': '${password}',\n}\n`,
        'db.config.js': `module.exports = {\n  password: '${password}',\n};\n`,
      });
      const field = `node -p "require('./db.config').password"`;
      assert.equal(await output(field, { cwd }), `${MASK}\n`);
      assert.equal(await output(`cut -s -d"'" -f4 settings.py`, { cwd }), `${MASK}\n`);
    }
  });

  test('may be under a folder that only the shell knows', async (t) => {
    const cwd = project(t, { 'a/c.yml': `password: ${CHOSEN[1]}\n` });
    for (const path of ['"$PWD/a/c.yml"', '"$(pwd)/a/c.yml"', '$D/c.yml']) {
      assert.equal(await output(`D=a; cut -d" " -f2 ${path}`, { cwd }), `${MASK}\n`, path);
    }
  });

  test('may hold nothing but the secret', async (t) => {
    const cwd = project(t, { 'db_password.txt': `${CHOSEN[1]}\n`, 'commit.txt': `${RANDOM}\n` });
    assert.equal(await output('cat *.txt', { cwd }), `${RANDOM}\n${MASK}\n`);
  });

  test('gives a session its random values, and only that call its chosen ones', async (t) => {
    const cwd = project(t, { 'config.yml': `password: ${CHOSEN[1]}\napi_key: ${RANDOM}\n` });
    const session = sessionOf(t, { cwd });
    assert.equal((await session.exec('cut -d" " -f2 config.yml')).stdout, `${MASK}\n${MASK}\n`);
    const input = `${CHOSEN[1]} ${RANDOM}\n`;
    assert.equal((await session.exec('cat', { input })).stdout, `${CHOSEN[1]} ${MASK}\n`);
  });

  test("cannot push out a variable's secret, however many it has", async (t) => {
    const fixture = (file) =>
      Array.from({ length: 900 }, (_, line) => `api_key: ${OTHER}${file}x${line}\n`).join('');
    const files = [1, 2, 3, 4, 5, 6].map((file) => [`${file}.yml`, fixture(file)]);
    const session = sessionOf(t, { cwd: project(t, { ...Object.fromEntries(files), k: RANDOM }) });
    await session.exec('export MY_TOKEN=$(cat k)');
    await session.exec('wc -l *.yml');
    assert.equal((await session.exec('echo $MY_TOKEN')).stdout, `${MASK}\n`);
  });

  test('is not read under files: []', async (t) => {
    const cwd = project(t, { 'config.json': JSON.stringify({ db: { password: RANDOM } }) });
    assert.equal(await output(field, { cwd, redact: { files: [] } }), `${RANDOM}\n`);
  });
});

describe("a home's credential file counts, though the line does not name it", unix, () => {
  const password = CHOSEN[3];
  const login = Buffer.from(`ann:${password}`).toString('base64');
  for (const [file, text] of Object.entries({
    '.aws/credentials': `[default]\naws_secret_access_key = ${password}\n`,
    '.npmrc': `//registry.example.com/:_authToken=${password}\n`,
    '.netrc': `machine example.com\n  login ann\n  password ${password}\n`,
    '.pgpass': `db.example.com:7001:shop:ann:${password}\n`,
    '.git-credentials': `https://ann:${password}@example.com\n`,
    '.docker/config.json': JSON.stringify({ auths: { 'example.com': { auth: login } } }),
  })) {
    test(file, async (t) => {
      const env = { HOME: project(t, { [file]: text }) };
      assert.equal(await output('cat', { env, input: `ann ${password}\n` }), `ann ${MASK}\n`);
    });
  }
});

describe('a value that becomes known late is masked', unix, () => {
  test('in a job that was already running', async (t) => {
    const cwd = scratch(t);
    const session = sessionOf(t, { cwd });
    let live = '';
    const job = session.spawn('cat', {
      onOutput: (text) => {
        live += text;
      },
    });
    await job.write('ready\n');
    await job.read({ wait: 60_000, until: 'ready' });
    await session.exec('cat', { input: `API_TOKEN=${RANDOM}\n` });
    await job.write(`now ${RANDOM}\n`);
    job.closeInput();
    assert.equal((await job.wait()).stdout, `ready\nnow ${MASK}\n`);
    assert.equal(live, `ready\nnow ${MASK}\n`);
  });

  test('in the result and the log, when it is stored after it was printed', async (t) => {
    const [cwd, logDir] = [scratch(t), scratch(t)];
    const command =
      'read N; echo "rotated to $N"; seq 3000; echo "to $N"; seq 3000; echo "JWT_SECRET=$N" >>.env.local';
    const { stdout, truncated } = await sandboxExec(command, { cwd, logDir, input: `${RANDOM}\n` });
    assert.ok(stdout.startsWith(`rotated to ${MASK}\n1\n`), stdout);
    const numbers = Array.from({ length: 3000 }, (_, index) => `${index + 1}\n`).join('');
    assert.equal(
      fs.readFileSync(truncated.stdout.logFile, 'utf8'),
      `rotated to ${MASK}\n${numbers}to ${MASK}\n${numbers}`,
    );
    assert.equal(fs.readdirSync(logDir).length, 1);
  });

  test('in live output, once it is stored', async (t) => {
    let live = '';
    const onOutput = (text) => {
      live += text;
    };
    await sandboxExec('read N; echo "JWT_SECRET=$N" >.env; echo "to $N"', {
      cwd: scratch(t),
      input: `${RANDOM}\n`,
      onOutput,
    });
    assert.equal(live, `to ${MASK}\n`);
  });

  test('on the other stream, whichever came first', async () => {
    const command = 'read A B; echo "$A" >&2; echo "password=$A secret=$B"; echo "$B" >&2';
    const { stderr } = await sandboxExec(command, { input: `${RANDOM} ${OTHER}\n` });
    assert.equal(stderr, `${MASK}\n${MASK}\n`);
  });

  test('within the budget, though masks are longer than the password', async () => {
    const command = 'for i in $(seq 600); do echo tiger7; done; echo DB_PASSWORD=tiger7 >&2';
    const { stdout, truncated } = await sandboxExec(command);
    assert.doesNotMatch(stdout, /tiger7/);
    assert.ok(stdout.length <= 5120 && truncated.stdout.omittedBytes > 0);
  });
});

describe('no 8 characters of a random value come', unix, () => {
  const env = { API_TOKEN: RANDOM };
  const through = (filter) => [`echo "token is $API_TOKEN" | ${filter}`, filter.split(' ')[0]];
  for (const [command, program = 'sh'] of [
    ...[
      'xxd',
      'xxd -p',
      'xxd -g1',
      'od -c',
      'od -An -c',
      'od -An -tx1',
      'od -tx1z',
      'od -c | tail -3',
      'hexdump -C',
      'fold -w10',
      'fold -w20',
      'head -c 21',
      'tail -c 12',
      'cut -c14-25',
    ].map(through),
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the shell's
    ['echo ${API_TOKEN:0:10} ${API_TOKEN:7:8}x'],
  ]) {
    test(`through ${command}`, { skip: needs.program(program) }, async () => {
      const bare = spawnSync('bash', ['-c', command], {
        env: { ...process.env, ...env },
        encoding: 'utf8',
      });
      assert.ok(leaks(bare.stdout, RANDOM), 'the command shows none');
      const text = await output(command, { env });
      assert.ok(!leaks(text, RANDOM), text);
    });
  }

  test('from far into a dump', async () => {
    for (const lines of [2000, 20_000, 400_000]) {
      const command = `{ head -c 9001 /dev/zero; seq ${lines}; echo $API_TOKEN; } | od -c | tail -4`;
      const text = await output(command, { env });
      assert.ok(!leaks(text, RANDOM) && text.split(MASK).length > 2, text);
    }
  });

  test('in an error of the shell that sourced it', async (t) => {
    const cwd = project(t, { '.env': `DB_PASSWORD=x9!&${RANDOM}\n` });
    const { stderr } = await sandboxExec('source .env', { cwd, shell: 'bash' });
    assert.match(stderr, /: \[REDACTED\]: command not found/);
  });

  test('but the ordinary words in front of it do', async () => {
    const input = 'acme_production_db\n';
    assert.equal(
      await output('cat', { input, env: { API_TOKEN: `acme_production_${RANDOM}` } }),
      input,
    );
  });
});

describe('what only resembles a part of a known value stays', unix, () => {
  const encode = (text) => Buffer.from(text).toString('base64url');
  const claims = '{"iss":"https://example.com","sub":"ann"}';
  for (const [name, value, input] of [
    ['a word inside it', `$6$rounds=1000$${RANDOM}`, 'hash(secret, rounds=1000)'],
    [
      'other base64 of the same text',
      `${encode('{"alg":"HS256"}')}.${encode(claims)}.${RANDOM}`,
      encode(`${claims} and more`),
    ],
    ['its own name', 'api_token', 'const api_token = load();'],
  ]) {
    test(name, async () => {
      assert.equal(await output('cat', { input, env: { API_TOKEN: value } }), input);
    });
  }

  test("a fixture's name for a secret", () => {
    assert.match(
      redactCredentials('DB_PASSWORD=client_secret\nuse(client_secret)\n'),
      /use\(client_secret\)/,
    );
  });
});

test('a secret of one letter is masked in a long run of that letter', () => {
  const redacted = redactCredentials('a'.repeat(200_000), { secrets: ['a'.repeat(8000)] });
  assert.match(redacted, /^(\[REDACTED\])+$/);
});
