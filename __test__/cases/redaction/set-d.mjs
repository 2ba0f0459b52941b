// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the cases quote source code
// Seeded redaction cases, set D, model-written and model-labelled. core.mjs describes their shape.
import * as make from './support/random.mjs';

const dated = (r) =>
  `${r.pick(['October', 'Welcome', 'Liverpool', 'Toronto'])}${r.pick('@#')}20${r.digits(2)}`;
const casual = (r) => r.pick(['sunshine', 'football', 'iloveyou', 'starwars']) + r.digits(3);
const dashed = (r) => `${r.phrase('-')}-${r.digits(1)}`;
const lettersOnly = (r) => r.alnum(16).replace(/\d/g, 'x');
const short = (r) => r.letters(2) + r.digits(1) + r.alnum(4);
const jwt = (r, claims, size) =>
  [
    make.base64url(JSON.stringify({ typ: 'JWT', alg: 'HS512' })),
    make.base64url(JSON.stringify(claims)),
    r.urlSafe(size),
  ].join('.');

const tokens = {
  'github-oauth': (r) => ['gho_', r.alnum(36)],
  'github-user': (r) => ['ghu_', r.alnum(36)],
  'gitlab-agent': (r) => ['glagent-', r.urlSafe(50)],
  'gitlab-feed': (r) => ['glft-', r.urlSafe(20)],
  'gitlab-runner': (r) => ['glrt-', `t1_${r.urlSafe(20)}`],
  'bitbucket-app': (r) => ['ATBB', r.alnum(24) + r.hex(8).toUpperCase()],
  'atlassian-api': (r) => ['ATATT3', `xFfGF0${r.urlSafe(171)}=${r.hex(8).toUpperCase()}`],
  'aws-sts': (r) => ['ASIA', r.base32(16)],
  'google-client': (r) => ['GOCSPX-', r.urlSafe(28)],
  'google-gemini': (r) => ['AIza', `SyD${r.urlSafe(32)}`],
  entra: (r) => ['', `${r.alnum(3)}8Q~${r.urlSafe(16)}.${r.alnum(17)}`],
  'digitalocean-refresh': (r) => ['dor_v1_', r.hex(64)],
  heroku: (r) => ['HRKU-', `AA${r.urlSafe(58)}`],
  'openai-project': (r) => ['sk-proj-', r.urlSafe(156)],
  'anthropic-refresh': (r) => ['sk-ant-ort01-', `${r.urlSafe(93)}AA`],
  openrouter: (r) => ['sk-or-v1-', r.hex(64)],
  cerebras: (r) => ['csk-', r.small(48)],
  langfuse: (r) => ['sk-lf-', r.uuid()],
  replicate: (r) => ['r8_', r.alnum(37)],
  xai: (r) => ['xai-', r.alnum(80)],
  firecrawl: (r) => ['fc-', r.hex(32)],
  'slack-user': (r) => [`xoxp-${r.digits(11)}-${r.digits(11)}-${r.digits(13)}-`, r.hex(32)],
  'slack-refresh': (r) => ['xoxe-1-', r.alnum(146)],
  'slack-hook': (r) => [
    `https://hooks.slack.com/services/T${r.capitals(10)}/B${r.capitals(10)}/`,
    r.alnum(24),
  ],
  'teams-hook': (r) => [
    `https://acme.webhook.office.com/webhookb2/${r.uuid()}@${r.uuid()}/IncomingWebhook/`,
    r.hex(32),
    `/${r.uuid()}`,
  ],
  facebook: (r) => ['EAA', `G${r.alnum(180)}`],
  'stripe-restricted': (r) => ['rk_test_', `51${r.alnum(97)}`],
  'stripe-listen': (r) => ['whsec_', r.hex(64)],
  'square-secret': (r) => ['sq0csp-', r.urlSafe(43)],
  'shopify-custom': (r) => ['shpca_', r.hex(32)],
  braintree: (r) => [`access_token$production$${r.small(16)}$`, r.hex(32)],
  crates: (r) => ['cio', r.alnum(32)],
  rubygems: (r) => ['rubygems_', r.hex(48)],
  clojars: (r) => ['CLOJARS_', r.hex(60)],
  docker: (r) => ['dckr_pat_', r.urlSafe(27)],
  'vault-root': (r) => ['hvs.', r.alnum(24)],
  'one-password': (r) => [
    'ops_',
    make.base64url(
      JSON.stringify({
        signInAddress: r.letters(12),
        secretKey: r.capitals(34),
        srpX: r.hex(64),
        muk: r.alnum(80),
      }),
    ),
  ],
  'doppler-personal': (r) => ['dp.pt.', r.alnum(43)],
  buildkite: (r) => ['bkua_', r.hex(40)],
  'fly-macaroon': (r) => ['fm2_', `lJPE${r.base64(180)}`],
  neon: (r) => ['napi_', r.small(64)],
  aiven: (r) => ['AVNS_', r.urlSafe(19)],
  'planetscale-service': (r) => ['pscale_tkn_', r.urlSafe(43)],
  'sentry-org': (r) => [
    'sntrys_',
    `${make.base64(JSON.stringify({ iat: Number(r.digits(10)), url: 'https://sentry.io', org: r.letters(7) }))}_${r.alnum(43)}`,
  ],
  dynatrace: (r) => [`dt0c01.${r.base32(24)}.`, r.base32(64)],
  'grafana-service': (r) => ['glsa_', `${r.alnum(32)}_${r.hex(8)}`],
  posthog: (r) => ['phx_', r.alnum(47)],
  'sonar-user': (r) => ['squ_', r.hex(40)],
  mapbox: (r) => [
    'sk.',
    `${make.base64url(JSON.stringify({ u: r.letters(8), a: r.small(25) }))}.${r.urlSafe(22)}`,
  ],
  mailgun: (r) => ['key-', r.hex(32)],
  contentful: (r) => ['CFPAT-', r.urlSafe(43)],
  notion: (r) => ['secret_', r.alnum(43)],
  linear: (r) => ['lin_api_', r.alnum(40)],
  prefect: (r) => ['pnu_', r.alnum(36)],
  apify: (r) => ['apify_api_', r.alnum(36)],
  'tailscale-client': (r) => ['tskey-client-', `k${r.alnum(10)}CNTRL-${r.alnum(32)}`],
  terraform: (r) => [`${r.alnum(14)}.atlasv1.`, r.alnum(67)],
  openshift: (r) => ['sha256~', r.urlSafe(43)],
  'jwt-service-role': (r) => ['', jwt(r, { ref: r.letters(20), role: 'service_role' }, 86)],
  'jwt-small': (r) => ['', jwt(r, { id: r.digits(3) }, 86)],
};

const key = {
  'rsa-4096': [make.der(2345), (s) => `$ cat server.key\n${make.pem(make.RSA, s)}`],
  bundle: [
    make.der(1215),
    (s, r) =>
      [
        make.pem('CERTIFICATE', r.der(800)),
        make.pem(make.PKCS8, s),
        make.pem('CERTIFICATE', r.der(700)),
      ].join('\n'),
  ],
  p384: [make.rows(167, 64), (s) => `read EC key\nwriting EC key\n${make.pem(make.EC, s)}`],
  encrypted: [make.der(1310), (s) => make.pem(make.privateLabel('ENCRYPTED'), s)],
  openvpn: [
    make.der(1215),
    (s) => `remote vpn.example.net 1194\n<key>\n${make.pem(make.PKCS8, s)}\n</key>`,
  ],
  'openssh-ed25519': [
    make.rows(240, 70),
    (s, r) => make.pem(make.OPENSSH, `${make.base64('openssh-key-v1\0')}${r.alnum(50)}\n${s}`),
  ],
  'pgp-comment': [
    make.rows(600, 64),
    (s, r) =>
      make.pem(
        `${make.privateLabel('PGP')} BLOCK`,
        `Comment: Release signing <release@example.net>\n\n${s}\n=${r.alnum(4)}`,
      ),
  ],
  'putty-rsa': [
    make.rows(380, 64),
    (s, r) =>
      `PuTTY-User-Key-File-2: ssh-rsa\nEncryption: aes256-cbc\nComment: imported\nPublic-Lines: 4\n${make.wrap(r.base64(150), 64)}\nPrivate-Lines: 8\n${s}\nPrivate-MAC: ${r.hex(40)}`,
  ],
};

const context = {
  'env-minio': [casual, (s) => `MINIO_ROOT_USER=storage\nMINIO_ROOT_PASSWORD=${s}`],
  'env-nextauth': [
    make.encodedBytes(32),
    (s) => `NEXTAUTH_URL=http://localhost:3000\nNEXTAUTH_SECRET=${s}`,
  ],
  'env-encryption': [make.hex(48), (s) => `N8N_ENCRYPTION_KEY=${s}`],
  'env-twilio': [make.hex(32), (s) => `TWILIO_AUTH_TOKEN=${s}`],
  'env-pat': [(r) => r.small(52), (s) => `AZURE_DEVOPS_EXT_PAT=${s}`],
  'env-pw': [dated, (s) => `LDAP_ADMIN_PW=${s}`],
  'env-restic': [dashed, (s) => `RESTIC_REPOSITORY=/mnt/backup\nRESTIC_PASSWORD=${s}`],
  'env-node': [lettersOnly, (s) => `  HOME: '/home/node',\n  COOKIE_SECRET: '${s}',`],
  'env-python': [short, (s) => `environ({'LANG': 'C.UTF-8', 'IMAP_PASSWD': '${s}'})`],
  'trace-zsh': [make.uuid, (s) => `+deploy.sh:12> HEROKU_API_KEY=${s}`],
  'trace-header': [
    make.alnum(32),
    (s) => `+ curl -fsS -H 'X-Auth-Token: ${s}' https://api.example.net/servers`,
  ],
  'trace-redis': [casual, (s) => `+ redis-cli -h cache -a ${s} ping`],
  'trace-literal': [
    dated,
    (s) => `+ kubectl create secret generic db --from-literal=password='${s}'`,
  ],
  batch: [make.memorable, (s) => `C:\\build>set SIGNING_PASSWORD=${s}`],
  makefile: [make.hex(32), (s) => `CODECOV_TOKEN := ${s}`],
  'dotenv-disabled': [make.symbols, (s) => `# PROD_DB_PASS=${s}\nDB_NAME=local`],
  'ini-pypirc': [lettersOnly, (s) => `[internal]\nusername: publisher\npassword: ${s}`],
  'ini-airflow': [make.encodedBytes(32), (s) => `[core]\nfernet_key = ${s}`],
  'ini-odoo': [short, (s) => `[options]\nadmin_passwd = ${s}\ndb_port = 5432`],
  'properties-jaas': [
    make.alnum(40),
    (s) =>
      `sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="ingest" password="${s}";`,
  ],
  'git-config': [
    make.basicCredentials,
    (s) => `http.https://git.example.net/.extraheader=AUTHORIZATION: basic ${s}`,
  ],
  msmtp: [
    (r) => r.letters(16),
    (s) => `account work\nhost smtp.example.net\nuser alerts\npassword ${s}`,
  ],
  'yaml-alertmanager': [dated, (s) => `global:\n  smtp_auth_password: '${s}'`],
  'yaml-kibana': (s) => `elasticsearch.username: kibana_system\nelasticsearch.password: ${s}`,
  'yaml-gh': [
    make.hex(40),
    (s) => `git.example.net:\n    oauth_token: ${s}\n    git_protocol: ssh`,
  ],
  'yaml-spring': [casual, (s) => `server:\n  ssl:\n    key-store-password: ${s} # staging`],
  'yaml-env-pair': [make.memorable, (s) => `        - name: BROKER_PASS\n          value: "${s}"`],
  'yaml-secret-data': [
    (r) => make.base64(r.memorable()),
    (s) => `data:\n  mariadb-root-password: ${s}\nkind: Secret`,
  ],
  'yaml-yarn': [make.uuid, (s) => `npmScopes:\n  acme:\n    npmAuthToken: ${s}`],
  'json-vault': [
    make.uuid,
    (s) => `{"auth":{"client_token":"${s}","policies":["default"],"renewable":true}}`,
  ],
  'json-composer': [dashed, (s) => `"repo.example.net": { "username": "ci", "password": "${s}" }`],
  'json-mcp': [make.alnum(31), (s) => `      "env": { "BRAVE_API_KEY": "${s}" }`],
  'json-connection': [
    dated,
    (s) => `  "Default": "Data Source=sql01;User ID=sa;Password=${s};TrustServerCertificate=True"`,
  ],
  'json-axios': [make.memorable, (s) => `    data: '{"login":"ops","passphrase":"${s}"}',`],
  'json-escaped-event': [
    make.hex(32),
    (s) =>
      JSON.stringify({
        timestamp: 1741082400,
        message: JSON.stringify({ headers: { 'x-api-key': s } }),
      }),
  ],
  'toml-inline': [short, (s) => `database = { user = "forum", pass = "${s}" }`],
  'toml-runner': [make.alnum(40), (s) => `    [runners.cache.s3]\n      SecretKey = "${s}"`],
  'xml-spring': [casual, (s) => `<property name="password" value="${s}"/>`],
  'xml-android': [make.hex(32), (s) => `<string name="weather_api_key">${s}</string>`],
  'xml-maven': [make.phrase, (s) => `      <gpg.passphrase>${s}</gpg.passphrase>`],
  'hcl-provider': [
    make.encodedBytes(30),
    (s) => `provider "aws" {\n  region     = "us-east-2"\n  secret_key = "${s}"\n}`,
  ],
  'hcl-output': [make.symbols, (s) => `Outputs:\n\ngrafana_admin_password = "${s}"`],
  'header-python': [
    make.urlSafe(44),
    (s) =>
      `send: b'GET /v2/me HTTP/1.1\\r\\nAuthorization: Bearer ${s}\\r\\nAccept: */*\\r\\n\\r\\n'`,
  ],
  'header-amz': [
    make.encodedBytes(240),
    (s) => `x-amz-date:20250304T100000Z\nx-amz-security-token:${s}`,
  ],
  'header-go': [
    make.hex(40),
    (s) => `headers=map[Accept:[application/json] X-Access-Token:[${s}]]`,
  ],
  'header-okta': [make.urlSafe(42), (s) => `> Authorization: SSWS ${s}`],
  'cookie-express': [
    (r) => `${r.urlSafe(32)}.${r.alnum(43)}`,
    (s) => `set-cookie: connect.sid=s%3A${s}; Path=/; HttpOnly`,
  ],
  'cookie-curl': [make.hex(40), (s) => `  -H 'cookie: tz=UTC; auth_token=${s}' \\`],
  'url-proxy': [casual, (s) => `https_proxy=http://jlee:${s}@proxy.example.net:3128`],
  'url-sqlalchemy': [
    (r) => encodeURIComponent(r.symbols()),
    (s) => `sqlalchemy.url = postgresql+asyncpg://api:${s}@pg/api`,
  ],
  'url-clone': [
    make.urlSafe(20),
    (s) => `fatal: repository 'https://oauth2:${s}@git.example.net/a/b.git/' not found`,
  ],
  'url-jupyter': [
    make.hex(48),
    (s) => `[I 10:02:11 ServerApp] http://127.0.0.1:8888/lab?token=${s}`,
  ],
  'dsn-odbc': [make.symbols, (s) => `DRIVER={ODBC Driver 18};SERVER=dw;UID=report;PWD={${s}}`],
  'dsn-redis': [
    make.encodedBytes(32),
    (s) => `cache.example.net:6380,password=${s},ssl=True,abortConnect=False`,
  ],
  'flag-openssl': [
    make.memorable,
    (s) => `openssl pkcs12 -export -in a.crt -out a.p12 -passout pass:${s}`,
  ],
  'flag-dump': [short, (s) => `0 3 * * * mysqldump -ubackup -p${s} --all-databases`],
  'flag-array': [
    make.urlSafe(32),
    (s) => `"Args": ["--provider=oidc", "--client-secret", "${s}", "--upstream=static://200"]`,
  ],
  'flag-wget': [
    lettersOnly,
    (s) => `wget --http-user=mirror --http-password=${s} https://dl.example.net/a.iso`,
  ],
  'sql-role': [
    dashed,
    (s) => `LOG:  statement: alter role metabase with login encrypted password '${s}';`,
  ],
  'sql-replica': [
    dated,
    (s) => `CHANGE MASTER TO MASTER_HOST='db1', MASTER_USER='repl', MASTER_PASSWORD='${s}';`,
  ],
  'dump-elixir': (s) => `[hostname: "db", username: "phoenix", password: "${s}", pool_size: 10]`,
  'dump-ruby': [
    make.alnum(32),
    (s) => `#<Billing::Client:0x000055d0c8 @api_secret="${s}", @timeout=30>`,
  ],
  'dump-csharp': [make.memorable, (s) => `SmtpOptions { Host = mail, Password = ${s}, Port = 25 }`],
  'dump-namespace': [casual, (s) => `Namespace(host='nas', smb_password='${s}', verbose=True)`],
  'grep-java': [
    make.symbols,
    (s) => `src/main/java/Db.java:17:    private static final String DB_PASSWORD = "${s}";`,
  ],
  'diff-classic': [lettersOnly, (s) => `7c7\n< MQTT_PASSWORD=${s}\n---\n> MQTT_PASSWORD=`],
  'log-buildkit': [make.hex(40), (s) => `#9 0.214 + SENTRY_AUTH_TOKEN=${s}`],
  'log-compose': (s) =>
    `mysql-1  | 2025-03-04 10:00:02+00:00 [Note] [Entrypoint]: GENERATED ROOT PASSWORD: ${s}`,
};

const mangled = {
  'grep-colour-middle': [make.hex(32), (s) => `ALGOLIA_\x1b[01;31m\x1b[KAPI\x1b[m\x1b[K_KEY=${s}`],
  'yq-colour': [casual, (s) => `  ${make.colour(36, 'adminPassword')}:${make.colour(32, ` ${s}`)}`],
  'logrus-colour': [
    make.alnum(30),
    (s) => `${make.colour(36, 'INFO')}[0002] connected   ${make.colour(36, 'auth_token')}=${s}`,
  ],
  'url-colour': [
    make.memorable,
    (s) => `mysql://root:${s}@${make.colour('1;31', 'localhost')}:3306/app`,
  ],
  'progress-return': [make.alnum(36), (s) => `Fetching 42%\r\x1b[2Kghs_${s}`],
  'percent-bearer': [
    make.alnum(24),
    (s) => `/debug?h=${encodeURIComponent(`Bearer sk_live_${s}`)}`,
  ],
  'escaped-dotenv': [
    dated,
    (s) => JSON.stringify({ content: `HOST=db\nDB_PASSWORD=${s}\nPORT=5432\n` }),
  ],
  'cut-json': [make.alnum(19), (s) => `{"expires_in":3599,"access_token":"${s}`],
  'pem-grep-after': [
    make.der(280),
    (s) =>
      `certs/dev.key:1:${make.begin(make.RSA)}\n${make.mapLines(s, (line, i) => `certs/dev.key-${i + 2}-${line}`)}`,
  ],
  'pem-no-start': [make.rows(420, 64), (s) => `[output truncated]\n${s}\n${make.end(make.PKCS8)}`],
  'pem-concatenated': [
    make.der(630),
    (s) => make.mapLines(make.pem(make.PKCS8, s), (line) => `    "${line}\\n" +`),
  ],
  'pem-joined': [make.der(1190), (s) => make.pem(make.RSA, s).replaceAll('\n', '')],
  'pem-actions-log': [
    make.rows(290, 70),
    (s) =>
      make.mapLines(
        make.pem(make.OPENSSH, s),
        (line, i) => `deploy\tSet up SSH\t2025-03-04T10:00:03.${1000000 + i * 37}Z ${line}`,
      ),
  ],
  'pem-added-colour': [
    make.rows(121, 64),
    (s) => make.mapLines(make.pem(make.EC, s), (line) => make.colour(32, `+${line}`)),
  ],
};

export const leakCases = (seed = 1) =>
  make.buildLeakCases(`d/${seed}`, { tokens, key, context, mangled });

export function cleanCases() {
  const r = make.random('d/clean');
  return make.buildCleanCases({
    'code/js-sign': "const token = jwt.sign({ sub: user.id }, secret, { expiresIn: '1h' });",
    'code/js-storage': "const TOKEN_STORAGE_KEY = 'auth_token';",
    'code/js-error': "errors.password = 'Password must be at least 8 characters';",
    'code/js-case': "case 'password':\n  return renderMasked(field);",
    'code/js-mongoose': 'password: { type: String, required: true, select: false },',
    'code/js-url': 'const url = `${base}/verify?token=${encodeURIComponent(token)}`;',
    'code/js-concat': "const query = '?api_key=' + apiKey + '&page=' + page;",
    'code/js-playwright': "await page.getByLabel('Password').fill(account.password);",
    'code/ts-inject':
      'constructor(private readonly secrets: SecretsService, private token: TokenStore) {}',
    'code/ts-enum': "enum Grant {\n  Password = 'password',\n  RefreshToken = 'refresh_token',\n}",
    'code/ts-assert': 'secret: process.env.SESSION_SECRET!,',
    'code/angular': "password: ['', [Validators.required, Validators.minLength(10)]],",
    'code/py-depends': 'async def current_user(token: Annotated[str, Depends(oauth2_scheme)]):',
    'code/py-dict': 'payload = {"client_id": client_id, "client_secret": client_secret}',
    'code/py-tuple': 'username, password = decoded.split(":", 1)',
    'code/py-walrus': 'while (token := lexer.next()) is not None:',
    'code/py-logging': 'log.debug("token=%s expires=%d", fingerprint, ttl)',
    'code/py-self': 'self._api_key = api_key or default_key',
    'code/py-google-doc':
      '    Args:\n        api_key: Key used to authenticate requests.\n        password: Optional. Unlocks the archive.',
    'code/py-bytes': 'secret = os.urandom(32)',
    'code/go-multi': 'token, err := conf.Exchange(ctx, code)',
    'code/go-fields': 'type Credentials struct {\n\tAccessKey string\n\tSecretKey []byte\n}',
    'code/go-prefix': 'raw = strings.TrimPrefix(raw, "Bearer ")',
    'code/go-env-name': 'const envAPIToken = "ACME_API_TOKEN"',
    'code/rust-clap':
      '#[arg(long, env = "REGISTRY_TOKEN", hide_env_values = true)]\ntoken: Option<String>,',
    'code/rust-init': 'Self { password: password.into(), secret: Zeroizing::new(bytes) }',
    'code/rust-match': 'Auth::Password => prompt_password()?,',
    'code/java-setter': 'dataSource.setPassword(properties.getPassword());',
    'code/java-tostring': 'return "Login{user=" + user + ", token=" + masked + "}";',
    'code/gradle': "storePassword keystoreProperties['storePassword']",
    'code/scala': 'val apiKey: String = config.getString("service.api-key")',
    'code/csharp-config': 'var secret = builder.Configuration["Jwt:Secret"];',
    'code/dart': 'final password = _passwordController.text.trim();',
    'code/ruby-memo': '@access_token ||= fetch_access_token',
    'code/ruby-interpolate': 'headers["Authorization"] = "Token #{api_token}"',
    'code/php-hash': '$this->password = password_hash($plain, PASSWORD_ARGON2ID);',
    'code/perl': 'my $password = $opts{password} // ask();',
    'code/c-define': '#define MAX_PASSWORD_LEN 128\n#define TOKEN_EOF (-1)',
    'code/c-arrow': 'conn->passwd = strdup(opts->passwd);',
    'code/haskell': 'checkPassword :: Password -> PasswordHash -> Bool',
    'code/powershell': '$Password = Read-Host -AsSecureString',
    'code/shell-generate': 'JWT_SECRET=$(openssl rand -hex 32)',
    'code/shell-sed': 'sed -i "s/^DB_PASSWORD=.*/DB_PASSWORD=$new/" .env',
    'code/sql-named': 'SELECT id FROM sessions WHERE token = :token AND secret = ?;',
    'code/prisma': 'model User {\n  password   String\n  resetToken String? @unique\n}',
    'code/nix': 'passwordFile = config.sops.secrets.db.path;',
    'code/hcl-variable': 'variable "api_token" {\n  type      = string\n  sensitive = true\n}',
    'code/html-label': '<label for="pw">Password:</label><input id="pw" type="password">',
    'code/pem-pattern': `const isKey = /^${make.begin(make.privateLabel('(RSA|EC)'))}/m.test(text);\nreturn isKey;`,
    'placeholder/gitlab':
      'git clone https://gitlab-ci-token:${CI_JOB_TOKEN}@git.example.net/a/b.git',
    'placeholder/npmrc': '//npm.example.net/:_authToken=${NODE_AUTH_TOKEN}',
    'placeholder/azure': '    clientSecret: $(servicePrincipalKey)',
    'placeholder/rest-client': 'X-Api-Key: {{apiKey}}',
    'placeholder/curl': 'curl -u "$NEXUS_USER:$NEXUS_PASS" -T app.jar "$URL"',
    'placeholder/sqlalchemy': 'Engine(postgresql://api:***@pg/api)',
    'placeholder/pydantic': "api_key=SecretStr('**********')",
    'placeholder/known-after': '      + secret_string = (known after apply)',
    'placeholder/home-assistant': '  password: !secret mqtt_password',
    'placeholder/sql': "CREATE USER reader IDENTIFIED BY '<password>';",
    'placeholder/example-env': 'MAIL_PASSWORD=null\nPUSHER_APP_SECRET=\nPUSHER_PORT=443',
    'placeholder/your-token': 'BOT_TOKEN=<paste your token here>',
    'placeholder/kubeconfig': '    client-key-data: DATA+OMITTED',
    'placeholder/gh-status': '  - Token: gho_************************************',
    'setting/lifetime': 'token_lifetime_seconds: 3600\npassword_max_age_days: 90',
    'setting/checkout': '        with:\n          persist-credentials: false',
    'setting/pull-secrets': 'imagePullSecrets:\n  - name: ghcr-pull',
    'setting/compose': 'secrets:\n  db_password:\n    file: ./db_password.txt',
    'setting/grants': '"token_endpoint_auth_method": "client_secret_basic",',
    'setting/reset-url': 'PASSWORD_RESET_URL=https://app.example.net/reset',
    'setting/hasher': 'PASSWORD_HASHER=argon2id',
    'setting/cors':
      '< Access-Control-Allow-Credentials: true\n< Access-Control-Allow-Headers: Authorization, X-Api-Key',
    'setting/rate-limit': 'x-ratelimit-remaining-tokens: 149984',
    'setting/cookie': 'Set-Cookie: locale=en-GB; Path=/; Max-Age=31536000',
    'setting/key-file': 'ssl_certificate_key /etc/nginx/tls/site.key;',
    'setting/partition': '{"partitionKey": "tenant#42", "sortKey": "order#2025-03-04"}',
    'setting/sudoers': 'deploy ALL=(root) NOPASSWD: /usr/bin/systemctl',
    'setting/script': '"secrets:check": "node scripts/check-secrets.js",',
    'setting/translation': 'login.password.label=Mot de passe',
    'setting/askpass': 'GIT_ASKPASS=/usr/lib/code/askpass.sh',
    'help/click': '  --client-secret TEXT  OAuth client secret.  [required]',
    'help/clap': '  -t, --token <TOKEN>  Token to publish with [env: PUBLISH_TOKEN=]',
    'help/commands':
      'Commands:\n  secret:    Manage repository secrets\n  token:     Print the current token',
    'help/no-password': 'pg_dump --no-password --format=custom inventory',
    'help/mkdir': 'mkdir -p secrets/staging && docker run -p 8200:8200 vault',
    'prose/list': '- **API key**: create one under Settings, then restart the server.',
    'prose/changelog': '* Bearer tokens are now refreshed five minutes before they expire.',
    'prose/comment': '# The password is read from the keyring when this is unset.',
    'prose/prefix': 'Live keys start with `sk_live_` and personal tokens with `glpat-`.',
    'prose/question': 'Forgot password? Request a reset link.',
    'log/docker': 'WARNING! Using --password via the CLI is insecure. Use --password-stdin.',
    'log/redis': '(error) WRONGPASS invalid username-password pair or user is disabled.',
    'log/oauth': '{"error":"invalid_grant","error_description":"Refresh token has been revoked"}',
    'log/go-wrap':
      'Error: loading credentials: open /home/dev/.config/app/token: no such file or directory',
    'log/keygen': 'Enter passphrase (empty for no passphrase): \nEnter same passphrase again: ',
    'log/validation': 'ValidationError: password: Path `password` is required.',
    'log/doctor': 'OPENAI_API_KEY: not set\nGITHUB_TOKEN: missing',
    'log/stack': '    at verifyToken (/srv/api/middleware/token.js:27:11)',
    'log/bandit': '>> Issue: [B105:hardcoded_password_string] Possible hardcoded password',
    'log/migration': '  Applying authtoken.0003_tokenproxy... OK',
    'log/diffstat': ' app/models/api_key.rb | 14 +++++++---',
    'log/etc-passwd': '/etc/passwd:root:x:0:0:root:/root:/bin/bash',
    'test/rspec': 'rspec ./spec/models/token_spec.rb:18 # Token#expired? is true after a day',
    'test/pytest-param': 'tests/test_secret.py::test_mask[password-empty] PASSED [ 41%]',
    'test/gtest': '[       OK ] PasswordPolicy.RejectsShortInput (0 ms)',
    'test/gradle': 'TokenServiceTest > revokesRefreshToken() PASSED',
    'test/summary': '# tests 48\n# pass 47\n# fail 1',
    'address/image': `registry.example.net:5000/auth/token-service:2.4@sha256:${r.hex(64)}`,
    'address/pip-git': 'git+https://git.example.net/acme/keyring.git@v2.1.0#egg=keyring',
    'address/no-password': 'postgresql://analyst@warehouse.example.net:5439/events',
    'address/abfs': 'abfss://raw@lake.dfs.core.windows.net/2025/03',
    'package/gems': '    devise_token_auth (1.2.2)\n    strong_password (0.0.10)',
    'package/composer': '"symfony/password-hasher": "^7.1", "theseer/tokenizer": "1.2.3"',
    'package/npm-tree': '├─┬ jsonwebtoken@9.0.2\n└── generate-password@1.7.1',
    'package/python-names': 'from re import compile as re_compile_with_default_flags',
    'hash/git-index': `diff --git a/secret.go b/secret.go\nindex ${r.hex(7)}..${r.hex(7)} 100644`,
    'hash/nix': `hash = "sha256-${r.base64(32)}";`,
    'hash/annotation': `checksum/config: ${r.hex(64)}`,
    'hash/request': `x-amz-request-id: ${r.capitals(16)}\nx-amz-id-2: ${r.base64(56)}`,
    'hash/message-id': `{"id":"chatcmpl-${r.alnum(29)}","system_fingerprint":"fp_${r.hex(10)}"}`,
    'hash/pod': `token-refresher-${r.hex(9)}-${r.small(5)}   1/1   Running   0   4d`,
    'hash/guid': `<ProjectGuid>{${r.uuid().toUpperCase()}}</ProjectGuid>`,
    'public/known-host': `git.example.net ssh-rsa ${make.base64('\0\0\0\x07ssh-rsa\0')}${r.base64(270)}`,
    'public/pgp': make.pem(
      'PGP PUBLIC KEY BLOCK',
      `\n${make.wrap(r.base64(400), 64)}\n=${r.alnum(4)}`,
    ),
    'public/jwks': `{"kty":"EC","crv":"P-256","kid":"${r.hex(16)}","x":"${r.urlSafe(43)}","y":"${r.urlSafe(43)}"}`,
    'public/signing-key': `user.signingkey=${r.hex(16).toUpperCase()}`,
    'public/vapid': `VAPID_PUBLIC_KEY=B${r.urlSafe(86)}`,
  });
}
