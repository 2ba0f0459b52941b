//! The rules, in the order in which they are asked.
//!
//! A rule's examples are texts in which it decides, which the tests check. In them `{random}` stands for
//! 20 random letters and digits, `{hex}` for 32 hex digits, and `{long}` for 600 bytes of accents and signs.

use aioson_text::{MASK_START, contains};

use super::features::Features;
use super::lexicon::{CONSTANTS, FUNCTION_WORDS};
use super::{code, evidence, logins, phrases, placeholders, stand_ins};
use crate::context::candidate::Layout::*;
use crate::context::key::Strength::{Faint, Likely, Strong, Weak};
use crate::shape::{Makeup, is_digest, is_uuid};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Spare,
    /// It may be a label or a translation, unless its file is known to hold settings.
    MaskInSettings,
    Mask,
}
use Verdict::*;

pub struct Rule {
    pub name: &'static str,
    pub verdict: Verdict,
    pub applies: fn(&Features) -> bool,
    #[cfg_attr(not(test), expect(dead_code, reason = "read by the tests"))]
    pub examples: &'static [&'static str],
}

/// A doubtful key, or a loose tie to it, asks much of a value. Most of a log's candidates end here.
pub const TOO_LITTLE: &[Rule] = &[
    Rule {
        name: "faint-key",
        verdict: Spare,
        applies: |it| it.key_is(Faint) && !evidence::is_enough_for_a_faint_key(it),
        examples: &["key: {hex}", "session={random}"],
    },
    Rule {
        name: "only-near-key",
        verdict: Spare,
        applies: |it| it.layout.is_loose() && !evidence::is_enough_for_a_loose_tie(it),
        examples: &[
            "the password is swordfish",
            "the password is \"invalid\"",
            "say('password', 'utf8')",
            "password.encode('latin1')",
            "fix the token ([2498e2e](https://example.com/{hex}))",
        ],
    },
    Rule {
        name: "weak-key",
        verdict: Spare,
        applies: |it| {
            it.key_is(Weak) && !it.layout.is_loose() && !evidence::is_enough_for_a_weak_key(it)
        },
        examples: &[
            "existingSecret: shop-db-v2",
            "name_pat = '[a-zA-Z](?:[a-zA-Z0-9-]*)'",
        ],
    },
];

/// What stands for a secret, whatever announced it.
pub const STAND_INS: &[Rule] = &[
    Rule {
        name: "already-masked",
        verdict: Spare,
        applies: |it| it.has(Makeup::PUNCTUATION) && contains(it.value, MASK_START),
        examples: &["password=[REDACTED]", "TOKEN=ghp_[REDACTED]"],
    },
    Rule {
        name: "constant",
        verdict: Spare,
        applies: |it| CONSTANTS.has(it.value),
        examples: &["secret=false", "\"password\": null"],
    },
    Rule {
        name: "blanked",
        verdict: Spare,
        applies: placeholders::is_blanked,
        examples: &["password=********", "api_key: xxxx-xxxx"],
    },
    Rule {
        name: "public-key",
        verdict: Spare,
        applies: stand_ins::is_public_key,
        examples: &["deploy_key = \"ssh-rsa AAAA{random} ann@laptop\""],
    },
    Rule {
        name: "scrambled",
        verdict: Mask,
        applies: evidence::is_scrambled_literal,
        examples: &[
            "password: Mk_T[<61Zu-x9Y.Evm",
            "\"password\": \"$r,mEyT;h/87d.v7j\"",
        ],
    },
    Rule {
        name: "placeholder",
        verdict: Spare,
        applies: placeholders::is_placeholder,
        examples: &[
            "api_key=<your-key>",
            "--password $DB_PASS",
            "db://app:${PASS}@db",
        ],
    },
    Rule {
        name: "path",
        verdict: Spare,
        applies: |it| it.layout != UrlPassword && stand_ins::is_path(it),
        examples: &["DB_PASSWORD=/run/secrets/db", "private_key: server.pem"],
    },
    Rule {
        name: "reference",
        verdict: Spare,
        applies: |it| it.layout != UrlPassword && stand_ins::is_reference(it),
        examples: &[
            "secret: arn:aws:ssm:eu-west-1:1:db",
            "token: https://example.com/t",
        ],
    },
    Rule {
        name: "metavariable",
        verdict: Spare,
        applies: |it| {
            let is_in_a_manual = match it.layout {
                Flag | ProgramArgument | UrlPassword | BareLogin | Bearer | Authorization => true,
                Pair => it.cue.opener() == b'-',
                _ => false,
            };
            is_in_a_manual && it.is_upper_case() && it.is_words()
        },
        examples: &["--password=WORD", "db://USER:PASSWORD@HOST"],
    },
];

/// For the layouts that have no key.
pub const KEYLESS: &[Rule] = &[
    Rule {
        name: "url-password",
        verdict: Mask,
        applies: |it| it.layout == UrlPassword,
        examples: &["postgres://app:hunter2@db/shop"],
    },
    Rule {
        name: "url-token",
        verdict: Mask,
        applies: |it| {
            const SHORTEST: usize = 16;
            it.layout == UrlUser && it.value.len() >= SHORTEST && it.is_generated()
        },
        examples: &[
            "https://{random}@git.example.com/app",
            "https://{hex}:@example.com",
        ],
    },
    Rule {
        name: "login-before-host",
        verdict: Mask,
        applies: |it| it.layout == BareLogin && logins::is_login(it),
        examples: &["ann:hunter2@db:5432", "app:hunter2@tcp(db)/shop"],
    },
    Rule {
        name: "talk-of-a-token",
        verdict: Spare,
        applies: |it| {
            matches!(it.layout, Bearer | Basic | Authorization)
                && (logins::is_parameter(it)
                    || logins::is_unfinished(it)
                    || stand_ins::is_technical_term(it)
                    || (it.is_words() && it.mentions_a_secret()))
        },
        examples: &["Bearer realm=api", "Bearer access_token", "Bearer OAuth2"],
    },
    Rule {
        name: "bearer-token",
        verdict: Mask,
        applies: |it| it.layout == Bearer && logins::is_bearer_token(it),
        examples: &["Bearer abc123"],
    },
    Rule {
        name: "basic-login",
        verdict: Mask,
        applies: |it| it.layout == Basic && logins::is_basic_login(it),
        examples: &["Basic YW5uOmh1bnRlcjI="],
    },
    Rule {
        name: "authorization",
        verdict: Mask,
        applies: |it| it.layout == Authorization && logins::is_authorization(it),
        examples: &[
            "Authorization: Token abc123",
            "Authorization: Custom {random}",
        ],
    },
    Rule {
        name: "session-cookie",
        verdict: Mask,
        applies: |it| it.layout == Cookie && logins::is_secret_cookie(it),
        examples: &["Cookie: lang=en; sid=abc123"],
    },
    Rule {
        name: "not-a-password-argument",
        verdict: Spare,
        applies: |it| {
            const LONGEST_PORT: usize = 5;
            const LONGEST_STAND_IN: usize = "password".len();
            let is_port = |part: &[u8]| part.len() <= LONGEST_PORT;
            let is_ports =
                !it.has(Makeup::LETTER) && it.value.split(|&byte| byte == b':').all(is_port);
            let is_stand_in =
                it.value.len() <= LONGEST_STAND_IN && it.is_words() && it.mentions_a_secret();
            let is_prose = !it.quoted && FUNCTION_WORDS.has(it.value);
            // A record with the fields of a `.netrc` has `password string`.
            let is_a_type = it.cue.name == b"password" && stand_ins::is_ordinary_word(it);
            it.layout == ProgramArgument
                && (is_ports || is_stand_in || is_prose || is_a_type || it.value[0] == b'-')
        },
        examples: &["docker run mysql -p3306:3306", "curl -u user:password"],
    },
    Rule {
        name: "password-argument",
        verdict: Mask,
        applies: |it| it.layout == ProgramArgument,
        examples: &[
            "mysql -phunter2",
            "curl --user=ann:hunter2",
            "curl -uann:hunter2",
            "curl example.com \\\n  -u ann:hunter2",
            "db:6432:shop:ann:hunter2",
            "CREATE USER ann IDENTIFIED BY hunter2;",
        ],
    },
    Rule {
        name: "kubernetes-secret",
        verdict: Mask,
        applies: |it| it.layout == Manifest,
        examples: &[
            "kind: Secret\ndata:\n  smtp: aHVudGVyMg==",
            "data:\n  smtp: aHVudGVyMg==\nkind: Secret",
            r#"{"data":{"smtp":"aHVudGVyMg=="},"kind":"Secret"}"#,
        ],
    },
    Rule {
        name: "wrapped-secret",
        verdict: Mask,
        applies: |it| {
            let is_an_id = (is_digest(it.value) || is_uuid(it.value)) && !it.quoted;
            let is_a_short_tail = it.makeup.has_all(Makeup::ALPHANUMERIC) && it.has_several_words();
            it.layout == Wrapped && !is_an_id && (it.is_generated() || is_a_short_tail)
        },
        examples: &["export API_TOKEN=abc{random}\n{random}"],
    },
];

/// What follows a key and is no secret. Generated values are asked these too.
pub const LOOKALIKES: &[Rule] = &[
    Rule {
        name: "expression",
        verdict: Spare,
        applies: code::is_expression,
        examples: &[
            "password = read(prompt)",
            "password: !Ref Database",
            "secret: &[u8]",
        ],
    },
    Rule {
        name: "type",
        verdict: Spare,
        applies: code::is_fields_type,
        examples: &["val secretKey: SecretKey? = null", "\tSecret Bug4Secret"],
    },
    Rule {
        name: "member",
        verdict: Spare,
        applies: code::is_member,
        examples: &["password: config.db", "ClientSecret: cfg.OAuth2.Secret,"],
    },
    Rule {
        name: "secrets-name",
        verdict: Spare,
        applies: code::is_secrets_name,
        examples: &["use(secret=x509KeySecret, more)"],
    },
    Rule {
        name: "programs-word",
        verdict: Spare,
        applies: code::is_programs_word,
        examples: &[
            "\"api-key\": \"@acme/api-key\"",
            "apiKey: [\"create\", \"read\"]",
        ],
    },
    Rule {
        name: "entry-point",
        verdict: Spare,
        applies: code::is_entry_point,
        examples: &["v3password = acme1.loading._plugins.v3:Password"],
    },
    Rule {
        name: "set-of-characters",
        verdict: Spare,
        applies: evidence::is_set_of_characters,
        examples: &[
            r"my $Token = qr/[\x21\x23-\x27\x2A\x2B\x2D]/;",
            "NAME_PAT = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._!'",
        ],
    },
    Rule {
        name: "object",
        verdict: Spare,
        applies: code::is_object,
        examples: &["token=android.os.BinderProxy@2d3a1f0"],
    },
    Rule {
        name: "inside-a-name",
        verdict: Spare,
        applies: evidence::is_inside_a_name,
        examples: &["/etc/passwd:root:x:0:0", "acme/token:build1234"],
    },
    Rule {
        name: "scheme-or-cookie",
        verdict: Spare,
        applies: evidence::has_its_own_reader,
        examples: &["Authorization: OAuth2Custom x", "Cookie: _ga={random}"],
    },
    Rule {
        name: "digest",
        verdict: Spare,
        applies: evidence::is_labelled_digest,
        examples: &["build-key: Linux-maven-{hex}", "checksum/secret: {hex}"],
    },
    Rule {
        name: "request-id",
        verdict: Spare,
        applies: evidence::is_request_id,
        examples: &["ClientToken: 0b1c2d3e-4f5a-4b6c-8d7e-9f0a1b2c3d4e"],
    },
    Rule {
        name: "test-result",
        verdict: Spare,
        applies: |it| {
            let is_a_result =
                it.cue.name == b"PASS" && matches!(it.layout, Colon | Directive | Sentence);
            is_a_result && !(it.makeup.has_only(Makeup::ALPHANUMERIC) && it.is_generated())
        },
        examples: &["PASS: test-base64url"],
    },
    Rule {
        name: "too-long-for-a-label",
        verdict: Mask,
        applies: phrases::is_too_long_for_a_label,
        examples: &["password: \"{long}\""],
    },
    Rule {
        name: "translation",
        verdict: Spare,
        applies: |it| !it.is_plain_pair() && stand_ins::is_translation(it),
        examples: &[
            "\"password\": \"Contraseña\"",
            "password: Wachtwoord",
            "a.password=\\u30ed\\u30b0",
        ],
    },
    Rule {
        name: "quantity",
        verdict: Spare,
        applies: |it| !it.is_plain_pair() && stand_ins::is_quantity(it),
        examples: &[
            "\"reset_password\": \"3/hour\"",
            "auth-token: ^5.0.2",
            "token = 0x1f",
        ],
    },
    Rule {
        name: "email-address",
        verdict: Spare,
        applies: |it| {
            let is_sure = it.key_is(Strong) && it.layout.is_assignment();
            !is_sure && stand_ins::is_email_address(it)
        },
        examples: &["credentials: ann1984@example.com"],
    },
];

/// For a value that is enough for its key, and is no lookalike.
pub const EVIDENCE: &[Rule] = &[
    Rule {
        name: "stands-out-near-key",
        verdict: Mask,
        applies: |it| it.layout.is_loose(),
        examples: &[
            "if (token !== '{random}')",
            "smtp.login(\"ann\", \"Flamengo@1981\")",
            "the password is hunter2",
            "a senha é \"flamengo\"",
            "Senha temporária: Flamengo@1981",
            "login: ann / Flamengo@1981",
            "<apiToken>\n  {random}\n</apiToken>",
            "mnemonic:\n  anchor bramble cobalt drizzle ember",
        ],
    },
    Rule {
        name: "generated",
        verdict: Mask,
        applies: |it| it.is_generated(),
        examples: &[
            "token: {random}",
            "STRIPE_KEY={random}",
            "FIRST_PASS={random}",
            "GET /a?sig={hex}",
            "key = \"{hex}\"",
            "/callback?code={random}",
            "id,api_key\n7,{random}",
            "- name: DB_PASSWORD\n  value: {random}",
        ],
    },
    Rule {
        name: "repeats-its-key",
        verdict: Spare,
        applies: stand_ins::repeats_its_key,
        examples: &[
            "password=password",
            "billingAccountKey = \"billing_account\"",
        ],
    },
    Rule {
        name: "ordinary-word",
        verdict: Spare,
        applies: |it| {
            it.layout != Variable
                && (stand_ins::is_ordinary_word(it) || FUNCTION_WORDS.has(it.value))
        },
        examples: &["password: string;", "'password' => 'required|min:8'"],
    },
    Rule {
        name: "verdict",
        verdict: Spare,
        applies: |it| !it.is_plain_pair() && stand_ins::is_verdict(it),
        examples: &["{ password: 'too_short' }", "\"api_key\": \"revoked\""],
    },
    Rule {
        name: "technical-term",
        verdict: Spare,
        applies: |it| {
            !(it.key_is(Strong) && it.layout == Variable) && stand_ins::is_technical_term(it)
        },
        examples: &["secret: Uint8Array", "PASSWORD_STORAGE=argon2"],
    },
    Rule {
        name: "variable",
        verdict: Spare,
        applies: code::is_variable,
        examples: &[
            "q.filter_by(access_token=token_string).first()",
            "{ password: entered, user }",
        ],
    },
    Rule {
        name: "name",
        verdict: Spare,
        applies: code::is_name_of_something,
        examples: &[
            "API_KEY = \"X-Api-Key\"",
            "RESET_PASSWORD = 'auth/resetPassword'",
        ],
    },
    Rule {
        name: "message",
        verdict: Spare,
        applies: evidence::starts_a_message,
        examples: &["login.password=Choose a new one"],
    },
    Rule {
        name: "mixed-after-likely-key",
        verdict: Mask,
        applies: |it| it.key_is(Likely) && evidence::is_mixed_enough_for_a_likely_key(it),
        examples: &["token: abc123", "DB_PASSWORD_REPORTING=Flamengo@1981"],
    },
    Rule {
        name: "word-in-data",
        verdict: Mask,
        applies: |it| it.key_is(Likely) && evidence::is_word_in_data(it),
        examples: &["/lab?token=swordfish"],
    },
    Rule {
        name: "likely-key",
        verdict: Spare,
        applies: |it| it.key_is(Likely),
        examples: &["token: identifier"],
    },
    Rule {
        name: "passphrase",
        verdict: Mask,
        applies: |it| it.has(Makeup::SPACE) && phrases::is_passphrase(it),
        examples: &["password = 'open sesame'", "password: Blue horse 42!"],
    },
    Rule {
        name: "sentence",
        verdict: MaskInSettings,
        applies: |it| it.has(Makeup::SPACE),
        examples: &["\"password\": \"At least 8 characters\""],
    },
    Rule {
        name: "paired",
        verdict: Mask,
        applies: |it| it.layout.is_a_pair() && it.value.len() > 1,
        examples: &["secret=xyz", "APP_KEY=Flamengo@1981"],
    },
    Rule {
        name: "mixed",
        verdict: Mask,
        applies: |it| {
            const SHORTEST: usize = 4;
            it.is_mixed() && it.value.len() >= SHORTEST
        },
        examples: &[
            "password: hunter2",
            "password: correct.horse1",
            "password: hunter2.key",
        ],
    },
    Rule {
        name: "number",
        verdict: Mask,
        applies: evidence::is_numeric_secret,
        examples: &["\"password\": 481516"],
    },
    Rule {
        name: "quoted-word",
        verdict: Mask,
        applies: |it| {
            const SHORTEST: usize = 3;
            it.quoted && it.has(Makeup::LETTER | Makeup::NOT_ASCII) && it.value.len() >= SHORTEST
        },
        examples: &["\"password\": \"Swordfish\"", "password = \"Swordfish\""],
    },
    Rule {
        name: "word-in-a-setting",
        verdict: Mask,
        applies: |it| {
            let is_words = it
                .makeup
                .has_only(Makeup::LETTER | Makeup::JOINER | Makeup::NOT_ASCII);
            is_words && evidence::is_word_in_a_setting(it)
        },
        examples: &[
            "password: Swordfish",
            "password: sword_fish",
            "\tpassword = swordfish",
        ],
    },
];

/// For what no other rule applies to.
pub const NO_EVIDENCE: Rule = Rule {
    name: "no-evidence",
    verdict: Spare,
    applies: |_| true,
    examples: &[
        "the bearer of bad news",
        "[Heartbeat:worker@node-7:9000]",
        "\"password\": 86400",
    ],
};
