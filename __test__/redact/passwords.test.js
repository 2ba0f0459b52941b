// Beside a key that can only name a secret, a password of any usual shape is masked in any syntax, and
// nothing else is.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the cases quote shell scripts
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { redactCredentials } = require('../..');

const DRAWS = 20;
const SMALL = 'abcdefghijklmnopqrstuvwxyz';
const PUNCTUATION = '!#$%&()*+,-./:;<=>?@[]^_{|}~';
const ACCENTED = ['coração', 'maçã', 'limão', 'größe', 'niño', 'été'];

const word = (r) => r.phrase().split(' ')[0];
const capitalized = (r) => word(r).replace(/^./, (first) => first.toUpperCase());
const several = (count, make, joint) => Array.from({ length: count }, make).join(joint);
const drawn = (r, alphabet, length) => several(length, () => r.pick(alphabet), '');

const SHAPES = {
  word,
  'words run together': (r) => word(r) + word(r),
  'capitalized words': (r) => several(3, () => capitalized(r), ''),
  'name and year': (r) =>
    `${capitalized(r)}${r.pick(['', '@', '#', '.', '_', '-'])}19${r.digits(2)}`,
  'small name and number': (r) => `${word(r)}${r.pick(['', '.', '_', '-'])}${r.digits(2)}`,
  'word and symbol': (r) => capitalized(r) + r.pick('!@#$*'),
  'digits for letters': (r) =>
    `${word(r).replace(/a/g, '@').replace(/e/g, '3').replace(/o/g, '0')}$`,
  'dollar first': (r) => `$${r.pick([word, capitalized])(r)}${r.digits(3)}`,
  short: (r) => r.letters(2) + r.digits(1) + r.alnum(3),
  number: (r) => r.digits(6) + r.pick('123456789'),
  'joined phrase': (r) => r.phrase(r.pick('-_.')),
  'spaced phrase': (r) => several(r.pick([3, 4, 5]), () => word(r), ' '),
  'capitalized phrase': (r) => several(4, () => capitalized(r), ' '),
  'phrase with a number': (r) => `${capitalized(r)} ${word(r)} ${r.digits(2)}!`,
  accented: (r) => r.pick(ACCENTED) + r.pick([word(r), r.digits(3)]),
  'other alphabet': (r) => r.pick(['Солнышко', 'θάλασσα', '桜の花']) + r.digits(4),
  generated: (r) => r.alnum(16),
  'generated with symbols': (r) =>
    r.alnum(1) + drawn(r, SMALL + SMALL.toUpperCase() + PUNCTUATION, 16) + r.digits(1),
};

/** In these a password may hold anything. */
const DELIMITED = [
  'DB_PASSWORD=§',
  'DB_PASSWORD="§"',
  "export DB_PASSWORD='§'",
  'SENHA_EMAIL=§',
  'declare -x DB_PASSWORD="§"',
  'db:\n  password: §\n  port: 5432',
  'db:\n  password: § # rotated\n  port: 5432',
  'db:\n  password: "§"',
  "db:\n  senha: '§'",
  'environment:\n  POSTGRES_PASSWORD: §',
  'environment:\n  - POSTGRES_PASSWORD=§',
  'env:\n  - name: DB_PASSWORD\n    value: §',
  '[client]\npassword=§\nport=3306',
  '[pypi]\r\npassword = §\r\n',
  '[default]\naws_secret_access_key = §',
  'spring.datasource.password=§',
  'jwt:\n  secret: §',
  '[db]\npassword = "§"',
  '{"user":"ann","password":"§"}',
  '{\n  "clientSecret": "§",\n  "port": 1\n}',
  '{"body":"{\\"password\\":\\"§\\"}"}',
  "{ user: 'ann', password: '§' }",
  "{'user': 'ann', 'password': '§'}",
  "const password = '§';",
  "connect(user='ann', password='§')",
  "['password' => '§'],",
  'Array\n(\n    [password] => §\n)',
  '{"Env":["TZ=UTC","DB_PASSWORD=§","PORT=80"]}',
  '"Env": [\n  "API_SECRET=§",\n  "PORT=80"\n]',
  'set "DB_PASSWORD=§"',
  '<add key="DbPassword" value="§" />',
  '<user name="ann" password="§"/>',
  "deploy --password '§' --verbose",
  'name,password,role\nann,"§",admin',
  "ALTER USER ann WITH PASSWORD '§';",
  'db.example.com:5432:shop:ann:§',
  'Environment="DB_PASSWORD=§"',
  'postgres://app:§@db:5432/shop',
  'DATABASE_URL="postgres://app:§@db/shop"',
  'redis://:§@cache:6379',
];
/** In these a space ends it. */
const UNSPACED = [
  'INFO connecting host=db password=§ ssl=on',
  'deploy --password=§ --verbose',
  'machine example.com login ann password §',
  'machine example.com\n  login ann\n  password §',
  '//registry.example.com/:_password=§',
  'requirepass §',
];

for (const syntax of [...DELIMITED, ...UNSPACED]) {
  test(JSON.stringify(syntax), async () => {
    const { random } = await import('../cases/redaction/support/random.mjs');
    const [before, after] = syntax.split('§');
    const faults = [];
    for (const [shape, make] of Object.entries(SHAPES)) {
      const r = random(shape);
      const passwords = Array.from({ length: DRAWS }, () => make(r));
      const wrong = passwords
        .filter((password) => DELIMITED.includes(syntax) || !password.includes(' '))
        .map((password) => [password, redactCredentials(`${before}${password}${after}\n`)])
        .filter(([, output]) => output !== `${before}[REDACTED]${after}\n`);
      if (wrong.length > 0)
        faults.push(`${shape}, ${wrong.length} times: ${JSON.stringify(wrong[0])}`);
    }
    assert.ok(faults.length === 0, faults.join('\n'));
  });
}

for (const [syntax, password] of [
  ["password: '§'", "it''s me 42"],
  ['password: "§"', '#hash tag'],
  ['"password": "§",', 'winter is here'],
  ['password: §', 'Summer(2024)'],
  ['password = §', 'summer[1999]!'],
  ['DB_PASSWORD=§', 'Summer(24)'],
  ["define('DB_PASSWORD', '§');", 'winter is here'],
  ["define('DB_PASSWORD', '§');", 'The winter is here'],
  ['JWT_SECRET=§', 'dev.secret.key'],
  ['JWT_SECRET="§"', 'dev.secret.key'],
  ['jwt_secret: §', 'dev.secret.key'],
  ['{"msg":"{\\"password\\":\\"§\\"}"}', 'a b#c$d'],
  ['db:\n  password: §', 'maple is pepper banana'],
  ['[db]\npassword = §', 'the maple of banana'],
  ['password=§', 'maple is pepper banana'],
  ['the password is §.', 'hunter2'],
  ['The password is: §', 'maria.1985'],
  ['the password is §', '48151623'],
  ['a senha é "§"', 'flamengo'],
  ['the secret is §', 'flamengo1981'],
  ['the password will be §', 'Flamengo@1981'],
  ['senha redefinida para §', 'Flamengo@1981'],
  ['password += "§"', 'Flamengo@1981'],
  ['setting,value\nsmtp_password,§', 'Flamengo@1981'],
  ['secret = §', 'tall(green]$tree'],
  ['{"password":"§"}', 'парольКот7'],
  ['password: §', 'Кот7abc'],
  ['password: §', 'Кот#Лиса'],
  ['["sh","-c","PGPASSWORD=§ psql shop"]', 'hunter2'],
  ['["PGPASSWORD=§ psql -h db"]', 'hunter2'],
  ['["PASSWORD=§;USER=ann"]', 'hunter2'],
  ['token § expired', 'abc123'],
  ['password § was rejected', 'hunter2'],
  ['password: §', 'Açãopepper'],
  ['password = "§"', 'Praia river orange'],
  ["invalid password '§'", 'julia_2008'],
  ['login failed: wrong password "§" for ann', 'swordfish'],
  ['curl -u ann:"§" example.com', 'hunter2'],
  ["curl --user 'ann':'§' example.com", 'open se$ame'],
  ['postgres://app:§@db/shop', `9/${'k7Qm2xVb'}9RtLw4Zp`],
  ['postgres://app:§@db/shop', `/${'k7Qm2xVb'}9RtLw4Zp`],
  ['"Server=db;Password = §;"', 'hunter22'],
  ['password: §', 'Swordfish?'],
  ['\tPassword §', 'Hunter2'],
  ['postgres://app:§@db/shop', "it's me"],
  ['DB_PASSWORD: ${DB_PASSWORD:-§}', 'swordfish'],
  ['DB_PASSWORD: ${DB_PASSWORD:-§}', 'Maple pepper 42!'],
  [': "${DB_PASSWORD:=§}"', 'maple_pepper_banana'],
  ['password: ${db.password:§}', 'swordfish'],
  ['jdbc:mysql://db/shop?password=§&ssl=true', 'Maria#1985'],
  ['jdbc:mysql://db/shop?password=§&ssl=true', 'maple.pepper.banana'],
]) {
  test(`a literal that reads like something else: ${JSON.stringify(syntax)}, ${password}`, () => {
    const [before, after] = syntax.split('§');
    assert.equal(
      redactCredentials(`${before}${password}${after}\n`),
      `${before}[REDACTED]${after}\n`,
    );
  });
}

test('the code, file names and descriptions that those resemble stay', () => {
  for (const line of [
    'password: String(128)',
    'client_secret = <OAuth2 client secret>',
    'api_key: <v2 key from the console>',
    '#define CMD_ENABLE_BEARER 0x4101',
    '#define AUTH_BEARER 65536',
    'open http://localhost:3000 as ann@example.com/admin',
    'use ssh://host:port or git@example.com:22/app',
    "fetch('db://a:b', 'c@d/e')",
    'echo "${API_KEY:-not set}" ${DB_PASSWORD:-missing} ${DB_PASSWORD:-$OTHER}',
    'echo ${password:start} ${DB_PASSWORD:from:4}',
    '\tPassword *uint16',
    '\tmachine  string\n\tlogin    string\n\tpassword string',
    'fun open(password: CharArray?, secret: SecretKey? = null)',
    'byte[] secret = secret256;',
    'SENHA=sua-senha-secreta',
    'Senha: criptografada com bcrypt',
    '"password": "Salasõna"',
    '"password": "Şifrə"',
    'password: "Minimum eight characters"',
    'missing secret "registry-2"',
    'password = urandom(24)',
    'secret = Buffer(2048)',
    'PRIVATE_KEY=example.com.key',
    'PASSWORD = "spring.datasource.password"',
    '    password: used to unlock the vault',
    '    password: the string to compare',
    "password: 'is quite odd'",
    '"password": "doesn\'t fit"',
    'token utf8 is invalid',
    'The password is empty!',
    'the password is "required"',
    'the password is base64',
    'Converts the password to 16-byte form',
    'static final long AUTH_TOKEN = 0x00000040L;',
    '"acme/change_pwd": "<1.2.5|>=2,<2.0.3",',
    'log("Wrong password:"+typed+" for "+user);',
    "', password={0.password!r}'",
    '"password": "\'$SECRET\'"',
    '  session.masterSecret = next1;',
    'OAuthToken: "oauth_token"',
    '"password": "Пароль*"',
    '"password": "密码至少8位"',
    '{"password":"minLength"}',
    "password: '#login-password'",
    "password: 'new-password'",
    'secret: 32-byte hex string',
    '// cchPassword: 2-byte',
    '$var-user-secret: \\f21b;',
    'salted_pass = hashlib.pbkdf2_hmac(digest, data)',
    '_controlCharPat = re.compile(\n    r"[\\x00\\x01\\x02\\x03\\x04\\x0b\\x0c\\x0e\\x0f"',
    `"ssh_key": "ssh-rsa AAAA${'k7Qm2xVb'.repeat(9)}"`,
    '{ NULL IDENTIFIED BY id-sha1 }',
    'VALUE\tCall-Bearer\tAudio-64K',
    'uso: -storepass <\\u53E3\\u4EE4> ...',
    "mode: 'password', secret: 'inline' | 'vault'",
    `credentialPublicKey: "${'k7Qm2xVb'.repeat(3)}"`,
    `keyHandle: "${'k7Qm2xVb'.repeat(3)}"`,
  ]) {
    assert.equal(redactCredentials(line), line);
  }
});

test('a very long password in any alphabet is masked whole, wherever it starts', () => {
  for (const pattern of ['Ab3é€x', '€', 'Ab3xyzé€ ', 'Ab3\\u00e9\\u20ac']) {
    for (let shift = 0; shift < 24; shift++) {
      const start = `${' '.repeat(shift * 701)}{"password":"`;
      const password = 'X'.repeat(shift) + pattern.repeat(30_000 / pattern.length);
      const output = redactCredentials(`${start}${password}"}\n`);
      assert.ok(output === `${start}[REDACTED]"}\n`, `${pattern} after ${shift}`);
    }
  }
});
