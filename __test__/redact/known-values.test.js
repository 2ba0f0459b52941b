// Values that are masked because the caller or a variable's name says so, whatever they look like.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { describe, test } = require('node:test');
const { redactCredentials, sandboxExec } = require('../..');
const { fixture } = require('../support/commands');
const needs = require('../support/needs');
const { assertResult, printed, reportOf, splitSummary } = require('../support/results');
const { TOKEN, keyRows } = require('../support/samples');
const { timeOutWhenReady } = require('../support/tree');

// No rule knows these formats. The second has something for every encoder to escape.
const VALUE = ['k7Qm', '2xVb', '9RtL', 'w4Zp', 'H6ns'].join('');
const AWKWARD = ['m3Kq "x/8', "Vd&<é'+\\", 'Tz=?>5Wb~'].join('');

const encode = (text, encoding = 'base64') => Buffer.from(text).toString(encoding);
const inJson = (text) => JSON.stringify(text).slice(1, -1);
const wrap = (text, width) => text.replace(new RegExp(`.{1,${width}}`, 'g'), '$&\n');

function setHostVariables(t, variables) {
  Object.assign(process.env, variables);
  t.after(() => {
    for (const name of Object.keys(variables)) delete process.env[name];
  });
}

/** Each way for a value to become known, as the options of a call. */
const SOURCES = {
  'redact.secrets': (_, value) => ({ redact: { secrets: [value] } }),
  env: (_, value) => ({ env: { FIXTURE_TOKEN: value } }),
  'env with inheritEnv: false': (_, value) => ({
    env: { FIXTURE_TOKEN: value },
    inheritEnv: false,
  }),
  ...Object.fromEntries(
    [true, false, 'non-secret'].map((inheritEnv) => [
      `the host's variables with inheritEnv: ${inheritEnv}`,
      (t, value) => {
        setHostVariables(t, { FIXTURE_TOKEN: value });
        return { inheritEnv };
      },
    ]),
  ),
};

const ENCODINGS = {
  bare: (value) => value,
  'URL component': encodeURIComponent,
  'URL component in lower case': (value) =>
    encodeURIComponent(value).replace(/%../g, (code) => code.toLowerCase()),
  form: (value) => new URLSearchParams({ v: value }).toString().slice(2),
  JSON: inJson,
  'JSON in JSON': (value) => inJson(inJson(value)),
  'JSON in ASCII': (value) => inJson(value).replace('é', '\\u00e9'),
  'JSON with escaped slashes': (value) => inJson(value).replaceAll('/', '\\/'),
  hex: (value) => encode(value, 'hex'),
  'hex in capitals': (value) => encode(value, 'hex').toUpperCase(),
  'hex in rows': (value) => wrap(encode(value, 'hex'), 30).trimEnd(),
  base64: encode,
  'base64 of a line': (value) => encode(`${value}\n`),
  base64url: (value) => encode(value, 'base64url'),
};

const report = (print) =>
  Object.entries(ENCODINGS)
    .map(([name, encoder]) => `as ${name} we got ${print(encoder)} today\n`)
    .join('');

for (const [source, optionsFor] of Object.entries(SOURCES)) {
  describe(`a value from ${source}`, () => {
    for (const [kind, value] of Object.entries({ plain: VALUE, awkward: AWKWARD })) {
      test(`is masked in every encoding: ${kind}`, async (t) => {
        const input = report((encoder) => encoder(value));
        assert.equal(redactCredentials(input), input, 'a rule knows the value already');
        assertResult(await printed(input, optionsFor(t, value)), {
          ok: true,
          stdout: report(() => '[REDACTED]'),
          redactions: { 'known-value': Object.keys(ENCODINGS).length },
        });
      });
    }

    test('is masked in base64 at every alignment and across every row end', async (t) => {
      const documents = Array.from({ length: 60 }, (_, offset) => ({
        offset: 57 + offset,
        encoded: encode(`${'.'.repeat(57 + offset)}${VALUE}${' and so on'.repeat(9)}`),
      }));
      const input = documents.map(({ encoded }) => wrap(encoded, 76)).join('- -\n');
      const { stdout } = await printed(input, { ...optionsFor(t, VALUE), maxOutput: 2 ** 20 });
      const outputs = stdout.replaceAll('\n', '').split('- -');
      for (const [index, { offset, encoded }] of documents.entries()) {
        const [head, tail, ...more] = outputs[index].split('[REDACTED]');
        assert.ok(tail && more.length === 0, outputs[index]);
        assert.ok(encoded.startsWith(head) && encoded.endsWith(tail), outputs[index]);
        // The characters at the edges also hold bits of the neighbours.
        assert.equal(head.length, Math.ceil((offset * 4) / 3));
        // Near a row's end the mask takes the group that follows, which is often just a newline.
        const beyond = encoded.length - tail.length - Math.floor(((offset + VALUE.length) * 4) / 3);
        assert.ok(beyond >= 0 && beyond <= 4, outputs[index]);
      }
    });

    test('is masked line by line if it has several', async (t) => {
      const lines = [VALUE, [...VALUE].reverse().join('')];
      const value = ['{', ...lines, '}'].join('\n');
      const input = `web | ${lines[1]}\r\nif (a) {\n}\n${value}\n"${inJson(value)}"\n`;
      assertResult(await printed(input, optionsFor(t, value)), {
        stdout: 'web | [REDACTED]\r\nif (a) {\n}\n{\n[REDACTED]\n[REDACTED]\n}\n"[REDACTED]"\n',
      });
    });
  });
}

describe('a known value is masked', () => {
  const env = { FIXTURE_TOKEN: VALUE };

  test('as the shell prints and encodes it', { skip: needs.posixShell }, async () => {
    const command = 'echo $FIXTURE_TOKEN; printenv FIXTURE_TOKEN | base64 >&2';
    assertResult(await sandboxExec(command, { env }), {
      stdout: '[REDACTED]\n',
      stderr: '[REDACTED]\n',
    });
  });

  test('with a colour code inside it', async () => {
    const input = `got ${VALUE.slice(0, 5)}\x1b[31m${VALUE.slice(5)}\x1b[0m!`;
    assertResult(await printed(input, { env }), { stdout: 'got [REDACTED]\x1b[0m!' });
  });

  test('when it arrives a byte at a time', async () => {
    assertResult(await sandboxExec(fixture('drip'), { env, input: `a ${VALUE} b` }), {
      stdout: 'a [REDACTED] b',
    });
  });

  test("when env removes the host's variable, or replaces it", async (t) => {
    setHostVariables(t, env);
    for (const replacement of [undefined, AWKWARD]) {
      const options = { env: { FIXTURE_TOKEN: replacement } };
      assertResult(await printed(`a ${VALUE} b`, options), { stdout: 'a [REDACTED] b' });
    }
  });

  test("in a summary's label", async () => {
    const { stdout } = await printed('line\n'.repeat(2000), { env, intent: `use ${VALUE}` });
    assert.equal(splitSummary(stdout).label, 'use [REDACTED]');
  });

  test('in an error', async () => {
    const { error, stderr } = await sandboxExec('exit 0', { env, cwd: `no-${VALUE}` });
    for (const message of [error, stderr]) assert.match(message, /no-\[REDACTED\]/);
  });

  for (const length of [4, 8, VALUE.length - 1]) {
    test(`when a timeout cuts it to ${length} characters`, async (t) => {
      const input = `got ${VALUE.slice(0, length)}`;
      const { result } = await timeOutWhenReady(t, (tree, timeout) =>
        sandboxExec(tree.command('echo', 'stdout'), { env, input, timeout }),
      );
      assertResult(result, { timedOut: true, stdout: 'got [REDACTED]' });
    });
  }

  test('when it is longer than the text that is held back', async () => {
    const value = keyRows(400).replaceAll('\n', '');
    const { stdout } = await printed(`a ${value} b`, { redact: { secrets: [value] } });
    assert.match(stdout, /^a (\[REDACTED\])+ b$/);
  });
});

describe("the password in a variable's URL", () => {
  const url = (password) => `postgres://app:${password}@db.internal:5432/shop`;

  test('is masked, and the rest of the URL is not', async () => {
    const input = `app could not log in to db.internal with ${VALUE}\n${url(VALUE)}`;
    assertResult(await printed(input, { env: { DATABASE_URL: url(VALUE) } }), {
      stdout: input.replaceAll(VALUE, '[REDACTED]'),
    });
  });

  test('is masked as the driver decodes it', async () => {
    const password = `${VALUE}@/#`;
    const env = { DATABASE_URL: url(encodeURIComponent(password)) };
    assertResult(await printed(`tried ${password} twice`, { env }), {
      stdout: 'tried [REDACTED] twice',
    });
  });

  test('stays in other text if it is a plain word', async () => {
    const input = `postgres is ready at ${url('postgres')}`;
    assertResult(await printed(input, { env: { DATABASE_URL: url('postgres') } }), {
      stdout: `postgres is ready at ${url('[REDACTED]')}`,
    });
  });
});

describe('a value that would wreck ordinary text is masked only beside its key', () => {
  for (const value of ['x7', 'true', '12345678', '/run/secrets/db', 'postgres', '{']) {
    test(value, async () => {
      const prose = `we saw ${value} in the log\n`;
      const options = { env: { FIXTURE_PASSWORD: value } };
      assertResult(await printed(`${prose}FIXTURE_PASSWORD=${value}\n`, options), {
        stdout: `${prose}FIXTURE_PASSWORD=[REDACTED]\n`,
      });
    });
  }

  test('but not a short one that is no default', async () => {
    const env = { FIXTURE_PASSWORD: 'e2e-1' };
    assertResult(await printed('we saw e2e-1 in the log\n', { env }), {
      stdout: 'we saw [REDACTED] in the log\n',
    });
  });

  test('unless the caller lists it', () => {
    const secrets = ['true', 'postgres'];
    assert.equal(redactCredentials('true to postgres', { secrets }), '[REDACTED] to [REDACTED]');
  });
});

test('the value of a variable that holds no secret stays', async () => {
  for (const name of ['FIXTURE_BUILD', 'FIXTURE_TOKEN_ID', 'FIXTURE_PUBLIC_KEY']) {
    assertResult(await printed(VALUE, { env: { [name]: VALUE } }), { stdout: VALUE });
  }
});

test('redactCredentials does not read the environment', (t) => {
  setHostVariables(t, { FIXTURE_TOKEN: VALUE });
  assert.equal(redactCredentials(VALUE), VALUE);
});

describe("inheritEnv: 'non-secret'", () => {
  const harmless = {
    FIXTURE_MODE: 'fast',
    FIXTURE_TOKEN_FILE: '/run/token',
    FIXTURE_API: 'https://example.com/v1',
  };
  const secret = {
    FIXTURE_TOKEN: VALUE,
    FIXTURE_PASSWORD: 'x',
    FIXTURE_DATABASE: `postgres://app:${VALUE}@db/shop`,
    FIXTURE_OTHER: TOKEN,
  };
  const inherited = async (t, env) => {
    setHostVariables(t, { ...harmless, ...secret });
    return reportOf(await sandboxExec(fixture('report'), { inheritEnv: 'non-secret', env })).env;
  };

  test('drops the variables whose name or value says that they hold a secret', async (t) => {
    assert.deepEqual(await inherited(t), harmless);
  });

  test('passes on a secret that env names', async (t) => {
    const env = await inherited(t, { FIXTURE_TOKEN: VALUE });
    assert.deepEqual(env, { ...harmless, FIXTURE_TOKEN: '[REDACTED]' });
  });
});

for (const flags of ['-bc', '-xc', '-cx', '-tx1 -c']) {
  test(`a value goes from each line of od ${flags}`, { skip: needs.program('od') }, () => {
    for (const input of [`is ${VALUE}\n`, `it is now: ${VALUE} ...\n`]) {
      const dump = execFileSync('od', flags.split(' '), { input, encoding: 'utf8' });
      const output = redactCredentials(dump, { secrets: [VALUE] });
      assert.doesNotMatch(output.replaceAll('[REDACTED]', ''), /[QVRLZH]|516d|6d51|3648/);
      assert.match(output, / i +[st] /);
    }
  });
}

test("a variable's password is known although marks stand around it", async () => {
  for (const DB_PASSWORD of ['(bluetiger)', '[bluetiger]', '%bluetiger%', '{bluetiger']) {
    const command = `"${process.execPath}" -p process.env.DB_PASSWORD`;
    const { stdout } = await sandboxExec(command, { env: { DB_PASSWORD } });
    assert.equal(stdout.trim(), '[REDACTED]');
  }
});
