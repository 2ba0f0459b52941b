// Seeded redaction cases, of kinds that were once wrong on other people's fixtures, source or bug reports.
// They are model-written and model-labelled. core.mjs describes their shape.
import { hashed } from './support/random.mjs';

const DIGIT = '0123456789';
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const WORDS = [
  'harbor',
  'violet',
  'meadow',
  'walnut',
  'falcon',
  'lantern',
  'marble',
  'saddle',
  'velvet',
  'copper',
];

/** Random strings that depend only on `label`, so adding a case changes no other case. */
function source(label) {
  const { bytes, from, ...usual } = hashed(`fresh/${label}`);
  const r = {
    ...usual,
    words: (n) => Array.from(bytes(n), (b) => WORDS[b % WORDS.length]),
    Word: () => r.words(1)[0].replace(/./, (c) => c.toUpperCase()),
    django: () =>
      `${r.lower(2)}${from(`${LOWER}${DIGIT}!@#$%^&*(-_=+)`)(40)}(${r.lower(3)}=${r.num(2)})`,
    base64: (n) => bytes(n).toString('base64'),
  };
  return r;
}

// A case is a function of a generated password, or [a maker of the secret, such a function].
const hex = (n) => (r) => r.hex(n);
const django = (r) => r.django();
const phrase = (n, joint) => (r) => r.words(n).join(joint);
const dollar = (r) => `$${r.Word()}${r.num(4)}`;

const LEAKS = {
  chosen: {
    'phrase-with-a-key-word': [
      (r) => `${r.words(2).join(' ')} pepper ${r.words(2).join(' ')}`,
      (s) => `{\n  "host": "db",\n  "password": "${s}"\n}`,
    ],
    'phrase-yaml': [phrase(4, ' '), (s) => `smtp:\n  password: ${s}\n  port: 587`],
    'phrase-ini': [phrase(4, ' '), (s) => `[client]\npassword=${s}`],
    'dotted-yaml': [phrase(4, '.'), (s) => `smtp:\n  password: ${s}`],
    'single-quoted-dollar': [dollar, (s) => `SMTP_PASSWORD='${s}'`],
    'dollar-json': [dollar, (s) => `{"user": "ann", "password": "${s}"}`],
    'random-with-a-space': [
      (r) => `${r.password().slice(0, 12)} ${r.password().slice(0, 12)}`,
      (s) => `password = "${s}"`,
    ],
    'other-alphabet': [(r) => `Ηλιοβασίλεμα${r.num(4)}`, (s) => `db:\n  password: ${s}`],
    'odbc-braces': [
      (r) => `${r.Word()};${r.alnum(9)}!`,
      (s) => `Server=db;Uid=app;Pwd={${s}};Encrypt=yes`,
    ],
    'space-and-hash': [
      (r) => `${r.Word()} #${r.words(1)}${r.num(2)}`,
      (s) => `SMTP_PASSWORD = "${s}"`,
    ],
  },
  symbols: {
    'format-lookalike': [
      (r) => `%s#${r.alnum(4)}7${r.alnum(3)}#${r.alnum(3)}`,
      (s) => `DB_PASSWORD='${s}'`,
    ],
    'substitution-lookalike': [
      (r) => `$(${r.lower(3)}4&${r.lower(5)}^${r.num(2)})${r.lower(6)}*${r.lower(8)}`,
      (s) => `secret_key: '${s}'`,
    ],
    'starts-with-bracket': [
      (r) => `>${r.password()}`,
      (s) => `INFO connecting host=db password=${s} ssl=on`,
    ],
    salt: [django, (s) => `define('NONCE_SALT', '${s}');`],
  },
  default: {
    'django-environ': [django, (s) => `SECRET_KEY = env("SECRET_KEY", default="${s}")`],
    decouple: [
      (r) => `${r.Word().slice(0, 3)}${r.num(2)}${r.alnum(9)}`,
      (s) => `SECRET_KEY = config("SECRET_KEY", default="${s}")`,
    ],
  },
  'weak-key': {
    'log-key': [hex(32), (s) => `[DEBUG] calling the weather service with Key=${s}`],
    sentence: [hex(32), (s) => `Your Shipwell key is ${s}, keep it safe.`],
    'name-value': (s) => `- name: PASS\n  value: ${s}`,
    'long-number': [(r) => r.num(25), (s) => `mailer token = '${s}'`],
    'django-prefix': [django, (s) => `KEY = 'django-insecure-${s}'`],
  },
  key: {
    'noun-first': (s) => `SENHA_EMAIL=${s}`,
    'noun-first-chosen': [(r) => `${r.Word()}${r.num(4)}`, (s) => `SEGREDO_JWT=${s}`],
    'run-together': (s) => `REDISPASS: ${s}`,
    'in-brackets': [(r) => `${r.password().slice(0, 7)}!`, (s) => `guest network:lobby(PW:${s})`],
    'value-before-name': (s) => `{"value": "${s}", "name": "DB_PASSWORD"}`,
    'bundler-host': [hex(8), (s, r) => `export BUNDLE_GEMS__EXAMPLE__COM=${r.hex(8)}:${s}`],
    'jwk-prime': [
      (r) => r.alnum(171),
      (s, r) => `{"kty":"RSA","n":"${r.alnum(342)}","e":"AQAB","d":"${r.alnum(342)}","p":"${s}"}`,
    ],
  },
  table: {
    'short-row': (s, r) => `name,password,role\nann,${r.password()},admin\ncal\nbob,${s},viewer`,
    'space-after-comma': (s) =>
      `name, email, password, role\nAnn Lee, ann@example.com, ${s}, admin`,
    'blank-row': (s, r) => `name,password,role\nann,${r.password()},admin\n\nbob,${s},viewer`,
    'line-break-in-cell': (s) => `name,address,password\nann,"12 High St\nLeeds",${s}`,
    'cr-line-ends': (s) => `name,password,role\rann,${s},admin\r`,
  },
  repeat: {
    phrase: [phrase(4, '-'), (s) => `{"password": "${s}"}\n${s}`],
    'name-and-year': [
      (r) => `${r.words(1)}.19${r.num(2)}`,
      (s) => `DB_PASSWORD=${s}\nlogin failed for ann with ${s}`,
    ],
  },
  url: {
    'rpc-path': [hex(32), (s) => `RPC_URL=https://mainnet.infura.io/v3/${s}`],
    'hook-path': [
      (r) => r.alnum(16),
      (s) => `curl -X POST https://hooks.zapier.com/hooks/catch/${s}`,
    ],
  },
  code: {
    'second-of-two': (s, r) => `oldPassword, newPassword := "${r.password()}", "${s}"`,
    'padded-in-quotes': (s) => `token = ' ${s} '`,
    'wrapped-element': [
      (r) => r.base64(46),
      (s, r) => `<SessionToken>\n  ${r.base64(51)}\n  ${r.base64(51)}\n  ${s}</SessionToken>`,
    ],
  },
};

const clean = (r) => ({
  expression: {
    'non-null': 'await refresh({\n  clientSecret: client!.client_secret!,\n});',
    'non-null-assigned': 'const storedSecret = record!.secret;',
    'numbered-variable': 'await signUp({\n  email: mail2,\n  password: rng2,\n});',
    'struct-tag': '\tRSAPrivateKey *rsa.PrivateKey `json:"-"`',
    'ruby-call':
      '    stored_password_changed = model_responds_and_will_save_change_to?(:stored_password)',
    'for-each': 'for (Pkcs12X509Credential item : signingX509Credentials) {',
    'tight-loop': 'for(let pass=0;pass<3;pass++){run()}',
    'variable-in-flag':
      'admin.sh update users/$ID/reset-password -r "$REALM" -s type=password -s "value=$OTHER_USER2_PASSWORD" -n',
    minified: 'function f(t){t.user=t.email,t.password=t.verificationCode,delete t.email}',
    'pointer-type': '\ttoken *oauth2.Token',
    'upper-case-argument': "env = dict(\n    SECRET_KEY=credentials['secret_key'],\n)",
    'joined-string': 'env = append(env, "STORE_SECRET_KEY="+secret, "MODE=1")',
    'hunk-header':
      '@@ -12,7 +12,8 @@ export async function signIn(page: Page, user: { password: stri',
  },
  count: {
    'enum-member': 'pub enum Event {\n    LoggedIn = 2000,\n    ChangedPassword = 2001,\n}',
    'test-totals-in-json': '{"stdout": "ℹ tests 14\\nℹ suites 0\\nℹ pass 14\\nℹ fail 0\\n"}',
  },
  name: {
    package: 'const packages = {\n  "api-key": "@acme/api-key",\n};',
    permissions: 'const grants = {\n  apiKey: ["create", "read", "delete"],\n};',
    'flag-prefix': "$flags = ['password' => '--password='.$config['password']];",
    variable: "$env = ['password' => ['PGPASSWORD' => $config['password']]];",
    'secret-reference': 'server:\n  configFromSecret: "shop-config"',
    'union-default': '    type: "verify-email" | "sign-in" | "forget-password" = "sign-in"',
    'log-label': 'routed to ai:helper@f2 in 3 ms',
    'remote-path': 'backup -r sftp:ann@nas:/srv/repo',
    'flag-after-flag': 'String[] args = {"--verbose", "--password", "--no-confirm"};',
    'near-connection': `$db->getConnection()->expects('select')->with('select "field1", "field2" from "orders"');`,
  },
  verdict: {
    assertion:
      "AssertionError: expected { errors: { password: 'too_short' } } to equal { errors: { password: 'too_small' } }",
    'validation-reply': '{"errors":{"senha":"muito_curta"}}',
    status: '{"user":"ann","api_key":"revoked"}',
  },
  markup: {
    'pt-verb': 'Passe node20 como alvo',
    'bold-label': '**Password Hashing**: we use scrypt by default.',
    'bold-heading': '### **API Key Plugin**',
    'pt-imperative': '- **Passe contexto**: diga ao agente qual arquivo ler',
    'design-tokens': '- Tokens: primary=#3B82F6, gray scale, radius-md=8px',
    'bearer-in-prose': '// Only then do we treat an Authorization: Bearer value as a grant.',
  },
  layout: {
    'union-type':
      'export type Method =\n\t| "oauth"\n\t| "email-password"\n\t| "magic-link"\n\t| "anonymous";',
    'html-cells': '<tr>\n  <td>ann</td>\n  <td>password</td>\n  <td>admin</td>\n</tr>',
  },
  checksum: {
    'go-sum': `github.com/aws/aws-sdk-go-v2/credentials v1.17.4 h1:${r.base64(32)}`,
    'go-sum-mod': `github.com/acme/go-password v0.3.1/go.mod h1:${r.base64(32)}`,
  },
  spread: {
    import:
      'const packages = { "api-key": "@acme/api-key" };\nimport { apiKey } from "@acme/api-key";',
    expression:
      'const body = {\n  refreshToken: tokens!.refresh_token!,\n};\nawait refresh(tokens!.refresh_token!);',
    heading: '### **API Key Plugin**\n\nText.\n\n### **Admin Plugin**',
  },
});

export function leakCases(seed = 1) {
  return Object.entries(LEAKS).flatMap(([kind, table]) =>
    Object.entries(table).map(([name, entry]) => {
      const id = `${kind}/${name}`;
      const r = source(`${seed}/${id}`);
      const [make, print] = Array.isArray(entry) ? entry : [r.password, entry];
      const secret = make(r);
      return { id, kind, text: `${print(secret, r)}\n`, secret };
    }),
  );
}

/** A cache logs its digests in the same way, so nothing tells this one from those. */
export const knownMisses = ['weak-key/log-key'];

export function cleanCases() {
  return Object.entries(clean(source('clean'))).flatMap(([kind, table]) =>
    Object.entries(table).map(([name, text]) => ({
      id: `${kind}/${name}`,
      kind,
      text: `${text}\n`,
    })),
  );
}
