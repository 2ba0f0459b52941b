// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the cases quote source code
// Seeded redaction cases, set A, model-written and model-labelled. core.mjs describes their shape.
import * as make from './support/random.mjs';

const tokens = {
  'gitlab-trigger': (r) => ['glptt-', r.hex(40)],
  'gitlab-job': (r) => ['glcbt-64_', r.urlSafe(20)],
  'gitlab-agent': (r) => ['glagent-', r.urlSafe(50)],
  'bitbucket-app': (r) => ['ATBB', r.alnum(24) + r.hex(8).toUpperCase()],
  circleci: (r) => ['CCIPAT_', `${r.alnum(22)}_${r.hex(40)}`],
  pulumi: (r) => ['pul-', r.hex(40)],
  'doppler-personal': (r) => ['dp.pt.', r.alnum(43)],
  netlify: (r) => ['nfp_', r.alnum(36)],
  fly: (r) => ['FlyV1 fm2_', `lJPE${r.base64(150)}`],
  'planetscale-password': (r) => ['pscale_pw_', r.urlSafe(43)],
  postman: (r) => ['PMAK-', `${r.hex(24)}-${r.hex(34)}`],
  'sentry-user': (r) => ['sntryu_', r.hex(64)],
  dynatrace: (r) => [`dt0c01.${r.base32(24)}.`, r.base32(64)],
  mailchimp: (r) => ['', r.hex(32), '-us14'],
  brevo: (r) => ['xkeysib-', `${r.hex(64)}-${r.alnum(16)}`],
  'square-access': (r) => ['sq0atp-', r.urlSafe(22)],
  'stripe-test': (r) => ['sk_test_', `51${r.alnum(97)}`],
  flutterwave: (r) => ['FLWSECK-', r.hex(32), '-X'],
  shippo: (r) => ['shippo_live_', r.hex(40)],
  airtable: (r) => [`pat${r.alnum(14)}.`, r.hex(64)],
  hubspot: (r) => ['pat-na1-', r.uuid()],
  '1password-service': (r) => [
    'ops_',
    make.base64url(JSON.stringify({ signInAddress: 'my.example.com', muk: r.alnum(260) })),
  ],
  alibaba: (r) => ['LTAI', `5t${r.alnum(18)}`],
  'digitalocean-oauth': (r) => ['doo_v1_', r.hex(64)],
  'artifactory-api': (r) => ['AKCp', r.alnum(69)],
  nuget: (r) => ['oy2', r.base32(43).toLowerCase()],
  'sonarqube-user': (r) => ['squ_', r.hex(40)],
  pinecone: (r) => ['pcsk_', `${r.alnum(6)}_${r.alnum(63)}`],
  tavily: (r) => ['tvly-dev-', r.alnum(32)],
  'anthropic-admin': (r) => ['sk-ant-admin01-', `${r.urlSafe(93)}AA`],
  'slack-refresh': (r) => ['xoxe-1-', r.alnum(146)],
  'teams-webhook': (r) => [
    `https://acme.webhook.office.com/webhookb2/${r.uuid()}@${r.uuid()}/IncomingWebhook/`,
    r.hex(32),
    `/${r.uuid()}`,
  ],
  prefect: (r) => ['pnu_', r.alnum(36)],
  'tailscale-api': (r) => [`tskey-api-k${r.alnum(10)}CNTRL-`, r.alnum(33)],
  'firebase-messaging': (r) => [`AAAA${r.urlSafe(7)}:APA91b`, r.urlSafe(134)],
  'posthog-personal': (r) => ['phx_', r.alnum(47)],
};

const key = {
  dsa: [make.der(440), (s) => make.pem(make.privateLabel('DSA'), s)],
  'legacy-encrypted': [
    (r) => make.wrap(r.base64(1200), 64),
    (s, r) =>
      make.pem(
        make.RSA,
        `Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${r.hex(32).toUpperCase()}\n\n${s}`,
      ),
  ],
  'after-certificate': [
    make.der(1210),
    (s, r) => `${make.pem('CERTIFICATE', r.der(800))}\n${make.pem(make.PKCS8, s)}`,
  ],
  'helm-values': [
    make.der(1190),
    (s) =>
      `tls:\n  key: |\n${make.mapLines(make.pem(make.RSA, s), (line) => `    ${line}`)}\n  enabled: true`,
  ],
  'terraform-heredoc': [
    (r) => make.wrap(r.base64(300), 70),
    (s) => `deploy_key = <<EOT\n${make.pem(make.OPENSSH, s)}\n\nEOT`,
  ],
  'jwk-elliptic': [
    make.urlSafe(43),
    (s, r) => JSON.stringify({ kty: 'EC', crv: 'P-256', x: r.urlSafe(43), y: r.urlSafe(43), d: s }),
  ],
};

const context = {
  'kubectl-describe': (s) =>
    `    Environment:\n      DB_HOST:      postgres\n      DB_PASSWORD:  ${s}\n    Mounts:`,
  'kubectl-from-literal': [
    make.symbols,
    (s) => `+ kubectl create secret generic db --from-literal='password=${s}'`,
  ],
  'kubectl-json-env': (s) => `{\n    "name": "RABBITMQ_PASSWORD",\n    "value": "${s}"\n},`,
  'kubectl-go-map': [
    (r) => make.base64(r.password()),
    (s) => `map[postgres-password:${s} username:YXBw]`,
  ],
  'kubeadm-join': [
    (r) => r.small(16),
    (s, r) => `kubeadm join 10.0.0.4:6443 --token ${r.small(6)}.${s} \\`,
  ],
  'helm-set': (s) => `+ helm upgrade shop ./chart --set auth.rootPassword=${s},replicas=2 --wait`,
  'helm-get-values': [
    make.memorable,
    (s) => `USER-SUPPLIED VALUES:\ngrafana:\n  adminPassword: ${s}`,
  ],
  'terraform-plan': (s) =>
    `      + master_password         = "${s}"\n      + port                    = 5432`,
  'terraform-var': [
    make.hex(40),
    (s) => `terraform apply -var 'cloudflare_api_token=${s}' -auto-approve`,
  ],
  'terraform-state': [make.encodedBytes(64), (s) => `            "primary_access_key": "${s}",`],
  'ansible-inventory': [
    make.memorable,
    (s) => `web1 ansible_host=10.0.0.11 ansible_user=deploy ansible_become_pass=${s}`,
  ],
  'ansible-item': (s) =>
    `changed: [db1] => (item={'name': 'report', 'password': '${s}', 'priv': '*.*:SELECT'})`,
  'aws-secrets-manager': [
    make.symbols,
    (s) =>
      `    "Name": "prod/db",\n    "SecretString": "{\\"username\\":\\"app\\",\\"password\\":\\"${s}\\"}",`,
  ],
  'aws-configure-set': [
    make.encodedBytes(30),
    (s) => `+ aws configure set aws_secret_access_key ${s}`,
  ],
  'aws-sts-xml': [make.encodedBytes(30), (s) => `      <SecretAccessKey>${s}</SecretAccessKey>`],
  'az-service-principal': [
    make.uuid,
    (s, r) => `{\n  "appId": "${r.uuid()}",\n  "password": "${s}",\n  "tenant": "${r.uuid()}"\n}`,
  ],
  'az-service-bus': [
    make.encodedBytes(32),
    (s) =>
      `Endpoint=sb://shop.servicebus.windows.net/;SharedAccessKeyName=send;SharedAccessKey=${s}`,
  ],
  'gcloud-env-vars': (s) => `gcloud run deploy api --set-env-vars=MODE=prod,DB_PASS=${s},REGION=eu`,
  'compose-list': [
    make.memorable,
    (s) => `    environment:\n      - KEYCLOAK_ADMIN=admin\n      - KEYCLOAK_ADMIN_PASSWORD=${s}`,
  ],
  'compose-redis-command': (s) => `    command: redis-server --appendonly yes --requirepass ${s}`,
  'docker-login-short-flag': (s) => `+ docker login -u ci -p ${s} registry.example.com`,
  'docker-history': [
    make.hex(40),
    (s) => `<missing>   2 days ago   RUN |1 BUNDLE_TOKEN=${s} /bin/sh -c bundle install   48MB`,
  ],
  'systemd-unit': [
    make.symbols,
    (s) => `[Service]\nEnvironment="MINIO_ROOT_PASSWORD=${s}"\nRestart=always`,
  ],
  'sudo-journal': (s) =>
    `Mar 04 09:12:44 web1 sudo[812]: deploy : PWD=/srv ; USER=root ; ENV=RESTIC_PASSWORD=${s} ; COMMAND=/usr/bin/restic backup`,
  'powershell-env': [make.hex(32), (s) => `PS C:\\app> $env:OCTOPUS_API_KEY = '${s}'`],
  'powershell-secure-string': [
    make.memorable,
    (s) => `$pw = ConvertTo-SecureString "${s}" -AsPlainText -Force`,
  ],
  'powershell-list': (s) => `UserName : svc_build\nPassword : ${s}\nDomain   : CORP`,
  'java-system-property': (s) =>
    `app  2210  3.1  9.4 java -Xmx2g -Djavax.net.ssl.keyStorePassword=${s} -jar shop.jar`,
  'java-to-string': (s) =>
    `DEBUG c.a.shop.Mailer : using MailProperties(host=smtp.example.com, password=${s}, port=587)`,
  'jdbc-query': (s) =>
    `Cannot connect to jdbc:postgresql://db:5432/shop?user=app&password=${s}&ssl=true`,
  'kafka-jaas': (s) =>
    `sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="app" password="${s}";`,
  'gradle-signing': [
    make.memorable,
    (s) => `        storeFile file("release.jks")\n        storePassword "${s}"`,
  ],
  'tomcat-users': (s) => `  <user username="manager" password="${s}" roles="manager-gui"/>`,
  'dotnet-user-secrets': [make.urlSafe(40), (s) => `Authentication:Google:ClientSecret = ${s}`],
  'dotnet-appsettings': [
    make.symbols,
    (s) =>
      `    "Default": "Data Source=sql1;Initial Catalog=Shop;User ID=sa;Password=${s};TrustServerCertificate=True"`,
  ],
  'csharp-constant': [make.alnum(48), (s) => `    private const string JwtSigningKey = "${s}";`],
  'php-define': [make.symbols, (s) => `define( 'DB_PASSWORD', '${s}' );`],
  'php-print-r': (s) => `Array\n(\n    [username] => shop\n    [password] => ${s}\n)`,
  'laravel-app-key': [make.encodedBytes(32), (s) => `APP_ENV=production\nAPP_KEY=base64:${s}`],
  'ruby-inspect': [
    make.hex(40),
    (s) => `#<Billing::Client:0x000055d0c8a1b2c8 @api_key="${s}", @timeout=30>`,
  ],
  'rails-parameters': [
    make.memorable,
    (s) => `  Parameters: {"user"=>{"email"=>"a@example.com", "password_confirmation"=>"${s}"}}`,
  ],
  'go-syntax-dump': [
    make.alnum(32),
    (s) => `&oauth2.Config{ClientID:"shop-web", ClientSecret:"${s}", Scopes:[]string(nil)}`,
  ],
  'go-header-map': [
    make.hex(32),
    (s) => `headers=map[Accept:[application/json] X-Auth-Token:[${s}]]`,
  ],
  'elixir-config': [
    make.encodedBytes(48),
    (s) => `config :shop, ShopWeb.Endpoint,\n  secret_key_base: "${s}",\n  server: true`,
  ],
  'erlang-term': (s) => `[{host,"mq"},{username,<<"app">>},{password,<<"${s}">>}]`,
  'rust-debug-option': (s) =>
    `PgConnectOptions { host: "db", port: 5432, username: "app", password: Some("${s}"), ssl_mode: Prefer }`,
  'rust-constant': [make.hex(40), (s) => `const WEBHOOK_SECRET: &str = "${s}";`],
  'python-locals': [make.hex(32), (s) => `self = <Client>\napi_token  = '${s}'\nretries    = 3`],
  'python-environ-assignment': [make.hex(32), (s) => `os.environ["WANDB_API_KEY"] = "${s}"`],
  'actions-with': [
    make.alnum(36),
    (s) => `2025-03-04T09:12:44.1180021Z with:\n2025-03-04T09:12:44.1180533Z   repo-token: ${s}`,
  ],
  'jenkins-agent': [
    make.hex(64),
    (s) => `java -jar agent.jar -url https://ci.example.com/ -secret ${s} -name linux-2`,
  ],
  'ps-sshpass': [
    make.memorable,
    (s) => `deploy   9120  0.0  0.0 sshpass -p ${s} ssh deploy@10.0.0.7`,
  ],
  'ps-sqlcmd': (s) => `mssql     771  0.2  0.1 sqlcmd -S db -U sa -P ${s} -Q SELECT 1`,
  'openssl-passin': (s) =>
    `+ openssl pkcs12 -in client.p12 -passin pass:${s} -nodes -out client.pem`,
  'git-extra-header': [
    make.basicCredentials,
    (s) => `http.https://git.example.com/.extraheader=AUTHORIZATION: basic ${s}`,
  ],
  'git-instead-of': [
    make.alnum(26),
    (s) => `url.https://oauth2:${s}@git.example.com/.insteadof=git@git.example.com:`,
  ],
  'mysql-identified-by': [
    make.symbols,
    (s) => `mysql> ALTER USER 'shop'@'%' IDENTIFIED BY '${s}';`,
  ],
  'libpq-conninfo': (s) =>
    `primary_conninfo = 'host=10.0.0.5 port=5432 user=replica password=${s} sslmode=require'`,
  'mongo-create-user': (s) => `db.createUser({ user: "app", pwd: "${s}", roles: ["readWrite"] })`,
  'redis-conf': (s) => `maxmemory 2gb\nrequirepass ${s}\nappendonly yes`,
  'amqp-url': [
    (r) => encodeURIComponent(r.symbols()),
    (s) => `consumer: Cannot connect to amqps://worker:${s}@mq.example.com:5671/%2f: timed out.`,
  ],
  'http-proxy-authorization': [
    make.basicCredentials,
    (s) => `CONNECT api.example.com:443 HTTP/1.1\r\nProxy-Authorization: Basic ${s}\r`,
  ],
  'http-private-token': [
    make.urlSafe(20),
    (s) => `curl --header "PRIVATE-TOKEN: ${s}" https://git.example.com/api/v4/projects`,
  ],
  'http-form-body': [
    make.urlSafe(40),
    (s) => `grant_type=client_credentials&client_id=shop&client_secret=${s}&scope=read`,
  ],
  'http-java-session': [
    (r) => r.hex(32).toUpperCase(),
    (s) => `http-outgoing-0 << "Set-Cookie: JSESSIONID=${s}; Path=/; Secure[\\r][\\n]"`,
  ],
  'http-har-header': [make.alnum(40), (s) => `{"name":"x-api-key","value":"${s}"}`],
  'http-splunk-scheme': [make.uuid, (s) => `Authorization: Splunk ${s}`],
  'http-subscription-key': [make.hex(32), (s) => `Ocp-Apim-Subscription-Key: ${s}`],
  'access-log-query': [
    make.hex(32),
    (s) =>
      `203.0.113.7 - - [04/Mar/2025:09:12:44 +0000] "GET /v2/forecast?city=Oslo&apikey=${s} HTTP/1.1" 200 512`,
  ],
  'nginx-header': [make.alnum(40), (s) => `    proxy_set_header X-Api-Key "${s}";`],
  'wpa-supplicant': [make.phrase, (s) => `network={\n\tssid="office"\n\tpsk="${s}"\n}`],
  'ldap-bind': (s) => `binddn cn=reader,dc=example,dc=com\nbindpw ${s}`,
  'fstab-cifs': (s) => `//nas/share /mnt/share cifs username=backup,password=${s},uid=1000 0 0`,
  'consul-hcl': [make.uuid, (s) => `acl {\n  tokens {\n    agent_token = "${s}"\n  }\n}`],
  'vault-table': [
    make.uuid,
    (s) =>
      `Key                   Value\n---                   -----\nsecret_id             ${s}\nsecret_id_ttl         24h`,
  ],
  'yarnrc-token': [make.uuid, (s) => `npmScopes:\n  acme:\n    npmAuthToken: ${s}`],
  'makefile-default': [make.hex(32), (s) => `COVERALLS_REPO_TOKEN ?= ${s}`],
  'shell-default': (s) => `: "\${ADMIN_PASSWORD:=${s}}"`,
  'plist-string': [make.hex(32), (s) => `\t<key>APISecret</key>\n\t<string>${s}</string>`],
  'otp-uri': [
    (r) => r.base32(32),
    (s) => `otpauth://totp/Shop:dev@example.com?secret=${s}&issuer=Shop`,
  ],
  'first-run-banner': [
    make.alnum(32),
    (s) => `mysql-1  | [Note] [Entrypoint]: GENERATED ROOT PASSWORD: ${s}`,
  ],
  'spring-generated': [make.uuid, (s) => `Using generated security password: ${s}`],
  'logfmt-field': [
    make.alnum(32),
    (s) => `level=debug ts=2025-03-04T09:12:44Z msg="refreshing" refresh_token=${s} user=412`,
  ],
  'env-master-key': [make.hex(32), (s) => `RAILS_MASTER_KEY=${s}`],
  'env-short-name': [make.memorable, (s) => `LDAP_BIND_PW=${s}`],
  'env-digits': [(r) => r.digits(10), (s) => `KEYSTORE_PASSWORD=${s}`],
  'yaml-hyphenated-words': [
    (r) => r.phrase('-'),
    (s) => `backup:\n  encryption_passphrase: ${s} # rotate yearly`,
  ],
};

const mangled = {
  'pem-cat-n': [
    make.der(1190),
    (s) =>
      make.mapLines(make.pem(make.RSA, s), (line, i) => `${String(i + 1).padStart(6)}\t${line}`),
  ],
  'pem-grep-r': [
    make.der(1210),
    (s) => make.mapLines(make.pem(make.PKCS8, s), (line, i) => `certs/server.key:${i + 1}:${line}`),
  ],
  'pem-java-concatenation': [
    make.der(630),
    (s) =>
      `String pem =\n${make.mapLines(make.pem(make.PKCS8, s), (line) => `    "${line}\\n" +`)}\n    "";`,
  ],
  'pem-python-bytes': [
    make.der(1190),
    (s) => `ValueError: could not parse b'${make.pem(make.RSA, s).replaceAll('\n', '\\n')}\\n'`,
  ],
  'pem-json-array': [
    make.der(1190),
    (s) => JSON.stringify({ stdout_lines: make.pem(make.RSA, s).split('\n') }, null, 4),
  ],
  'pem-commented-out': [
    make.der(630),
    (s) => make.mapLines(make.pem(make.RSA, s), (line) => `# ${line}`),
  ],
  'pem-cut-mid-row': [
    (r) => r.der(1190).slice(0, 170),
    (s) => `${make.begin(make.PKCS8)}\n${s}... (truncated)`,
  ],
  'pem-tail': [
    (r) => make.wrap(r.base64(190), 70),
    (s) => `==> id_ed25519 <==\n${s}\n${make.end(make.OPENSSH)}`,
  ],
  'pem-base64-secret': [
    (r) => make.base64(make.pem(make.PKCS8, r.der(1210))).slice(40, -40),
    (s) => `  tls.key: ${make.base64(`${make.begin(make.PKCS8)}\nMI`)}${s}`,
  ],
  'pem-coloured-diff': [
    make.der(630),
    (s) =>
      make.mapLines(make.pem(make.RSA, s), (line) => make.colour(32, '+') + make.colour(32, line)),
  ],
  'yq-colour': (s) => `  ${make.colour(36, 'adminPassword')}: ${make.colour(32, s)}`,
  'tracing-colour': [
    make.hex(32),
    (s) =>
      `${make.colour(34, 'DEBUG')} connecting ${make.colour(3, 'api_key')}${make.colour(2, '=')}"${s}"`,
  ],
  'html-entities': (s) =>
    `<pre>{&quot;user&quot;:&quot;app&quot;,&quot;password&quot;:&quot;${s}&quot;}</pre>`,
  'percent-encoded-url': (s) =>
    `GET /import?source=${encodeURIComponent(`mysql://app:${s}@db/shop`)}`,
  'cat-show-ends': (s) => `DB_USER=app^M$\nDB_PASSWORD=${s}^M$`,
  'strace-write': [
    make.alnum(40),
    (s) =>
      `sendto(5, "GET /me HTTP/1.1\\r\\nHost: api\\r\\nAuthorization: Bearer ${s}\\r\\n\\r\\n", 98, 0, NULL, 0) = 98`,
  ],
  'token-cut-short': [make.alnum(22), (s) => `ci  4410  0.0  0.1 ./release --notes ghp_${s}`],
  'token-in-hyperlink': [
    make.alnum(36),
    (s) => `\x1b]8;;https://gho_${s}@git.example.com/app\x1b\\app\x1b]8;;\x1b\\`,
  ],
  'flag-on-next-line': (s) =>
    `skopeo login registry.example.com \\\n  --username ci \\\n  --password \\\n  ${s}`,
  'unclosed-quote': [
    make.alnum(28),
    (s) => `unexpected end of input: {"client_id":"shop","client_secret":"${s}`,
  ],
  'argv-array': (s) =>
    `CalledProcessError: Command '['mongodump', '--username', 'app', '--password', '${s}']' returned non-zero exit status 1.`,
};

export const leakCases = (seed = 1) =>
  make.buildLeakCases(`a/${seed}`, { tokens, key, context, mangled });

export function cleanCases() {
  const r = make.random('a/clean');
  return make.buildCleanCases({
    'code/java-field': '    private final char[] password;',
    'code/java-getter': '        String token = request.getHeader(HttpHeaders.AUTHORIZATION);',
    'code/java-constructor':
      '        this.clientSecret = Objects.requireNonNull(clientSecret, "clientSecret");',
    'code/java-header-name': '    public static final String API_KEY_HEADER = "X-Api-Key";',
    'code/kotlin-parameter':
      'data class Login(val user: String, val password: String, val otp: Int? = null)',
    'code/scala-config': '  val secretKey: String = config.getString("play.http.secret.key")',
    'code/csharp-property': '    public string Password { get; set; } = string.Empty;',
    'code/csharp-cancellation':
      'public async Task RunAsync(CancellationToken cancellationToken = default)',
    'code/csharp-initializer':
      'var user = new Account { Name = dto.Name, Password = dto.Password };',
    'code/php-request': "$password = $request->input('password');",
    'code/php-validation': "            'password' => 'required|string|min:8|confirmed',",
    'code/php-env': "            'secret' => env('AWS_SECRET_ACCESS_KEY'),",
    'code/ruby-symbols':
      '    params.require(:user).permit(:email, :password, :password_confirmation)',
    'code/ruby-memo': '    @access_token ||= fetch_access_token',
    'code/ruby-interpolation': '    request["Authorization"] = "Bearer #{access_token}"',
    'code/go-literal': '\t\tPassword: cfg.Redis.Password,\n\t\tDB:       0,',
    'code/go-multiple-return': '\ttoken, err := jwt.ParseWithClaims(raw, &claims, keyFunc)',
    'code/go-format':
      '\tdsn := fmt.Sprintf("host=%s user=%s password=%s dbname=%s", host, user, pass, name)',
    'code/elixir-schema': '    field :password, :string, virtual: true, redact: true',
    'code/elixir-match': '  def create(conn, %{"email" => email, "password" => password}) do',
    'code/rust-borrow': "pub fn verify<'a>(password: &'a str, secret: &[u8; 32]) -> bool {",
    'code/rust-match':
      '            Token::Comma => self.advance(),\n            Token::Eof => break,',
    'code/c-strtok':
      '    for (token = strtok(line, ","); token != NULL; token = strtok(NULL, ",")) {',
    'code/c-define': '#define MAX_PASSWORD_LEN 128\n#define TOKEN_EOF 0x100',
    'code/swift-guard':
      'guard let password = passwordField.text, !password.isEmpty else { return }',
    'code/haskell-signature': 'hashPassword :: Password -> IO PasswordHash',
    'code/lua-local': 'local token = ngx.var.http_authorization',
    'code/perl-shift': 'my $password = shift @ARGV;',
    'code/python-django': '    password = models.CharField(_("password"), max_length=128)',
    'code/python-condition': '    if not token:\n        raise Unauthorized()',
    'code/python-docstring': '    :param password: The password used to unlock the archive.',
    'code/python-slice': '        token = header[len("Bearer "):]',
    'code/js-ternary': "const type = visible ? 'text' : 'password';",
    'code/js-rename': 'const { access_token: accessToken, refresh_token: refreshToken } = body;',
    'code/js-fetch-option': "await fetch(url, { credentials: 'same-origin' });",
    'code/js-minified': 'function n(e,t){this.token=e,this.secret=t,this.password=void 0}',
    'code/ts-union': '  apiKey?: string | (() => Promise<string>);',
    'code/vue-binding': '<PasswordField v-model:password="form.password" :token="resetToken" />',
    'code/sql-column': '  password_hash VARCHAR(255) NOT NULL,\n  api_token TEXT UNIQUE,',
    'code/graphql': 'mutation Login($email: String!, $password: String!) {',
    'code/protobuf': '  string next_page_token = 2;\n  bytes client_secret = 3;',
    'code/shell-read': 'read -r -s -p "Password: " password',
    'code/powershell-parameter': '    [Parameter(Mandatory)][SecureString]$Password,',
    'code/terraform-reference': '  master_password = random_password.db.result',
    'code/pem-strip': `String body = pem.replace("${make.begin(make.PKCS8)}", "").replace("${make.end(make.PKCS8)}", "");`,
    'code/css-selector': 'input[type=password]:focus, .token.keyword:hover { color: #0077aa; }',
    'placeholder/ansible': '    login_password: "{{ vault_mysql_root_password }}"',
    'placeholder/ansible-no-log': '            "password": "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER",',
    'placeholder/erb': "  password: <%= ENV.fetch('DATABASE_PASSWORD') %>",
    'placeholder/batch': 'set SIGN_PASSWORD=%CERT_PASSWORD%',
    'placeholder/azure-pipelines': '    SYSTEM_ACCESSTOKEN: $(System.AccessToken)',
    'placeholder/maven': '      <password>${env.NEXUS_PASSWORD}</password>',
    'placeholder/cloudformation': '      MasterUserPassword: !Ref DatabasePassword',
    'placeholder/required-variable': '      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?must be set}',
    'placeholder/rails-filtered':
      '  Parameters: {"authenticity_token"=>"[FILTERED]", "password"=>"[FILTERED]"}',
    'placeholder/kafka-hidden': '\tssl.key.password = null\n\tssl.keystore.password = [hidden]',
    'placeholder/kubectl-reference':
      "      DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false",
    'placeholder/url-stars': 'Looking in indexes: https://ci:****@packages.example.com/simple',
    'setting/secret-key-ref':
      '          valueFrom:\n            secretKeyRef:\n              name: shop-db\n              key: password',
    'setting/helm-existing':
      'auth:\n  existingSecret: shop-postgres-credentials\n  usePasswordFiles: true',
    'setting/service-account': 'automountServiceAccountToken: false\nimagePullSecrets: []',
    'setting/kubectl-sizes':
      'Data\n====\nca.crt:     1107 bytes\npassword:   24 bytes\ntoken:      912 bytes',
    'setting/token-lifetime': 'ACCESS_TOKEN_EXPIRE_MINUTES=30\nREFRESH_TOKEN_TTL=7d',
    'setting/postgres-encryption': 'password_encryption = scram-sha-256',
    'setting/login-defs': 'PASS_MAX_DAYS\t99999\nPASS_WARN_AGE\t7',
    'setting/pam': 'password   requisite   pam_pwquality.so retry=3',
    'setting/git-helper': 'credential.helper=osxkeychain\ncredential.usehttppath=true',
    'setting/nginx-pass':
      '    proxy_pass http://127.0.0.1:8080;\n    fastcgi_pass unix:/run/php/php8.2-fpm.sock;',
    'setting/key-path': 'ansible_ssh_private_key_file=~/.ssh/deploy_ed25519',
    'setting/google-credentials': 'GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/service-account.json',
    'setting/imds': '"MetadataOptions": { "HttpTokens": "required", "HttpPutResponseHopLimit": 2 }',
    'setting/special-tokens': '{"bos_token": "<s>", "eos_token": "</s>", "pad_token_id": 50256}',
    'setting/auth-mode': 'AUTH_PROVIDER=keycloak\nauthentication_method: client_secret_post',
    'setting/cookie-name': 'SESSION_COOKIE_NAME=shop_session\nSESSION_COOKIE_SAMESITE=Lax',
    'setting/translation':
      '  "password": "Password",\n  "forgotPassword": "Forgot your password?",',
    'setting/openapi': '        password:\n          type: string\n          format: password',
    'setting/toleration': '  - key: node-role.kubernetes.io/control-plane\n    effect: NoSchedule',
    'setting/systemd-credential': 'LoadCredential=db-password:/etc/shop/db-password',
    'setting/cors':
      'Access-Control-Allow-Headers: Authorization, X-Api-Key\nAccess-Control-Allow-Credentials: true',
    'help/kubectl': "    --token='':\n\tBearer token for authentication to the API server",
    'help/cobra':
      '  -p, --password string   Registry password\n      --token-file string   Read the token from a file',
    'help/mysql':
      '  -p, --password[=name]\n                      Password to use when connecting to server.',
    'help/usage': 'usage: upload [-h] [--api-key API_KEY] [--secret SECRET] file',
    'help/curl': ' -u, --user <user:password>  Server user and password',
    'docs/table': '| `client_secret` | string | The secret issued when the app was registered. |',
    'docs/sentence':
      'The secret is stored in the keychain, and the password is never written to disk.',
    'docs/token-prefix': 'Deploy tokens start with `gldt-`, and live keys with `sk_live_`.',
    'docs/commit-subject': `${r.hex(7)} fix(auth): refresh the token before it expires\n${r.hex(7)} secrets: drop the unused loader`,
    'docs/bearer-scheme': 'Only Bearer authentication and Basic credentials are accepted.',
    'log/mysql-denied':
      "ERROR 1045 (28000): Access denied for user 'shop'@'localhost' (using password: YES)",
    'log/sudo-prompt': '[sudo] password for deploy: \nSorry, try again.',
    'log/git-prompt':
      "fatal: could not read Password for 'https://ci@git.example.com': terminal prompts disabled",
    'log/go-wrapped': 'level=error msg="refresh token: context deadline exceeded"',
    'log/kubectl-created': 'secret/shop-db created\nserviceaccount/shop unchanged',
    'log/kubectl-table':
      'NAME                  TYPE                                  DATA   AGE\ndefault-token-x7k2p   kubernetes.io/service-account-token   3      41d',
    'log/terraform-progress':
      'aws_secretsmanager_secret.db: Creating...\nrandom_password.db: Creation complete after 0s [id=none]',
    'log/ansible-task':
      'TASK [mysql : Set root password] ***********************************************',
    'log/java-frame': '\tat com.acme.auth.TokenService.validate(TokenService.java:88)',
    'log/validation': 'ValidationError: password: must be at least 12 characters',
    'log/compiler': "token.c:41:9: warning: unused variable 'secret' [-Wunused-variable]",
    'log/usage-count': 'Total tokens: 18234 (input tokens: 17322)',
    'log/mkdir-p': '+ mkdir -p build/release-2025\n+ docker run -p 8080:80 -u 1000:1000 nginx',
    'log/psql-port': '+ psql -h db -p 5432 -U app\n+ mysql -u root -p shop',
    'test/rspec': '  rejects an expired token (FAILED - 1)\n  hashes the password with bcrypt',
    'test/junit':
      '[INFO] Running com.acme.auth.PasswordResetTokenTest\n[INFO] Tests run: 14, Failures: 0',
    'test/go-subtest': '=== RUN   TestParse/token_with_empty_string_is_rejected',
    'test/tap': 'ok 14 - password: rejects short values',
    'test/automake': 'PASS: tests/test-base64url.sh\nPASS: tests/secret-store',
    'test/coverage': ' token.service.ts    |   96.15 |    83.33 |     100 |   96.15 | 41',
    'package/maven': '[INFO] +- io.jsonwebtoken:jjwt-api:jar:0.12.5:compile',
    'package/pip': 'SecretStorage==3.3.3\ntiktoken==0.7.0\nasttokens>=2.4.1',
    'package/cargo': 'secrecy = "0.10"\nrpassword = "7.3.1"\njsonwebtoken = "9"',
    'package/gems': '    devise_token_auth (1.2.3)\n    bcrypt_pbkdf (1.1.1)',
    'address/secret-arn': `"SecretArn": "arn:aws:secretsmanager:eu-west-1:${r.digits(12)}:secret:prod/db-${r.alnum(6)}"`,
    'address/key-vault': `https://shop.vault.azure.net/secrets/db-password/${r.hex(32)}`,
    'address/image': `registry.example.com:5000/auth/token-service:1.4.2@sha256:${r.hex(64)}`,
    'address/scp': 'scp build.tar.gz deploy@web1.example.com:/srv/releases/',
    'id/kms-key': `"KmsKeyId": "${r.uuid()}",`,
    'id/client-and-tenant': `AZURE_CLIENT_ID=${r.uuid()}\nAZURE_TENANT_ID=${r.uuid()}`,
    'id/iam-role': `"RoleId": "AROA${r.base32(17)}",`,
    'id/trace': `traceparent: 00-${r.hex(32)}-${r.hex(16)}-01`,
    'id/stripe-objects': `charge ch_${r.alnum(24)} for cus_${r.alnum(14)} succeeded`,
    'id/s3-object': `"Key": "exports/2025/03/${r.uuid()}.parquet",\n"ETag": "\\"${r.hex(32)}\\"",`,
    'hash/helm-annotation': `        checksum/secret: ${r.hex(64)}`,
    'hash/terraform-lock': `    "h1:${r.base64(32)}",\n    "zh:${r.hex(64)}",`,
    'hash/gpg-fingerprint': `gpg:                using RSA key ${r.hex(40).toUpperCase()}`,
    'public/signing-request': make.pem('CERTIFICATE REQUEST', r.der(600)),
    'public/cluster-authority': `    certificate-authority-data: ${make.base64(make.pem('CERTIFICATE', r.der(700)))}`,
    'public/jwks': JSON.stringify({
      kty: 'RSA',
      use: 'sig',
      kid: r.hex(40),
      n: make.base64url(r.bytes(256)),
      e: 'AQAB',
    }),
  });
}
