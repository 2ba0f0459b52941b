// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the cases quote source code
// Seeded redaction cases, set B, model-written and model-labelled. core.mjs describes their shape.
import * as make from './support/random.mjs';

const tokens = {
  'gitlab-application': (r) => ['gloas-', r.hex(64)],
  'gitlab-feed': (r) => ['glft-', r.urlSafe(20)],
  'gitlab-registration': (r) => ['GR1348941', r.urlSafe(20)],
  sourcegraph: (r) => [`sgp_${r.hex(16)}_`, r.hex(40)],
  buildkite: (r) => ['bkua_', r.hex(40)],
  heroku: (r) => ['HRKU-', `AA${r.urlSafe(58)}`],
  'doppler-service': (r) => ['dp.st.prd.', r.alnum(43)],
  render: (r) => ['rnd_', r.alnum(28)],
  openshift: (r) => ['sha256~', r.urlSafe(43)],
  'planetscale-service': (r) => ['pscale_tkn_', r.urlSafe(43)],
  'new-relic': (r) => ['NRAK-', r.capitals(27)],
  'sentry-organization': (r) => [
    `sntrys_${make.base64(JSON.stringify({ iat: Number(r.digits(10)), url: 'https://sentry.io', org: 'acme' }))}_`,
    r.alnum(43),
  ],
  'grafana-cloud': (r) => [
    'glc_',
    make.base64(JSON.stringify({ o: r.digits(6), n: 'metrics', k: r.alnum(24) })),
  ],
  mailgun: (r) => ['key-', r.hex(32)],
  resend: (r) => ['re_', `${r.alnum(8)}_${r.alnum(24)}`],
  'square-secret': (r) => ['sq0csp-', r.urlSafe(43)],
  'shopify-shared': (r) => ['shpss_', r.hex(32)],
  braintree: (r) => [`${['access_token', 'production', r.small(16)].join('$')}$`, r.hex(32)],
  easypost: (r) => ['EZAK', r.alnum(54)],
  figma: (r) => ['figd_', r.urlSafe(40)],
  contentful: (r) => ['CFPAT-', r.urlSafe(43)],
  'vault-batch': (r) => ['hvb.', `AAAAAQ${r.urlSafe(140)}`],
  'yandex-cloud': (r) => ['AQVN', r.urlSafe(36)],
  'docker-organization': (r) => ['dckr_oat_', r.urlSafe(32)],
  'artifactory-reference': (r) => [
    make.base64('reftkn'),
    make.base64(`:01:${r.digits(10)}:${r.alnum(27)}`),
  ],
  clojars: (r) => ['CLOJARS_', r.hex(60)],
  'sonarqube-project': (r) => ['sqp_', r.hex(40)],
  nvidia: (r) => ['nvapi-', r.urlSafe(64)],
  cerebras: (r) => ['csk-', r.small(48)],
  'openai-admin': (r) => ['sk-admin-', r.urlSafe(58) + make.base64('OpenAI') + r.urlSafe(58)],
  'slack-browser': (r) => [`xoxc-${r.digits(12)}-${r.digits(13)}-${r.digits(13)}-`, r.hex(64)],
  'slack-workflow': (r) => [
    `https://hooks.slack.com/triggers/T${r.capitals(10)}/${r.digits(13)}/`,
    r.hex(32),
  ],
  typeform: (r) => ['tfp_', `${r.alnum(44)}_${r.alnum(14)}`],
  dropbox: (r) => ['sl.', `B${r.urlSafe(137)}`],
  mapbox: (r) => [
    `sk.${make.base64url(JSON.stringify({ u: 'acme', a: r.small(25) }))}.`,
    r.urlSafe(22),
  ],
  readme: (r) => ['rdme_', r.small(70)],
};

const key = {
  'elliptic-after-parameters': [
    (r) => make.wrap(r.base64(121), 64),
    (s, r) => `${make.pem('EC PARAMETERS', r.base64(10))}\n${make.pem(make.privateLabel('EC'), s)}`,
  ],
  'pgp-with-headers': [
    (r) => make.wrap(r.base64(900), 64),
    (s, r) =>
      make.pem(
        `${make.privateLabel('PGP')} BLOCK`,
        `Version: GnuPG v2\nComment: release signing\n\n${s}\n=${r.base64(3)}`,
      ),
  ],
  'pkcs12-bag': [
    make.der(1210),
    (s) =>
      `Bag Attributes\n    friendlyName: shop\nKey Attributes: <No Attributes>\n${make.pem(make.PKCS8, s)}`,
  ],
  'openvpn-inline': [
    make.der(1210),
    (s) => `remote vpn.example.com 1194\n<key>\n${make.pem(make.PKCS8, s)}\n</key>`,
  ],
  'dotenv-multiline': [
    make.der(1190),
    (s) => `APP_ID=4121\nAPP_PEM="${make.pem(make.RSA, s)}"\nPORT=3000`,
  ],
  'openvpn-static': [(r) => make.wrap(r.hex(512), 32), (s) => make.pem('OpenVPN Static key V1', s)],
};

const context = {
  'kubectl-container-args': [
    make.urlSafe(32),
    (s) => `    Args:\n      --provider=oidc\n      --cookie-secret=${s}`,
  ],
  'kubectl-docker-registry': [
    make.memorable,
    (s) =>
      `+ kubectl create secret docker-registry pull --docker-username=ci --docker-password=${s}`,
  ],
  'kubectl-flow-env': (s) =>
    `env: [{name: LOG_LEVEL, value: info}, {name: SMTP_PASSWORD, value: "${s}"}]`,
  'kubectl-last-applied': [
    (r) => make.base64(r.password()),
    (s) => `      {"apiVersion":"v1","data":{"api-key":"${s}"},"kind":"Secret"}`,
  ],
  'k3s-install': [
    make.hex(48),
    (s) => `+ K3S_URL=https://10.0.0.4:6443 K3S_TOKEN=${s} sh install.sh`,
  ],
  'helm-set-string': [
    make.hex(32),
    (s) => `helm install agent ./chart --set-string datadog.apiKey=${s} -n monitoring`,
  ],
  'helm-diff': [(r) => make.base64(r.password()), (s) => `  data:\n+   rabbitmq-password: "${s}"`],
  'terraform-change': (s) => `      ~ admin_password = "${s}" -> null`,
  'terraform-env': [make.symbols, (s) => `export TF_VAR_db_password='${s}'`],
  'terraform-output-json': (s) =>
    `{\n  "db_password": {\n    "sensitive": true,\n    "type": "string",\n    "value": "${s}"\n  }\n}`,
  'ansible-extra-vars': [
    make.memorable,
    (s) => `ansible-playbook site.yml -e "env=prod ansible_ssh_pass=${s}"`,
  ],
  'ansible-debug': (s) => `ok: [web1] => {\n    "vault_grafana_admin_password": "${s}"\n}`,
  'aws-parameter-override': (s) =>
    `--parameters ParameterKey=DBPassword,ParameterValue=${s} ParameterKey=Env,ParameterValue=prod`,
  'aws-rds-flag': [
    make.symbols,
    (s) =>
      `+ aws rds create-db-instance --master-username app --master-user-password '${s}' --engine postgres`,
  ],
  'aws-security-token-header': [
    make.encodedBytes(270),
    (s) => `x-amz-date:20250304T091244Z\nx-amz-security-token:${s}`,
  ],
  'az-cosmos-keys': [make.encodedBytes(64), (s) => `{\n  "primaryMasterKey": "${s}"\n}`],
  'az-storage-flag': [
    make.encodedBytes(64),
    (s) => `az storage blob list --account-name shop --account-key ${s} -c logs`,
  ],
  'gcloud-hmac': [
    make.encodedBytes(30),
    (s) => `metadata:\n  projectId: shop-prod\n  state: ACTIVE\nsecret: ${s}`,
  ],
  'compose-config': [
    make.symbols,
    (s) => `    environment:\n      ACCEPT_EULA: "Y"\n      MSSQL_SA_PASSWORD: ${s}`,
  ],
  'docker-run-env': (s) =>
    `docker run -d -e RABBITMQ_DEFAULT_USER=app -e RABBITMQ_DEFAULT_PASS=${s} rabbitmq:3`,
  'redis-cli-auth': (s) => `+ redis-cli -h cache -a ${s} ping`,
  'dockerfile-env': [make.hex(40), (s) => `Step 4/9 : ENV SONAR_TOKEN ${s}`],
  'systemctl-show': [
    make.alnum(32),
    (s) => `Environment=PORT=8080 SESSION_SECRET=${s} NODE_ENV=production`,
  ],
  'systemctl-status': [
    make.alnum(60),
    (s) =>
      `     CGroup: /system.slice/tunnel.service\n             └─912 /usr/bin/cloudflared tunnel run --token ${s}`,
  ],
  'powershell-parameter': [
    make.memorable,
    (s) => `Invoke-Sqlcmd -ServerInstance sql1 -Username sa -Password '${s}' -Query $query`,
  ],
  'powershell-env-table': [
    make.hex(40),
    (s) =>
      `Name                           Value\n----                           -----\nNUGET_API_KEY                  ${s}`,
  ],
  'msbuild-property': (s) => `msbuild Shop.sln /p:Configuration=Release /p:Password=${s} /m`,
  'java-keytool': (s) => `+ keytool -list -keystore release.jks -storepass ${s}`,
  'java-setter': [make.memorable, (s) => `        dataSource.setPassword("${s}");`],
  'jdbc-oracle': (s) => `url=jdbc:oracle:thin:shop/${s}@db.example.com:1521/ORCL`,
  'spring-yaml': [
    make.alnum(32),
    (s) => `          keycloak:\n            client-id: shop\n            client-secret: ${s}`,
  ],
  'spring-default': (s) => `spring.mail.password=\${MAIL_PASSWORD:${s}}`,
  'hadoop-property': [
    make.encodedBytes(30),
    (s) => `<property>\n  <name>fs.s3a.secret.key</name>\n  <value>${s}</value>\n</property>`,
  ],
  'dotnet-machine-key': [
    (r) => r.hex(48).toUpperCase(),
    (s) => `<machineKey decryption="AES" decryptionKey="${s}" />`,
  ],
  'dotnet-redis': [
    make.encodedBytes(32),
    (s) => `shop.redis.cache.windows.net:6380,password=${s},ssl=True,abortConnect=False`,
  ],
  'csharp-record': [
    make.alnum(32),
    (s) => `SmtpOptions { Host = smtp.example.com, ApiKey = ${s}, Port = 587 }`,
  ],
  'php-array': [make.symbols, (s) => `  'dbuser' => 'cloud',\n  'dbpassword' => '${s}',`],
  'php-var-dump': [make.alnum(16), (s) => `array(2) {\n  ["password"]=>\n  string(16) "${s}"\n}`],
  'php-variable': [make.memorable, (s) => `$db_pass = "${s}";`],
  'ruby-struct': [
    make.hex(40),
    (s) => `#<struct Settings host="api.example.com", auth_token="${s}">`,
  ],
  'rails-sql-binds': [
    make.urlSafe(24),
    (s) =>
      `  User Load (0.4ms)  SELECT * FROM users WHERE api_token = $1  [["api_token", "${s}"], ["LIMIT", 1]]`,
  ],
  'go-spew': [
    make.alnum(24),
    (s) => ` Username: (string) (len=3) "app",\n Password: (string) (len=24) "${s}"`,
  ],
  'go-declaration': [make.hex(32), (s) => `\tsigningSecret := []byte("${s}")`],
  'elixir-keywords': (s) =>
    `** (DBConnection.ConnectionError) [hostname: "db", username: "app", password: "${s}", pool_size: 10]`,
  'clojure-map': (s) => `{:dbtype "postgresql", :user "app", :password "${s}"}`,
  'rust-debug-pretty': [
    make.alnum(40),
    (s) =>
      `[src/main.rs:31:5] &grant = Grant {\n    access_token: AccessToken(\n        "${s}",\n    ),\n}`,
  ],
  'swift-constant': [make.hex(32), (s) => `    static let apiKey: String = "${s}"`],
  'python-header-tuples': [
    make.alnum(32),
    (s) => `send_request_headers [(b'Host', b'api.example.com'), (b'X-API-Key', b'${s}')]`,
  ],
  'python-getenv-default': [
    make.urlSafe(43),
    (s) => `SECRET_KEY = os.getenv("SECRET_KEY", "${s}")`,
  ],
  'gitlab-ci-trace': [
    make.alnum(26),
    (s) => `++ export CI_REGISTRY_PASSWORD=${s}\n++ CI_REGISTRY_USER=gitlab-ci-token`,
  ],
  'teamcity-parameter': [make.hex(40), (s) => `[09:12:44] env.CODECOV_TOKEN = ${s}`],
  'ps-ldapsearch': [
    make.memorable,
    (s) =>
      `root     3310  0.0  0.0 ldapsearch -x -D cn=admin,dc=example,dc=com -w ${s} -b dc=example,dc=com`,
  ],
  'ps-wget': (s) =>
    `deploy   5512  0.4  0.1 wget --http-user=ci --http-password=${s} https://files.example.com/a.tgz`,
  'gpg-passphrase': [make.phrase, (s) => `+ gpg --batch --passphrase '${s}' --decrypt backup.gpg`],
  'git-credential-fill': [
    make.hex(40),
    (s) => `protocol=https\nhost=git.example.com\nusername=ci\npassword=${s}`,
  ],
  'git-sendemail': [
    (r) => r.letters(16),
    (s) => `[sendemail]\n\tsmtpUser = dev@example.com\n\tsmtpPass = ${s}`,
  ],
  'sql-server-login': [
    make.symbols,
    (s) => `CREATE LOGIN shop WITH PASSWORD = N'${s}', CHECK_POLICY = OFF;`,
  ],
  'psql-expanded': [make.hex(40), (s) => `-[ RECORD 1 ]-----\nid        | 7\napi_token | ${s}`],
  'mysql-vertical': (s) =>
    `*************************** 1. row ***************************\n    User_name: replica\nUser_password: ${s}`,
  'my-cnf': [make.symbols, (s) => `[client]\nuser     = backup\npassword = "${s}"`],
  'sqlalchemy-url': [
    make.memorable,
    (s) => `sqlalchemy.url = mysql+pymysql://shop:${s}@10.0.0.5/shop?charset=utf8mb4`,
  ],
  'http-proxy-variable': (s) => `https_proxy=http://CORP%5Cdev:${s}@proxy.example.com:3128`,
  'http-vault-header': [
    make.alnum(24),
    (s) => `curl -H 'X-Vault-Token: ${s}' https://vault.example.com/v1/sys/mounts`,
  ],
  'http-json-data-flag': [
    make.memorable,
    (s) =>
      `curl -d "{\\"email\\":\\"a@example.com\\",\\"password\\":\\"${s}\\"}" https://api.example.com/login`,
  ],
  'http-php-session': [(r) => r.small(26), (s) => `Cookie: lang=en; PHPSESSID=${s}; consent=1`],
  'http2-trace': [make.alnum(40), (s) => `* [HTTP/2] [1] [authorization: Bearer ${s}]`],
  'http-api-key-scheme': [make.encodedBytes(43), (s) => `Authorization: ApiKey ${s}`],
  'http-multipart': (s) =>
    `--boundary\r\nContent-Disposition: form-data; name="password"\r\n\r\n${s}\r\n--boundary--`,
  'redirect-fragment': [
    make.urlSafe(44),
    (s) => `Location: https://app.example.com/callback#access_token=${s}&expires_in=3600`,
  ],
  'soap-security': (s) =>
    `<wsse:Username>shop</wsse:Username><wsse:Password Type="PasswordText">${s}</wsse:Password>`,
  'network-manager': [make.memorable, (s) => `[wifi-security]\nkey-mgmt=wpa-psk\npsk=${s}`],
  msmtprc: (s) => `account default\nhost smtp.example.com\nuser alerts\npassword       ${s}`,
  keepalived: [
    make.alnum(8),
    (s) => `    authentication {\n        auth_type PASS\n        auth_pass ${s}\n    }`,
  ],
  'wireguard-preshared': [
    make.encodedBytes(32),
    (s) => `[Peer]\nPresharedKey = ${s}\nAllowedIPs = 10.8.0.2/32`,
  ],
  'rclone-remote': [make.urlSafe(38), (s) => `[offsite]\ntype = sftp\nuser = backup\npass = ${s}`],
  'npm-config-set': [make.uuid, (s) => `+ npm config set //packages.example.com/:_authToken ${s}`],
  'fish-export': [make.hex(32), (s) => `set -gx LINODE_TOKEN ${s}`],
  'chpasswd-pipe': (s) => `RUN echo 'root:${s}' | chpasswd`,
  'markdown-note': [make.memorable, (s) => `- **User:** admin\n- **Password:** \`${s}\``],
  'jupyter-url': [
    make.hex(48),
    (s) => `[I 09:12:44.118 ServerApp]     http://127.0.0.1:8888/lab?token=${s}`,
  ],
  'vault-unseal': [make.encodedBytes(33), (s) => `Unseal Key 1: ${s}`],
  'temporary-password': [
    make.symbols,
    (s) => `[Note] [MY-010454] [Server] A temporary password is generated for root@localhost: ${s}`,
  ],
  'json-log-field': [
    make.alnum(32),
    (s) => `{"severity":"DEBUG","msg":"config loaded","smtp.password":"${s}","smtp.port":587}`,
  ],
  'env-encryption-key': [make.encodedBytes(32), (s) => `N8N_ENCRYPTION_KEY=${s}`],
  'env-license-key': [make.hex(40), (s) => `NEW_RELIC_LICENSE_KEY=${s}`],
  'env-numbered': (s) => `REPLICA_PASSWORD_2=${s}`,
  'yaml-anchor': (s) => `x-db:\n  password: &db_password ${s}`,
};

const mangled = {
  'pem-bat-gutter': [
    make.der(1190),
    (s) =>
      make.mapLines(make.pem(make.RSA, s), (line, i) => `${String(i + 1).padStart(4)} │ ${line}`),
  ],
  'pem-journal': [
    make.der(1210),
    (s) =>
      make.mapLines(
        make.pem(make.PKCS8, s),
        (line) => `Mar 04 09:12:44 web1 setup.sh[812]: ${line}`,
      ),
  ],
  'pem-python-literals': [
    make.der(630),
    (s) => `KEY = (\n${make.mapLines(make.pem(make.RSA, s), (line) => `    b"${line}\\n"`)}\n)`,
  ],
  'pem-double-escaped': [
    make.der(1210),
    (s) => JSON.stringify({ message: JSON.stringify({ data: make.pem(make.PKCS8, s) }) }),
  ],
  'pem-json-log-lines': [
    make.der(630),
    (s) =>
      make.mapLines(make.pem(make.RSA, s), (line) =>
        JSON.stringify({ log: `${line}\n`, stream: 'stdout' }),
      ),
  ],
  'pem-no-line-breaks': [
    (r) => r.der(1210).replaceAll('\n', ''),
    (s) => make.begin(make.PKCS8) + s + make.end(make.PKCS8),
  ],
  'pem-head': [
    (r) => make.wrap(r.base64(156), 70),
    (s) => `==> id_ed25519 <==\n${make.begin(make.OPENSSH)}\n${s}\n\n==> config <==\nHost web1`,
  ],
  'pem-xml-entities': [
    make.der(630),
    (s) => `<value>${make.pem(make.RSA, s).replaceAll('\n', '&#10;')}</value>`,
  ],
  'pem-base64-wrapped': [
    (r) => make.wrap(make.base64(make.pem(make.RSA, r.der(1190))), 76),
    (s) => `$ base64 deploy.pem\n${s}`,
  ],
  'pem-terraform-plan': [
    make.der(630),
    (s) =>
      `      + content = <<-EOT\n${make.mapLines(make.pem(make.RSA, s), (line) => `            ${line}`)}\n        EOT`,
  ],
  'node-inspect-colour': (s) =>
    `{ user: ${make.colour(32, "'app'")}, pass: ${make.colour(32, `'${s}'`)} }`,
  'ripgrep-colour': [
    make.hex(32),
    (s) =>
      `${make.colour(35, '.env')}:${make.colour(32, '4')}:MAILER_${make.colour('1;31', 'TOK')}EN=${s}`,
  ],
  'unicode-escaped-query': [
    make.hex(32),
    (s) => `{"url":"https://api.example.com/v1?page=2\\u0026api_key=${s}\\u0026sort=asc"}`,
  ],
  'escaped-slashes-url': (s) => `{"dsn":"pgsql:\\/\\/app:${s}@db:5432\\/shop"}`,
  'csv-doubled-quotes': (s) => `412,login,"{""user"":""app"",""password"":""${s}""}"`,
  'escaped-dotenv': (s) =>
    JSON.stringify({ changed: true, stdout: `DB_HOST=db\nDB_PASSWORD=${s}\nDB_PORT=5432` }),
  'token-cut-short': [
    make.urlSafe(34),
    (s) => `E   AssertionError: assert 'sk-ant-api03-${s}...' == ''`,
  ],
  'token-after-redraw': [make.alnum(36), (s) => `working |\r\x1b[2Kworking /\r\x1b[2Kghs_${s}`],
  'json-value-on-next-line': [
    make.alnum(48),
    (s) => `const settings = {\n  webhookSecret:\n    '${s}',\n};`,
  ],
  'ansi-c-quoting': (s) => `+ DB_PASSWORD=$'${s}\\r'`,
  'argv-array': [
    make.hex(40),
    (s) =>
      `execve("/usr/bin/oc", ["oc", "login", "--token", "${s}"], 0x7ffd2c1e /* 24 vars */) = 0`,
  ],
};

export const leakCases = (seed = 1) =>
  make.buildLeakCases(`b/${seed}`, { tokens, key, context, mangled });

export function cleanCases() {
  const r = make.random('b/clean');
  return make.buildCleanCases({
    'code/java-annotation': '    @Value("${jwt.secret}")\n    private String jwtSecret;',
    'code/java-new': '        SecretKey secretKey = new SecretKeySpec(bytes, "HmacSHA256");',
    'code/java-builder': '            .password(encoder.encode(form.getPassword()))',
    'code/java-log': '        log.debug("Issued token: {} for user: {}", tokenId, name);',
    'code/kotlin-elvis': '    val token = prefs.getString(KEY_TOKEN, null) ?: return',
    'code/dart-named': '  await auth.signIn(email: email, password: _passwordController.text);',
    'code/csharp-configuration': 'var secret = builder.Configuration["Jwt:Secret"];',
    'code/csharp-interpolation':
      'var connection = $"Server={host};User Id={user};Password={password};";',
    'code/csharp-expression-body': '    public string AccessToken => _accessToken;',
    'code/php-property': '        $this->apiKey = $apiKey;',
    'code/php-cast': "        'email_verified_at' => 'datetime',\n        'password' => 'hashed',",
    'code/php-static': '$token = Str::random(60);',
    'code/ruby-validation': '  validates :password, length: { minimum: 12 }, allow_nil: true',
    'code/ruby-credentials': '  config.secret_key = Rails.application.credentials.secret_key_base',
    'code/ruby-keywords': '  def initialize(api_key:, secret: nil, timeout: 5)',
    'code/go-struct': 'type Credentials struct {\n\tToken     string\n\tSecretKey []byte\n}',
    'code/go-flag': '\tpassword = flag.String("password", "", "database password")',
    'code/go-error': '\t\treturn fmt.Errorf("parse token: %w", err)',
    'code/elixir-runtime': '  secret_key_base: System.fetch_env!("SECRET_KEY_BASE"),',
    'code/erlang-record': 'login(#user{name = Name, password = Password}) ->',
    'code/rust-initializer': '        Self { token: token.into(), secret: None }',
    'code/rust-attribute':
      '    #[arg(long, env = "API_TOKEN", hide_env_values = true)]\n    api_token: String,',
    'code/c-member': '    conn->password = strdup(opts->password);',
    'code/cpp-scope': 'std::string Token::to_string() const { return secret_ ? "hidden" : text_; }',
    'code/objective-c': '[client loginWithUser:user password:password completion:nil];',
    'code/ocaml-let': 'let token = Lexer.next lexbuf in',
    'code/r-assignment': 'api_key <- Sys.getenv("CENSUS_API_KEY")',
    'code/perl-hash': '    password => $opt{password},',
    'code/python-enum':
      'class Grant(Enum):\n    PASSWORD = "password"\n    REFRESH_TOKEN = "refresh_token"',
    'code/python-loop': '    for token in tokens: counts[token] += 1',
    'code/python-docstring':
      '        api_key (str): Key used to sign requests.\n        token: Optional bearer token.',
    'code/python-keyword': '    session.login(user=args.user, password=args.password)',
    'code/js-schema': '  password: z.string().min(12),',
    'code/js-state': "const [password, setPassword] = useState('');",
    'code/js-storage': "const token = localStorage.getItem('access_token') ?? '';",
    'code/js-switch': "    case 'password':\n      return renderPasswordField();",
    'code/ts-injection': 'export const AUTH_TOKEN = new InjectionToken<string>("auth");',
    'code/html-label': '<label for="password">Password:</label>',
    'code/sql-named': 'SELECT id FROM sessions WHERE token = :token AND secret = ?;',
    'code/prisma': '  password     String   @db.VarChar(255)\n  resetToken   String?  @unique',
    'code/yacc': '%token <str> IDENTIFIER STRING_LITERAL',
    'code/shell-substitution': 'TOKEN=`vault print token`\nPASSWORD=$1',
    'code/powershell-read': '$Password = Read-Host -Prompt "Password" -AsSecureString',
    'code/terraform-variable':
      '  client_secret = var.client_secret\n  token         = data.aws_eks_cluster_auth.main.token',
    'code/pem-grep': `grep -rl -e '${make.begin(make.RSA)}' /etc/ssl\necho "scan finished"`,
    'code/nix-option': '  services.grafana.passwordFile = config.age.secrets.grafana.path;',
    'placeholder/jinja': 'db_password = {{ db_password }}',
    'placeholder/argument': '      --token=$(BOOTSTRAP_TOKEN)',
    'placeholder/powershell': 'dotnet nuget push app.nupkg --api-key $env:NUGET_API_KEY',
    'placeholder/symfony': "    secret: '%env(APP_SECRET)%'",
    'placeholder/home-assistant': '  api_key: !secret weather_api_key',
    'placeholder/jenkins': "    DEPLOY_TOKEN = credentials('deploy-token')",
    'placeholder/dynamic-reference':
      '      Password: "{{resolve:secretsmanager:prod/db:SecretString:password}}"',
    'placeholder/known-after-apply': '      + secret_string = (known after apply)',
    'placeholder/gitlab-masked': 'Logging in with token: [MASKED]',
    'placeholder/actions-masked': '  env:\n    NODE_AUTH_TOKEN: ***',
    'placeholder/rust-redacted': 'Settings { user: "app", password: <redacted> }',
    'placeholder/url-angle': 'mongodb+srv://<username>:<password>@cluster0.example.net/',
    'setting/secret-volume':
      '      volumes:\n      - name: tls\n        secret:\n          defaultMode: 420',
    'setting/compose-secrets': 'secrets:\n  db_password:\n    file: ./db_password.txt',
    'setting/pull-secret': '  imagePullSecrets:\n  - name: registry-credentials',
    'setting/password-policy':
      '{"MinimumPasswordLength": 14, "PasswordReusePrevention": 24, "ExpirePasswords": true}',
    'setting/password-date': '"PasswordLastUsed": "2025-03-04T09:12:44+00:00",',
    'setting/token-expiry': 'token_expires_at: 1741079564\ntoken_ttl: 768h',
    'setting/hash-algorithm': 'PASSWORD_HASH_ALGORITHM=argon2id\nJWT_ALGORITHM=RS256',
    'setting/cassandra': 'num_tokens: 256\nauthenticator: PasswordAuthenticator',
    'setting/chage':
      'Last password change\t\t\t\t\t: Mar 04, 2025\nPassword expires\t\t\t\t\t: never',
    'setting/passwd-file':
      'postgres:x:114:120:PostgreSQL administrator,,,:/var/lib/postgresql:/bin/bash',
    'setting/askpass':
      'GIT_ASKPASS=/usr/lib/git-core/git-gui--askpass\nPASSWORD_STORE_DIR=/home/dev/.password-store',
    'setting/sudoers': 'deploy ALL=(root) NOPASSWD: /usr/bin/systemctl restart shop',
    'setting/key-path': 'ssl_certificate_key /etc/letsencrypt/live/example.com/privkey.pem;',
    'setting/windows-path': 'TokenCachePath=C:\\Users\\dev\\AppData\\Local\\shop\\tokens.bin',
    'setting/secrets-backend': 'secrets_provider: awskms\ncredential_source = Ec2InstanceMetadata',
    'setting/token-rate': 'tokens_per_second=41.7 time_to_first_token=0.182s',
    'setting/grants':
      '"grant_types_supported": ["authorization_code", "refresh_token", "password"],',
    'setting/preference-cookie': 'Set-Cookie: locale=en-GB; Path=/; Max-Age=31536000',
    'setting/translation':
      'login.password.label=Password\nerror.token.expired=Your link has expired.',
    'setting/json-schema':
      '"api_key": { "type": "string", "description": "Key for the billing API" },',
    'setting/database-keys':
      'partition_key=customer_id sort_key=created_at\nrouting_key: orders.created.v2',
    'setting/route': "  resetPassword: '/account/reset-password',",
    'setting/docker-build-secret': 'RUN --mount=type=secret,id=npmrc,target=/root/.npmrc npm ci',
    'help/clap': '      --token <TOKEN>  API token to use [env: REGISTRY_TOKEN=]',
    'help/go-flag': '  -password string\n    \tpassword for basic auth',
    'help/az': '    --password -p       : Credentials like user password, or a client secret.',
    'help/powershell':
      'Connect-Server [-Name] <String> [-Password <SecureString>] [-Token <String>]',
    'help/subcommands':
      '  secret      Manage Swarm secrets\n  token       Print the join token\n  passwd      Change a password',
    'docs/list': '- `password`: required when `auth` is `basic`.',
    'docs/flag-sentence': 'Pass --password to be prompted, or use --token instead of logging in.',
    'docs/key-format': 'A PEM file holds the private key between a BEGIN line and an END line.',
    'docs/release-note': '* Secrets: values are now encrypted at rest (#4121)',
    'docs/comment': '// TODO: token refresh races with logout; see the bearer middleware.',
    'log/mysql-warning':
      'mysql: [Warning] Using a password on the command line interface can be insecure.',
    'log/passwd': 'New password: \nRetype new password: \npasswd: password updated successfully',
    'log/ssh-methods':
      'debug1: Authentications that can continue: publickey,password\ndebug1: Next authentication method: password',
    'log/oauth-error': 'oauth2: cannot fetch token: 401 Unauthorized',
    'log/kubelet': 'MountVolume.SetUp failed for volume "tls" : secret "shop-tls" not found',
    'log/helm-release': 'sh.helm.release.v1.shop.v14   helm.sh/release.v1   1      3d2h',
    'log/aws-denied':
      'not authorized to perform: secretsmanager:GetSecretValue on resource: prod/db',
    'log/gcloud-created': 'Created version [3] of the secret [db-password].',
    'log/dotnet-frame':
      '   at Shop.Auth.TokenHandler.ValidateAsync(String token, CancellationToken ct) in /src/TokenHandler.cs:line 52',
    'log/variable-status': 'GITHUB_TOKEN: not set\nNPM_TOKEN is missing',
    'log/type-checker':
      'auth.py:41: error: Argument "password" to "login" has incompatible type "None"; expected "str"',
    'log/actions-permissions': 'GITHUB_TOKEN Permissions\n  Contents: read\nSecret source: Actions',
    'log/ssh-port': '+ ssh -p 2222 deploy@web1\n+ cp -p secrets.example.yml config/',
    'log/rails-route':
      'edit_user_password GET    /users/password/edit(.:format)   devise/passwords#edit',
    'test/phpunit': '1) Tests\\Feature\\PasswordResetTest::test_token_is_single_use',
    'test/dotnet': '  Passed Shop.Tests.ApiKeyTests.Rejects_Missing_Key [12 ms]',
    'test/exunit': '  * test reset_password/2 deletes all tokens (4.1ms) [L#88]',
    'test/tally': 'pass: 412  fail: 0  skip: 3\nPASS=412 WARN=0 ERROR=0',
    'test/go-package':
      'ok  \texample.com/shop/internal/token\t0.412s\tcoverage: 91.3% of statements',
    'test/benchmark': 'BenchmarkHashPassword-8   \t      21\t  54120833 ns/op',
    'package/gradle': "    implementation 'com.google.cloud:google-cloud-secretmanager:2.45.0'",
    'package/nuget':
      '<PackageReference Include="Azure.Security.KeyVault.Secrets" Version="4.6.0" />',
    'package/pnpm': "  '@aws-sdk/token-providers': 3.614.0\n  comma-separated-tokens: 2.0.3",
    'package/apt':
      'Setting up passwd (1:4.13+dfsg1-1) ...\nUnpacking libsecret-1-0:amd64 (0.20.5-3) ...',
    'address/secret-version': `name: projects/${r.digits(12)}/secrets/db-password/versions/3`,
    'address/authorize':
      'https://login.example.com/authorize?response_type=token&client_id=shop-web&scope=openid',
    'address/module': 'go: downloading example.com/shop/secrets/v2@v2.4.1',
    'address/blob-container': 'abfss://raw@shoplake.dfs.core.windows.net/orders/2025',
    'id/key-id': `"keyId": "${r.uuid()}",\n"secretText": null,`,
    'id/oauth-client': `client_id: ${r.digits(12)}-${r.small(32)}.apps.googleusercontent.com`,
    'id/user-secrets': `<UserSecretsId>${r.uuid()}</UserSecretsId>`,
    'id/request': `x-amz-request-id: ${r.capitals(16)}\nx-amz-id-2: ${r.base64(56)}`,
    'id/model-response': `{"id":"msg_01${r.alnum(22)}","usage":{"input_tokens":412}}`,
    'id/container': `    Container ID:  containerd://${r.hex(64)}`,
    'hash/kubeadm-authority': `    --discovery-token-ca-cert-hash sha256:${r.hex(64)}`,
    'hash/nix-path': `/nix/store/${r.small(32)}-libsecret-0.21.4`,
    'hash/git-signing-key': `user.signingkey=${r.hex(16).toUpperCase()}`,
    'public/pgp': make.pem(
      'PGP PUBLIC KEY BLOCK',
      `\n${make.wrap(r.base64(420), 64)}\n=${r.base64(3)}`,
    ),
    'public/dkim': `mail._domainkey IN TXT "v=DKIM1; k=rsa; p=${r.der(290).replaceAll('\n', '')}"`,
    'public/age-recipient': `# public key: age1${r.small(58)}`,
  });
}
