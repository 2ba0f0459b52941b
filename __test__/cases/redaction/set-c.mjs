// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the cases quote source code
// Seeded redaction cases, set C, model-written and model-labelled. core.mjs describes their shape.
import * as make from './support/random.mjs';

const seasonal = (r) => `${r.pick(['Summer', 'Winter', 'Autumn', 'Spring'])}20${r.digits(2)}!`;
const petName = (r) => r.pick(['biscuit', 'pumpkin', 'whiskers', 'maverick']) + r.digits(2);
const leet = (r) => `${r.pick(['Dr@g0n', 'M0nk3y', 'Sh@d0w'])}_${r.digits(3)}`;
const lettersOnly = (r) => r.letters(14);
const short = (r) => r.letters(3) + r.digits(2) + r.letters(1);
const jwt = (r, alg, size) =>
  [
    make.base64url(JSON.stringify({ alg, kid: r.hex(8) })),
    make.base64url(JSON.stringify({ iss: r.letters(9), jti: r.uuid() })),
    r.urlSafe(size),
  ].join('.');

const tokens = {
  'github-classic': (r) => ['ghp_', r.alnum(36)],
  'github-installation': (r) => ['ghs_', r.alnum(36)],
  'github-fine': (r) => ['github_pat_', `11${r.capitals(7)}0${r.alnum(12)}_${r.alnum(59)}`],
  'gitlab-personal': (r) => ['glpat-', r.urlSafe(26)],
  'gitlab-trigger': (r) => ['glptt-', r.hex(40)],
  'gitlab-job': (r) => ['glcbt-', `64_${r.urlSafe(20)}`],
  'gitlab-oauth': (r) => ['gloas-', r.hex(64)],
  'aws-id': (r) => ['AKIA', r.base32(16)],
  'alibaba-id': (r) => ['LTAI', `5t${r.alnum(18)}`],
  'google-maps': (r) => ['AIza', `SyB${r.urlSafe(32)}`],
  'google-access': (r) => ['ya29.', `a0Af${r.urlSafe(200)}`],
  'digitalocean-oauth': (r) => ['doo_v1_', r.hex(64)],
  'openai-admin': (r) => ['sk-admin-', r.urlSafe(58) + make.base64('OpenAI') + r.urlSafe(58)],
  'anthropic-admin': (r) => ['sk-ant-admin01-', `${r.urlSafe(93)}AA`],
  'anthropic-key': (r) => ['sk-ant-api03-', `${r.urlSafe(93)}AA`],
  nvidia: (r) => ['nvapi-', r.urlSafe(64)],
  pinecone: (r) => ['pcsk_', `${r.alnum(6)}_${r.alnum(63)}`],
  tavily: (r) => ['tvly-', `dev-${r.alnum(32)}`],
  'langsmith-service': (r) => ['lsv2_sk_', `${r.hex(32)}_${r.hex(10)}`],
  groq: (r) => ['gsk_', r.alnum(52)],
  'slack-bot': (r) => [`xoxb-${r.digits(13)}-${r.digits(13)}-`, r.alnum(24)],
  'slack-workflow': (r) => [
    `https://hooks.slack.com/triggers/T${r.capitals(9)}/${r.digits(13)}/`,
    r.hex(32),
  ],
  'discord-hook': (r) => [`https://discordapp.com/api/webhooks/${r.digits(18)}/`, r.urlSafe(68)],
  'telegram-url': (r) => [
    `https://api.telegram.org/bot${r.digits(10)}:`,
    `AA${r.urlSafe(33)}`,
    '/getMe',
  ],
  'stripe-test': (r) => ['sk_test_', `51${r.alnum(97)}`],
  'stripe-short': (r) => ['sk_live_', r.alnum(24)],
  'square-access': (r) => ['sq0atp-', r.urlSafe(22)],
  'shopify-shared': (r) => ['shpss_', r.hex(32)],
  npm: (r) => ['npm_', r.alnum(36)],
  'test-pypi': (r) => ['pypi-', `AgENdGVzdC5weXBpLm9yZw${r.urlSafe(150)}`],
  nuget: (r) => ['oy2', r.base32(43).toLowerCase()],
  'docker-org': (r) => ['dckr_oat_', r.urlSafe(32)],
  artifactory: (r) => ['AKCp', r.alnum(69)],
  'vault-batch': (r) => ['hvb.', `AAAAAQ${r.urlSafe(130)}`],
  doppler: (r) => ['dp.st.prd.', r.alnum(43)],
  pulumi: (r) => ['pul-', r.hex(40)],
  netlify: (r) => ['nfp_', r.alnum(36)],
  fly: (r) => ['fo1_', r.urlSafe(43)],
  render: (r) => ['rnd_', r.alnum(28)],
  planetscale: (r) => ['pscale_pw_', r.urlSafe(43)],
  'sentry-user': (r) => ['sntryu_', r.hex(64)],
  'new-relic': (r) => ['NRAK-', r.capitals(27)],
  'grafana-cloud': (r) => [
    'glc_',
    make.base64(JSON.stringify({ o: r.digits(6), n: r.letters(8), k: r.alnum(24) })),
  ],
  postman: (r) => ['PMAK-', `${r.hex(24)}-${r.hex(34)}`],
  sonar: (r) => ['sqp_', r.hex(40)],
  circleci: (r) => ['CCIPAT_', `${r.alnum(22)}_${r.hex(40)}`],
  figma: (r) => ['figd_', r.urlSafe(40)],
  airtable: (r) => [`pat${r.alnum(14)}.`, r.hex(64)],
  hubspot: (r) => ['pat-na1-', r.uuid()],
  brevo: (r) => ['xkeysib-', `${r.hex(64)}-${r.alnum(16)}`],
  mailchimp: (r) => ['', r.hex(32), '-us14'],
  sendgrid: (r) => ['SG.', `${r.urlSafe(22)}.${r.urlSafe(43)}`],
  resend: (r) => ['re_', `${r.alnum(8)}_${r.alnum(24)}`],
  'tailscale-api': (r) => ['tskey-api-', `k${r.alnum(10)}CNTRL-${r.alnum(32)}`],
  'databricks-suffixed': (r) => ['dapi', r.hex(32), '-2'],
  dropbox: (r) => ['sl.', `B${r.urlSafe(138)}`],
  huggingface: (r) => ['hf_', r.letters(5).toUpperCase() + r.alnum(29).replace(/\d/g, 'k')],
  'supabase-cli': (r) => ['sbp_', r.hex(40)],
  'jwt-rs256': (r) => ['', jwt(r, 'RS256', 342)],
  'jwt-es256': (r) => ['', jwt(r, 'ES256', 86)],
};

const key = {
  genrsa: [
    make.der(1190),
    (s) =>
      `Generating RSA private key, 2048 bit long modulus\ne is 65537 (0x10001)\n${make.pem(make.RSA, s)}`,
  ],
  dsa: [make.der(440), (s) => make.pem(make.privateLabel('DSA'), s)],
  'legacy-encrypted': [
    make.rows(1200, 64),
    (s, r) =>
      make.pem(
        make.RSA,
        `Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${r.hex(32).toUpperCase()}\n\n${s}`,
      ),
  ],
  'ec-parameters': [
    make.rows(121, 64),
    (s) =>
      `${make.pem('EC PARAMETERS', 'BggqhkjOPQMBBw==')}\n${make.pem(make.privateLabel('EC'), s)}`,
  ],
  'pkcs12-dump': [
    make.der(1215),
    (s) =>
      `Bag Attributes\n    friendlyName: gateway\nKey Attributes: <No Attributes>\n${make.pem(make.PKCS8, s)}`,
  ],
  'openssh-rsa': [
    make.rows(1300, 70),
    (s, r) =>
      `==> id_rsa <==\n${make.pem(make.OPENSSH, `${make.base64('openssh-key-v1\0')}${r.alnum(50)}\n${s}`)}`,
  ],
  'pgp-version': [
    make.rows(900, 64),
    (s, r) =>
      make.pem(`${make.privateLabel('PGP')} BLOCK`, `Version: GnuPG v2\n\n${s}\n=${r.alnum(4)}`),
  ],
  'putty-ed25519': [
    make.encodedBytes(36),
    (s, r) =>
      `PuTTY-User-Key-File-2: ssh-ed25519\nEncryption: none\nComment: build\nPublic-Lines: 2\n${make.wrap(r.base64(51), 64)}\nPrivate-Lines: 1\n${s}\nPrivate-MAC: ${r.hex(40)}`,
  ],
};

const context = {
  'env-grafana': [seasonal, (s) => `GF_SERVER_HTTP_PORT=3000\nGF_SECURITY_ADMIN_PASSWORD=${s}`],
  'env-rabbit': [lettersOnly, (s) => `RABBITMQ_DEFAULT_USER=worker\nRABBITMQ_DEFAULT_PASS=${s}`],
  'env-datadog': [make.hex(32), (s) => `DD_SITE=datadoghq.eu\nDD_API_KEY=${s}`],
  'env-laravel': [make.encodedBytes(32), (s) => `APP_ENV=production\nAPP_KEY=base64:${s}`],
  'env-dotnet': [make.symbols, (s) => `Smtp__Password=${s}`],
  'env-terraform': [make.memorable, (s) => `TF_VAR_rds_master_password=${s}`],
  'env-short': [short, (s) => `FTP_USER=upload\nFTP_PASSWORD=${s}`],
  'env-rails': [make.hex(32), (s) => `RAILS_MASTER_KEY=${s}`],
  'heroku-config': [
    make.alnum(44),
    (s) => `=== shop Config Vars\nNODE_ENV:        production\nSESSION_SECRET:  ${s}`,
  ],
  'kubectl-describe': [
    petName,
    (s) => `    Environment:\n      KC_DB_USERNAME:  keycloak\n      KC_DB_PASSWORD:  ${s}`,
  ],
  'systemd-unit': [make.urlSafe(32), (s) => `[Service]\nEnvironment="MEILI_MASTER_KEY=${s}"`],
  'trace-nested': [make.hex(40), (s) => `++ local vault_token=${s}`],
  'trace-sshpass': [make.memorable, (s) => `+ sshpass -p '${s}' ssh pi@192.0.2.14 uptime`],
  'trace-docker-run': [
    leet,
    (s) => `+ docker run -d -e ACCEPT_EULA=Y -e MSSQL_SA_PASSWORD=${s} mssql/server`,
  ],
  powershell: [make.symbols, (s) => `$env:AZURE_CLIENT_SECRET = "${s}"`],
  dockerfile: [make.uuid, (s) => `Step 4/11 : ENV SNYK_TOKEN=${s}`],
  'dotenv-comment': [make.alnum(28), (s) => `WEBHOOK_SIGNING_SECRET=${s} # rotated in March`],
  'dotenv-phrase': [make.phrase, (s) => `export BORG_PASSPHRASE='${s}'`],
  'ini-mysql': [
    petName,
    (s) => `[client]\nuser     = backup\npassword = ${s}\nsocket   = /run/mysqld/mysqld.sock`,
  ],
  'ini-rclone': [make.encodedBytes(30), (s) => `[r2]\ntype = s3\nsecret_access_key = ${s}`],
  'ini-wifi': [seasonal, (s) => `[wifi-security]\nkey-mgmt=wpa-psk\npsk=${s}`],
  'gradle-signing': [lettersOnly, (s) => `RELEASE_KEY_ALIAS=upload\nRELEASE_STORE_PASSWORD=${s}`],
  'redis-conf': (s) => `bind 127.0.0.1\nrequirepass ${s}`,
  'yaml-compose-list': [short, (s) => `    environment:\n      - MARIADB_PASSWORD=${s}`],
  'yaml-helm': [make.memorable, (s) => `USER-SUPPLIED VALUES:\nauth:\n  postgresPassword: ${s}`],
  'yaml-ansible': [make.symbols, (s) => `ansible_user: ops\nansible_become_pass: "${s}"`],
  'yaml-ldap': [lettersOnly, (s) => `ldap:\n  bind_dn: cn=reader,dc=corp\n  bind_password: ${s}`],
  'yaml-flow': [petName, (s) => `smtp: { host: mail.example.org, password: ${s}, port: 587 }`],
  'yaml-literal': [make.alnum(52), (s) => `stringData:\n  api-token: |\n    ${s}\ntype: Opaque`],
  'json-az': [
    make.urlSafe(34),
    (s, r) => `{\n  "appId": "${r.uuid()}",\n  "password": "${s}",\n  "tenant": "${r.uuid()}"\n}`,
  ],
  'json-iam': [
    make.encodedBytes(30),
    (s) => `        "Status": "Active",\n        "SecretAccessKey": "${s}",`,
  ],
  'json-ecs': [make.memorable, (s) => `{\n  "name": "MAIL_PASSWORD",\n  "value": "${s}"\n}`],
  'json-secret-string': [
    seasonal,
    (s) =>
      JSON.stringify(
        { Name: 'prod/db', SecretString: JSON.stringify({ username: 'app', password: s }) },
        null,
        4,
      ),
  ],
  'json-pino': [
    short,
    (s) =>
      `{"level":30,"req":{"body":{"email":"kim@example.org","newPassword":"${s}"}},"msg":"incoming"}`,
  ],
  'toml-influx': [
    make.encodedBytes(64),
    (s) => `[[outputs.influxdb_v2]]\n  token = "${s}"\n  bucket = "metrics"`,
  ],
  'toml-single': [make.phrase, (s) => `[keystore]\npassphrase = '${s}'`],
  'xml-tomcat': [
    petName,
    (s) => `<user username="deployer" password="${s}" roles="manager-script"/>`,
  ],
  'xml-hadoop': (s) =>
    `<property>\n  <name>javax.jdo.option.ConnectionPassword</name>\n  <value>${s}</value>\n</property>`,
  'xml-soap': [
    leet,
    (s) => `<wsse:Username>billing</wsse:Username><wsse:Password>${s}</wsse:Password>`,
  ],
  'hcl-plan': [make.symbols, (s) => `      + administrator_login_password = "${s}"`],
  'hcl-vars': [
    make.urlSafe(40),
    (s) => `region               = "weur"\ncloudflare_api_token = "${s}"`,
  ],
  'header-private': [
    make.urlSafe(20),
    (s) => `+ curl --header 'PRIVATE-TOKEN: ${s}' https://git.example.org/api/v4/user`,
  ],
  'header-proxy': [make.basicCredentials, (s) => `=> Send header: Proxy-Authorization: Basic ${s}`],
  'header-apim': [make.hex(32), (s) => `Accept: */*\nOcp-Apim-Subscription-Key: ${s}`],
  'header-elastic': [make.encodedBytes(43), (s) => `Authorization: ApiKey ${s}`],
  'cookie-java': [
    (r) => r.hex(32).toUpperCase(),
    (s) => `  Set-Cookie: JSESSIONID=${s}; Path=/app; Secure`,
  ],
  'cookie-php': [(r) => r.small(26), (s) => `Cookie: lang=en; PHPSESSID=${s}; consent=1`],
  'url-amqp': [seasonal, (s) => `[INFO/MainProcess] Connected to amqp://celery:${s}@broker:5672//`],
  'url-pip': [make.alnum(30), (s) => `Looking in indexes: https://ci:${s}@pypi.example.org/simple`],
  'url-jdbc': [petName, (s) => `jdbc:mysql://db:3306/crm?user=crm&password=${s}&useSSL=false`],
  'url-access-log': [
    make.hex(32),
    (s) =>
      `192.0.2.8 - - [04/Mar/2025:10:01:22 +0000] "GET /forecast?q=Oslo&apikey=${s} HTTP/1.1" 200 512`,
  ],
  'form-body': [
    make.urlSafe(36),
    (s) => `grant_type=client_credentials&client_id=reports&client_secret=${s}`,
  ],
  'dsn-libpq': [
    lettersOnly,
    (s) => `host=10.0.3.4 port=5432 user=repl password=${s} sslmode=require`,
  ],
  'dsn-service-bus': [
    make.encodedBytes(32),
    (s) =>
      `Endpoint=sb://orders.servicebus.windows.net/;SharedAccessKeyName=send;SharedAccessKey=${s}`,
  ],
  'flag-keytool': [make.memorable, (s) => `+ keytool -list -keystore app.jks -storepass ${s}`],
  'flag-java': [
    make.alnum(24),
    (s) => `jenkins 912 java -Xmx2g -Djavax.net.ssl.keyStorePassword=${s} -jar agent.jar`,
  ],
  'flag-docker-login': (s) => `  481  docker login -u robot -p ${s} harbor.example.org`,
  'flag-api-key': [
    make.hex(36),
    (s) => `dotnet nuget push out/Lib.nupkg --api-key ${s} --source internal`,
  ],
  'sql-identified': [seasonal, (s) => `mysql> ALTER USER 'wp'@'%' IDENTIFIED BY '${s}';`],
  'sql-login': [make.symbols, (s) => `CREATE LOGIN etl WITH PASSWORD = N'${s}';`],
  'dump-php': [petName, (s) => `Array\n(\n    [username] => shop\n    [password] => ${s}\n)`],
  'dump-rust': [
    make.alnum(32),
    (s) => `[src/main.rs:31:5] cfg = Config { port: 8080, signing_secret: "${s}" }`,
  ],
  'dump-lombok': (s) =>
    `INFO c.a.Boot - MailProperties(host=smtp.example.org, password=${s}, port=465)`,
  'dump-pytest': [
    make.memorable,
    (s) => `E       AssertionError: assert {'login': 'ana', 'db_pass': '${s}'} == {}`,
  ],
  'grep-wordpress': [make.symbols, (s) => `./wp-config.php:29:define( 'DB_PASSWORD', '${s}' );`],
  'grep-context': [
    leet,
    (s) => `config/prod.yml-14-  user: api\nconfig/prod.yml:15:  redisPassword: ${s}`,
  ],
  'diff-python': [
    seasonal,
    (s) => `-EMAIL_HOST_PASSWORD = '${s}'\n+EMAIL_HOST_PASSWORD = env('MAIL_PW')`,
  ],
  'log-logfmt': [
    make.hex(40),
    (s) => `time=2025-03-04T10:00:01Z level=debug msg="registering" runner_token=${s} tags=linux`,
  ],
};

const mangled = {
  'rg-colour': [
    make.memorable,
    (s) =>
      `${make.colour(35, '.env')}:${make.colour(32, '8')}:MAILER_${make.colour('1;31', 'SECRET')}=${s}`,
  ],
  'diff-colour': [
    make.hex(32),
    (s) => `${make.colour(32, '+')}${make.colour(32, `  access_token: ${s}`)}`,
  ],
  'node-colour': [
    petName,
    (s) => `{ user: ${make.colour(32, "'app'")}, password: ${make.colour(32, `'${s}'`)} }`,
  ],
  'colour-in-prefix': [make.urlSafe(20), (s) => `${make.colour('01;31', 'glpat')}-${s}`],
  hyperlink: (s) => `\x1b]8;;https://admin:${s}@ci.example.org/\x1b\\dashboard\x1b]8;;\x1b\\`,
  'after-tab-escape': [make.alnum(36), (s) => JSON.stringify({ stdout: `ci\tgho_${s}\tactive` })],
  'twice-escaped': [
    make.memorable,
    (s) => JSON.stringify({ log: JSON.stringify({ body: JSON.stringify({ adminPassword: s }) }) }),
  ],
  'cut-token': [make.alnum(22), (s) => `last line before timeout: ghp_${s}`],
  'pem-head': [make.der(330), (s) => `$ head -8 tls.key\n${make.begin(make.PKCS8)}\n${s}\n$ ls`],
  'pem-tail': [make.rows(200, 70), (s) => `${s}\n${make.end(make.OPENSSH)}`],
  'pem-numbered': [
    make.der(1190),
    (s) =>
      make.mapLines(make.pem(make.RSA, s), (line, i) => `${String(i + 1).padStart(6)}\t${line}`),
  ],
  'pem-yaml': [
    make.der(1215),
    (s) => `tls:\n  key: |\n${make.mapLines(make.pem(make.PKCS8, s), (line) => `    ${line}`)}`,
  ],
  'pem-dotenv': [
    make.der(1190),
    (s) => `GH_APP_PEM="${make.pem(make.RSA, s).replaceAll('\n', '\\n')}"`,
  ],
  'pem-base64': [
    (r) => make.base64(make.pem(make.PKCS8, r.der(1215))),
    (s) => `data:\n  tls.key: ${s}`,
  ],
};

export const leakCases = (seed = 1) =>
  make.buildLeakCases(`c/${seed}`, { tokens, key, context, mangled });

export function cleanCases() {
  const r = make.random('c/clean');
  return make.buildCleanCases({
    'code/js-destructure': 'const { username, password: plainPassword } = req.body;',
    'code/js-hash': 'user.password = await bcrypt.hash(newPassword, SALT_ROUNDS);',
    'code/js-fallback': "const token = stored?.accessToken ?? '';",
    'code/js-split': "const bearerToken = header.split(' ')[1];",
    'code/js-ternary': 'const shown = reveal ? password : mask(password);',
    'code/js-zod':
      'z.object({\n  password: z.string().min(8),\n  apiKey: z.string().optional(),\n});',
    'code/js-identifier':
      'return createClient({\n  clientSecret: oauthSecret,\n  refreshToken: savedToken,\n});',
    'code/js-minified': 'function a(e,t){this.token=e,this.secret=t.secret||null}',
    'code/ts-interface':
      'interface Session {\n  accessToken: AccessToken;\n  refreshToken?: string | null;\n}',
    'code/react-state': "const [password, setPassword] = useState('');",
    'code/vue': '<PasswordField v-model:password="form.password" :token="csrfToken" />',
    'code/py-django': 'password = models.CharField(max_length=128)',
    'code/py-generate': 'reset_token = secrets.token_urlsafe(32)',
    'code/py-kwargs': 'conn = pymysql.connect(host=args.host, password=args.password)',
    'code/py-pydantic':
      'class Settings(BaseSettings):\n    db_password: SecretStr\n    jwt_secret: str = Field(min_length=32)',
    'code/py-if': 'if not password:\n    raise ValueError("password is required")',
    'code/py-argparse':
      'parser.add_argument("--api-key", dest="api_key", help="key for the service")',
    'code/py-docstring': '    :param password: the password to check\n    :type password: str',
    'code/py-tokenizer': 'tokenizer.pad_token = tokenizer.eos_token',
    'code/go-struct':
      'opts := &redis.Options{\n\tAddr:     addr,\n\tPassword: cfg.RedisPassword,\n}',
    'code/go-error': 'return fmt.Errorf("refresh token: %w", err)',
    'code/go-flag': 'apiKey := flag.String("api-key", "", "key used to sign requests")',
    'code/go-dsn': 'dsn := fmt.Sprintf("host=%s user=%s password=%s", host, user, pass)',
    'code/rust-env': 'let api_key = std::env::var("SERVICE_API_KEY")?;',
    'code/rust-lifetime': "fn verify<'a>(password: &'a str, secret: &[u8]) -> bool {",
    'code/rust-format': 'let value = format!("Bearer {access_token}");',
    'code/java-spring': '@Value("${mail.password}")\nprivate String mailPassword;',
    'code/java-header-name': 'private static final String API_KEY_HEADER = "X-Api-Key";',
    'code/java-chars': 'char[] password = console.readPassword("Password: ");',
    'code/kotlin': 'data class Login(val email: String, val password: String)',
    'code/csharp': 'public string ClientSecret { get; set; } = string.Empty;',
    'code/csharp-cancel': 'await db.SaveChangesAsync(cancellationToken: stoppingToken);',
    'code/ruby-validate': 'validates :password, length: { minimum: 12 }, confirmation: true',
    'code/ruby-params': 'user.update!(password: params[:password], reset_token: nil)',
    'code/php-env': "'password' => env('DB_PASSWORD', ''),",
    'code/php-rules': "'password' => 'required|string|min:8|confirmed',",
    'code/swift': 'guard let token = keychain.string(forKey: .authToken) else { return }',
    'code/elixir': 'secret_key_base: System.fetch_env!("SECRET_KEY_BASE"),',
    'code/c-strtok': 'token = strtok_r(NULL, ",", &saveptr);',
    'code/cpp': 'const std::string password = settings->value(kPasswordKey);',
    'code/lua': 'local secret = ngx.var.signing_secret',
    'code/shell-read': 'read -rsp "Password: " password',
    'code/shell-positional': 'local token="$1" secret="$2"',
    'code/sql-column':
      'CREATE TABLE accounts (\n  password VARCHAR(255) NOT NULL,\n  api_token TEXT UNIQUE\n);',
    'code/graphql': 'login(email: String!, password: String!): AuthPayload',
    'code/proto': 'string refresh_token = 3;',
    'code/hcl-reference': 'master_password = random_password.db.result',
    'code/css': '.password:focus-visible { outline: 2px solid; }',
    'code/pem-strip': `String body = pem.replace("${make.begin(make.PKCS8)}", "")\n    .replaceAll("\\\\s", "");`,
    'placeholder/compose': '      MYSQL_PASSWORD: ${MYSQL_PASSWORD:?must be set}',
    'placeholder/jinja': 'db_password: "{{ vault_db_password }}"',
    'placeholder/erb': "  password: <%= ENV['APP_DATABASE_PASSWORD'] %>",
    'placeholder/batch': 'set API_TOKEN=%DEPLOY_TOKEN%',
    'placeholder/make': '\ttwine upload --password $(PYPI_PASSWORD) dist/*',
    'placeholder/maven': '<password>${env.NEXUS_PASSWORD}</password>',
    'placeholder/url': 'mongodb://<username>:<password>@<host>:27017/',
    'placeholder/header': 'Authorization: Bearer <access token>',
    'placeholder/ellipsis': 'export MISTRAL_API_KEY="..."',
    'placeholder/rails-filter':
      'Parameters: {"email"=>"kim@example.org", "password"=>"[FILTERED]"}',
    'placeholder/ci-mask': '  with:\n    token: ***',
    'placeholder/cloudformation': '      MasterUserPassword: !Ref DatabasePassword',
    'placeholder/your-key': 'apiKey: "YOUR_API_KEY"',
    'placeholder/empty-json': '{"username": "", "password": ""}',
    'setting/ttl': 'ACCESS_TOKEN_TTL=15m\nREFRESH_TOKEN_EXPIRES_IN=30d',
    'setting/encryption': 'password_encryption = scram-sha-256',
    'setting/key-ref': 'valueFrom:\n  secretKeyRef:\n    name: orders-db\n    key: password',
    'setting/existing': 'auth:\n  existingSecret: redis-credentials',
    'setting/automount': 'automountServiceAccountToken: false',
    'setting/helper': 'credential.helper=osxkeychain',
    'setting/fetch': "fetch(url, { credentials: 'same-origin' });",
    'setting/key-path': 'private_key_path = "~/.ssh/deploy_ed25519"',
    'setting/gcp': 'GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/runner.json',
    'setting/openapi': '    password:\n      type: string\n      format: password',
    'setting/arn':
      '"SecretArn": "arn:aws:secretsmanager:eu-west-1:111122223333:secret:prod/db-Ab12Cd"',
    'setting/pam': 'password   required   pam_unix.so sha512 shadow',
    'setting/model': '{"bos_token": "<s>", "unk_token": "<unk>", "eos_token_id": 2}',
    'setting/translation':
      '"forgotPassword": "Forgot your password?",\n"confirmPassword": "Confirm password"',
    'setting/algorithm': 'JWT_ALGORITHM=RS256\nTOKEN_ISSUER=accounts.example.org',
    'help/token': '      --token string     Bearer token for authentication to the API server',
    'help/usage': 'usage: sync [-h] [--user USER] [--api-key API_KEY] [--secret SECRET]',
    'help/optional': '  -p, --password[=name]  Password to use when connecting to server.',
    'help/secret-flag': 'docker build --secret id=npmrc,src=.npmrc .',
    'prose/readme': 'Pass the --password flag or set the variable before starting.',
    'prose/table': '| `client_secret` | string | Issued when you register the app |',
    'prose/jsdoc': ' * @param {string} token - Bearer token returned by login()',
    'prose/commit': 'a41c9e2 fix(auth): token refresh no longer races with logout',
    'prose/todo': '// TODO: rotate the signing secret every 90 days',
    'prose/schemes': 'Both Basic and Bearer authentication are accepted.',
    'log/mysql':
      "ERROR 1045 (28000): Access denied for user 'root'@'localhost' (using password: YES)",
    'log/sudo': '[sudo] password for dev: \nSorry, try again.',
    'log/git':
      "fatal: could not read Password for 'https://dev@git.example.org': terminal prompts disabled",
    'log/kube': 'Error from server (NotFound): secrets "registry-pull" not found',
    'log/kube-created': 'secret/db-credentials created',
    'log/kube-describe': 'Data\n====\npassword:  24 bytes\ntoken:     912 bytes',
    'log/jwt': 'could not verify token: signature is invalid',
    'log/passwd': 'passwd: password updated successfully',
    'log/key-error': "KeyError: 'STRIPE_SECRET_KEY'",
    'log/tsc':
      "src/login.ts(14,7): error TS2741: Property 'password' is missing in type '{ email: string; }'.",
    'log/ssh': 'debug1: Authentications that can continue: publickey,password',
    'log/terraform': 'random_password.admin: Creation complete after 0s [id=none]',
    'log/usage': 'input tokens: 12,408  output tokens: 377',
    'test/jest': 'PASS src/auth/password.test.ts\n  ✓ rejects an expired token (12 ms)',
    'test/junit': '[INFO] Running com.acme.auth.ApiKeyFilterTest',
    'test/go-sub': '=== RUN   TestLogin/wrong_password_returns_401',
    'test/tap': 'ok 14 - secret: rotates without downtime',
    'test/coverage': ' token.js      |   96.42 |    88.88 |     100 | 41-43',
    'address/maven': '+--- io.jsonwebtoken:jjwt-api:0.12.5',
    'address/scp': 'rsync -a dist/ deploy@web1.example.org:/srv/www',
    'address/vite': 'http://localhost:5173/@vite/client',
    'address/route': 'POST /api/v1/password/reset/:token 204 3.1 ms',
    'address/fonts': 'https://fonts.example.org/css2?family=Inter:wght@400;700',
    'package/pip': 'tiktoken==0.7.0\nSecretStorage==3.3.3\nasttokens==2.4.1',
    'package/cargo': 'jsonwebtoken = "9.3"\nrpassword = "7"',
    'package/pnpm': '      gtoken: 7.1.0\n      comma-separated-tokens: 2.0.3',
    'package/spinner': '<div class="sk-fading-circle sk-circle-bounce-delay"></div>',
    'hash/etag': `< ETag: "${r.hex(32)}"`,
    'hash/trace': `traceparent: 00-${r.hex(32)}-${r.hex(16)}-01`,
    'hash/pip': `    --hash=sha256:${r.hex(64)}`,
    'hash/container': `${r.hex(12)}   vault:1.15   Up 3 hours   secrets-vault-1`,
    'hash/kms': `"KeyId": "${r.uuid()}",`,
    'hash/s3-key': `{"Key": "uploads/${r.uuid()}.png", "Size": 48211}`,
    'hash/stripe-id': `{"id": "pi_${r.alnum(24)}", "customer": "cus_${r.alnum(14)}"}`,
    'hash/asset': `dist/assets/ResetPassword-${r.alnum(8)}.js   4.12 kB`,
    'public/gpg': `gpg: using RSA key ${r.hex(40).toUpperCase()}`,
    'public/csr': make.pem('CERTIFICATE REQUEST', r.der(600)),
    'public/age': `# public key: age1${r.small(58)}`,
    'public/ca-data': `    certificate-authority-data: ${make.base64(make.pem('CERTIFICATE', r.der(500)))}`,
    'public/client-id': `AZURE_CLIENT_ID=${r.uuid()}`,
  });
}
