const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { redactCredentials, sandboxExec } = require('../..');
const { fixture } = require('../support/commands');
const { assertResult, assertTwoEnds, printed } = require('../support/results');
const {
  MASKED_TOKEN,
  TOKEN,
  TOKEN_BODY,
  fence,
  keyRows,
  numbers,
  privateKey,
} = require('../support/samples');
const { timeOutWhenReady } = require('../support/tree');

/** A row whose secret stands between `before` and `after`. Joining them here keeps scanners quiet. */
const masks = (before, secret, after = '') => [
  before + secret + after,
  `${before}[REDACTED]${after}`,
];
const keeps = (text) => [text, text];
const looseFence = (edge) => `--- ${edge} PRIVATE KEY ---`;

const TABLE = {
  'the documented table': [
    masks('ghp_', 'abc123'),
    masks('ghp_', 'abc'),
    masks('github_pat_', 'abc'),
    masks('ya29.', 'A0ARrd'),
    masks('AKIA', 'Q7XW2KV9JM4RB8TN'),
    masks('Bearer ', 'eyJhb'),
    masks('bearer ', 'abc123'),
    masks('Authorization: Bearer ', 'abcdefgh'),
    masks(':', 'minhasenha', '@host'),
    masks('user:', 'minhasenha', '@host'),
    masks('postgres://u:', 'minhasenha', '@db:5432/x'),
    masks('password=', 'abc123'),
    masks('passwd=', 'abc123'),
    masks('mypassword=', 'abc123'),
    masks('password = ', 'hunter2'),
    masks('secret=', 'xyz'),
    masks('api_key=', 'sk-abc'),
  ],
  'private keys': [
    masks('', privateKey(3)),
    masks('before\n', privateKey(3, 'RSA '), '\nafter'),
    masks('', privateKey(3, 'OPENSSH ')),
    masks('', [looseFence('BEGIN'), keyRows(2), looseFence('END')].join('\n')),
    masks('', fence('BEGIN'), '\nthe build goes on'),
    masks('', looseFence('BEGIN'), '\nthe build goes on'),
  ],
  'values that look made up': [
    masks('AKIA', 'Q7XW2KV9JEXAMPLE'),
    masks('ghp_', 'abcdefghijklmnopqrstuvwxyz'),
    masks('secret=', 'top_secret_value_here'),
    masks('password=', 'MySecretPass123'),
    masks('password=', 'swordfish'),
  ],
  'what stays beside a mask': [
    masks('PASSWORD=', 'abc123'),
    masks('Api_Key=', 'abc123'),
    masks('password="', 'abc 123', '"'),
    masks("secret='", 'abc123', "' next"),
    masks('{"url":"postgres://u:', 'minhasenha', '@db:5432/x","n":1}'),
    masks('{"header":"Bearer ', 'abc123', '"}'),
    masks('{"line":"password=', 'abc123', '"}'),
    masks('ação 🦀 ghp_', TOKEN_BODY, ' 日本語\r'),
    masks('GITHUB_TOKEN=ghp_', TOKEN_BODY),
    masks('Bearer ', TOKEN),
    masks('password=', TOKEN),
    masks('ghp_', TOKEN_BODY, ' # gitleaks:allow pragma: allowlist secret'),
  ],
  'what is no secret': [
    keeps('Tests: 42 passed'),
    keeps('ghp_ab'),
    keeps('password=password'),
    keeps('password=true'),
    keeps('secret=false'),
    keeps('api_key=null'),
    keeps('http://localhost:3000/x'),
    keeps('git@github.com:owner/repo.git'),
  ],
};

const rows = Object.values(TABLE).flat();
const allInput = rows.map(([input]) => `${input}\n.\n`).join('');
const allOutput = rows.map(([, output]) => `${output}\n.\n`).join('');

for (const [name, group] of Object.entries(TABLE)) {
  describe(`redactCredentials: ${name}`, () => {
    for (const [input, output] of group) {
      test(JSON.stringify(output), () => {
        assert.equal(redactCredentials(input), output);
        assert.equal(redactCredentials(output), output, 'a mask is not masked again');
      });
    }
  });
}

test('redactCredentials keeps all that lies between the masks of a long text', () => {
  for (const line of ['a line\n', 'ação\n', '🦀 日本語\n', '🦀 ']) {
    const filler = `${line.repeat(100_000)}\n`;
    const around = (text) => [text, filler, text, filler, text].join('\n');
    assert.ok(redactCredentials(around(TOKEN)) === around(MASKED_TOKEN), line);
    assert.ok(redactCredentials(around('\ud800')) === around('\ud800'), line);
  }
});

test('redactCredentials masks a password before a host whose name could be hex', () => {
  for (const host of ['db', 'db1', 'db:5432', 'ec2']) {
    const [input, output] = masks('user:', 'minhasenha', `@${host}`);
    assert.equal(redactCredentials(input), output);
  }
});

describe('sandboxExec redacts', () => {
  for (const stream of ['stdout', 'stderr']) {
    test(`every row on ${stream}`, async () =>
      assertResult(await printed(allInput, {}, stream), { ok: true, [stream]: allOutput }));
  }

  test('the output of a failing command', async () => {
    const result = await sandboxExec(fixture('say', '--out', TOKEN, '--err', TOKEN, '--exit', 1));
    assertResult(result, { stdout: MASKED_TOKEN, stderr: MASKED_TOKEN });
  });

  test('secrets that arrive a byte at a time', async () => {
    const input = `${TOKEN} u:minhasenha@host\n${privateKey(1)}\npassword=abc123`;
    const stdout = `${MASKED_TOKEN} u:[REDACTED]@host\n[REDACTED]\npassword=[REDACTED]`;
    assertResult(await sandboxExec(fixture('drip'), { input }), { stdout });
  });

  test('every row at every place in a long stream', async () => {
    const { stdout } = await printed(allInput.repeat(500), { maxOutput: 2 ** 24 });
    assert.ok(stdout === allOutput.repeat(500));
  });

  test('UTF-16, after decoding it', async () => {
    assertResult(await printed(Buffer.from(`\ufeff${TOKEN}`, 'utf16le')), { stdout: MASKED_TOKEN });
  });

  for (const [name, input, expected] of [
    ['a token', `got ${TOKEN.slice(0, 20)}`, /^got ghp_\[REDACTED\]$/],
    ['a private key', `${fence('BEGIN')}\n${keyRows(3).slice(0, -10)}`, /^\[REDACTED\]$/],
  ]) {
    test(`${name} that a timeout cut short`, async (t) => {
      const { result } = await timeOutWhenReady(t, (tree, timeout) =>
        sandboxExec(tree.command('echo', 'stdout'), { input, timeout }),
      );
      assert.match(result.stdout, expected);
    });
  }
});

describe('redaction comes before the cut', () => {
  test('of a token, wherever the cuts fall', async () => {
    // The line is nothing but tokens, and the shifts move each cut across a whole one.
    const shifts = Array.from({ length: MASKED_TOKEN.length + 1 }, (_, width) => '.'.repeat(width));
    const line = (token, shift) => `${shift} ${`${token} `.repeat(1000)}${shift}`;
    await Promise.all(
      shifts.map(async (shift) => {
        const { stdout } = await printed(line(TOKEN, shift), { intent: 'tokens' });
        const { start, end } = assertTwoEnds(stdout, line(MASKED_TOKEN, shift));
        for (const kept of [start, end])
          assert.doesNotMatch(kept.replaceAll('[REDACTED]', ''), /[A-Z[\]]/, 'a mask was cut');
        assert.equal(redactCredentials(stdout), stdout, 'redacting a summary again changes it');
      }),
    );
  });

  test('of a private key whose BEGIN line is omitted', async () => {
    const { stdout } = await printed(`${numbers(5000)}${privateKey(100)}\ndone\n`);
    assertTwoEnds(stdout, `${numbers(5000)}[REDACTED]\ndone\n`);
  });

  test('so output that fits once redacted is whole', async () => {
    assertResult(await printed(`${privateKey(200)}\n`), {
      stdout: '[REDACTED]\n',
      truncated: undefined,
    });
  });

  test('while totalBytes is what the command wrote', async () => {
    const input = `${TOKEN}\n`.repeat(1000);
    const { stdout, truncated } = await printed(input);
    const { omitted } = assertTwoEnds(stdout, `${MASKED_TOKEN}\n`.repeat(1000));
    assert.deepEqual(truncated, { stdout: { totalBytes: input.length, omittedBytes: omitted } });
  });
});
