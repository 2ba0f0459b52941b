// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the cases quote source code
// Frozen cases that measure redaction: model-written and model-labelled, and every secret is made up.
// No test requires them to pass. Do not edit them or tune a rule on them, or they measure nothing.
import {
  alnum,
  base64,
  buildCleanCases,
  buildLeakCases,
  hex,
  memorable,
  phrase,
  random,
  symbols,
  uuid,
  wrap,
} from '../support/random.mjs';

const dated = (r) => `${r.pick(['Palmeiras', 'Verano', 'Sommer'])}${r.pick('@#$')}${r.digits(4)}`;
const casual = (r) => r.pick(['batatafrita', 'mariposa', 'trombone']) + r.digits(2);
const hidden = (print) => (r) => base64(print(r.password()));

export const leakCases = (seed) =>
  buildLeakCases(`held-out/${seed}`, {
    tokens: {},
    table: {
      mysql: [
        casual,
        (s) => `+------+--------+\n| user | passwd |\n+------+--------+\n| ivo  | ${s} |`,
      ],
      semicolons: [dated, (s) => `nome;email;senha\nRita;rita@example.com;${s}`],
      'quoted-csv': [
        symbols,
        (s) => `"name","url","username","password"\n"Mail, work","","kim","${s}"`,
      ],
      tabs: [hex(32), (s) => `tenant\tapi_token\tcreated\nacme\t${s}\t2025-01-02`],
      powershell: (s) => `UserName   Password\n--------   --------\nsvc_sql    ${s}`,
      pandas: (s) => `    user              password\n0  alice  ${s}`,
      'many-tuples': [
        memorable,
        (s) => `INSERT INTO \`users\` (\`id\`, \`pwd\`) VALUES\n(1, NULL),\n(2, '${s}');`,
      ],
      html: (s) => `<tr><th>Password</th><td>${s}</td></tr>`,
    },
    encoded: {
      'secret-json': [
        hidden((s) => s),
        (s) => `{\n  "data": {\n    "relay": "${s}"\n  },\n  "kind": "Secret"\n}`,
      ],
      'secret-list': [
        hidden((s) => s),
        (s) => `items:\n- apiVersion: v1\n  data:\n    a: ${s}\n  kind: Secret`,
      ],
      config: [hidden((s) => `{"smtp":{"pass":"${s}"}}`), (s) => `SETTINGS=${s}`],
      amqp: [hidden((s) => `amqp://jobs:${s}@mq/`), (s) => `broker: ${s}`],
      rows: [
        (r) => wrap(base64(`${'# settings\n'.repeat(4)}secret: ${r.password()}\n`), 76).slice(70),
        (s) => `${base64(`${'# settings\n'.repeat(4)}secret: x`).slice(0, 70)}${s}`,
      ],
    },
    symbols: {
      reporting: [symbols, (s) => `PG_PASSWORD_REPORTING=${s}`],
      previous: [dated, (s) => `PREVIOUS_PASS=${s}`],
      camel: [symbols, (s) => `  passwordForBackups: '${s}',`],
      salt: [(r) => `${r.symbols()} ${r.symbols()}`, (s) => `define('NONCE_SALT', '${s}');`],
      dollar: [(r) => `$${r.symbols()}`, (s) => `MAIL_PASSWORD='${s}'`],
      brace: [(r) => `${r.alnum(3)}{${r.symbols()}`, (s) => `password = ${s}`],
      comma: [(r) => `${r.alnum(3)},${r.symbols()}`, (s) => `  bind_password: ${s}`],
    },
    language: {
      banco: [casual, (s) => `SENHA_BANCO_DADOS=${s}`],
      acesso: [alnum(32), (s) => `Token de acesso: ${s}`],
      clave: [dated, (s) => `$clave_bd = '${s}';`],
      secreto: [hex(40), (s) => `SECRETO_JWT=${s}`],
      passe: [dated, (s) => `Mot de passe : ${s}`],
      mdp: [casual, (s) => `MDP_ADMIN=${s}`],
      kennwort: [dated, (s) => `Benutzer: jan\nKennwort: ${s}`],
      schluessel: [alnum(32), (s) => `api_schluessel = "${s}"`],
    },
    code: {
      equals: [dated, (s) => `if ("${s}".equals(password)) {`],
      strcmp: [memorable, (s) => `if (strcmp(password, "${s}") == 0)`],
      smtp: (s) => `server.login("alerts@example.com", "${s}")`,
      fetch: [hex(40), (s) => `token = ENV.fetch("HUB_TOKEN") { "${s}" }`],
      elvis: [alnum(32), (s) => `val apiKey = System.getenv("MAPS_KEY") ?: "${s}"`],
      jwt: (s) => `jwt.sign({ id }, '${s}', { expiresIn: '1d' });`,
      tuple: [memorable, (s) => `requests.get(url, auth=("kim", "${s}"))`],
      cypress: [dated, (s) => `cy.get('#password').type('${s}');`],
      sdk: [alnum(32), (s) => `client = WeatherClient("${s}")`],
    },
    split: {
      args: [uuid, (s) => `  "args": [\n    "--token",\n    "${s}"\n  ]`],
      heading: [alnum(40), (s) => `Your new API key (shown once):\n${s}`],
      sequence: [hex(32), (s) => `tokens:\n  - ${s}`],
      heredoc: (s) => `password = <<EOT\n${s}\nEOT`,
      parameter: (s) => `"Name": "/shop/db/password",\n"Type": "SecureString",\n"Value": "${s}",`,
      section: [phrase, (s) => `Recovery phrase:\n  ${s}`],
    },
    repeat: {
      psql: [symbols, (s) => `export PGPASSWORD='${s}'\nargv[2] = ${s}`],
      chosen: [dated, (s) => `senha: ${s}\ntentando ana com ${s}`],
      cookie: [hex(32), (s) => `X-Api-Key: ${s}\nrate limit hit for ${s}`],
    },
    terse: {
      pair: [dated, (s) => `staging creds: admin / ${s}`],
      pw: [memorable, (s) => `wifi pw ${s}`],
      arrow: [dated, (s) => `root password -> ${s}`],
      changed: [memorable, (s) => `I changed the password to ${s} yesterday`],
      both: [casual, (s) => `user/pass: ops/${s}`],
    },
    wrapped: {
      terminal: [alnum(90), (s) => wrap(`export SERVICE_ACCESS_TOKEN=${s}`, 80)],
      plus: [alnum(64), (s) => `String secret = "${s.slice(0, 32)}" +\n    "${s.slice(32)}";`],
      backslash: [alnum(64), (s) => `api.secret=${s.slice(0, 40)}\\\n  ${s.slice(40)}`],
    },
  });

export function cleanCases() {
  const r = random('held-out/clean');
  return buildCleanCases({
    'expression/kwarg': '        session = Session(token=bearer, secret=shared)',
    'expression/walrus': 'if (api_key := headers.get(name)) is None:',
    'expression/swift': 'let request = Login(user: name, password: field2.text!)',
    'expression/lua': 'local password = argv[2]',
    'expression/haskell': '  , password = pw1',
    'expression/elixir': '    |> put_change(:password, hash2)',
    'expression/csharp': '    Password = model.Password2,',
    'expression/shell': 'PASSWORD=$(<"$file")',
    'expression/minified': 'function(e){return{token:e.t,secret:n(e),password:r[0]}}',
    'expression/scala': '  secret = sha256Hex(seed)',
    'expression/sql': 'UPDATE users SET password = crypt(new_value, salt) WHERE id = 7;',
    'expression/python': '    password = entered',
    'name/action': "export const SET_PASSWORD = 'account/setPassword';",
    'name/selector': "  password: '#login-form input[name=pass]',",
    'name/test-id': '  confirmPassword: "signup-confirm-input",',
    'name/column': '    ACCESS_TOKEN = "oauth2_access_token"',
    'name/icon': "  apiKey: 'mdi-key-variant',",
    'name/event': "emit('password', 'step2');",
    'translation/italian': '  "wrongPassword": "Password errata",',
    'translation/dutch': '  password: Wachtwoord',
    'translation/finnish': "  'password' => 'Salasana',",
    'translation/turkish': 'form.password=Parolanızı girin',
    'translation/russian': '"secret": "Секрет",',
    'translation/indonesian': '<string name="new_password">Kata sandi baru</string>',
    'translation/gettext': 'msgid "Password:"\nmsgstr "Adgangskode:"',
    'translation/german': '  "clientSecret": "Clientgeheimnis",',
    'setting/rounds': 'PASSWORD_BCRYPT_ROUNDS=12',
    'setting/encoder': 'security.password.encoder=pbkdf2',
    'setting/rotation': 'secret_rotation: 90d',
    'setting/tls': '  tlsSecret: wildcard-2025',
    'setting/backend': 'SECRETS_BACKEND=aws-ssm-v2',
    'setting/cache': `restore-keys: macOS-gradle-${r.hex(64)}`,
    'setting/grant': 'token_grant: oauth2',
    'prose/policy': 'Password requirements: 12 characters, one digit.',
    'prose/spanish': 'La contraseña debe tener 8 caracteres como mínimo',
    'prose/ticket': 'Password reset broken: JIRA-4412',
    'prose/thread': '[Sender:replica@broker-2:9092] connection closed',
    'prose/audit': `token revoked by request ${r.uuid()}`,
    'prose/expiry': 'Your password expires on: 2025-06-30',
    'lookalike/usage': 'model,tokens,cost\nsmall-v2,18234,0.04',
    'lookalike/keys': `KEY       SUMMARY       STATUS\nSHOP-412  Fix checkout  Done`,
    'lookalike/describe': '| Field    | Type        |\n| password | varchar(60) |',
    'lookalike/config-map': `kind: ConfigMap\ndata:\n  motd: ${base64('Welcome to the staging cluster')}`,
    'lookalike/cursor': `{"next":"${base64('{"offset":200,"order":"created_at"}')}"}`,
    'lookalike/after-prompt': `Password:\nHEAD is now at ${r.hex(7)} Release`,
    'lookalike/commits': `Rotate the deploy token\n${r.hex(40)}`,
    'lookalike/pix': `chave_pix: ${r.uuid()}`,
    'lookalike/queue': 'Senha de atendimento: A042',
  });
}
