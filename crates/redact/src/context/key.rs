//! Judges a name by its words: `dbPassword`, `X-Api-Key`, `SMTP_PASS`.

use crate::shape::{is_number, is_upper_case, words};
use aioson_text::{contains_ignoring_case, ends_ignoring_case, is_one_of};

/// In every name that `strength` accepts, a word ends with one of these.
#[rustfmt::skip]
pub const STEMS: &[&str] = &[
    "pass", "password", "passwords", "passwd", "passcode", "phrase", "pwd", "_pw", "pw=", "pw:", "bindpw", "rootpw",
    "senha", "mnemonic", "secret", "secrets", "token", "tokens", "key", "keys", "psk", "auth", "authorization",
    "creds", "credential", "credentials", "session", "sessionid", "sid", "sig", "signature", "salt", "pepper",
    "jwt", "_pat", "_pin", "hmac", "cookie", "webhook",
];

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Strength {
    /// Often names something else, so only a random value counts: `session`, `STRIPE_KEY`.
    Weak,
    /// Starts like a switch, so only a value with letters and digits counts: `NO_REPLY_PASSWORD`.
    Unsure,
    /// Also a common word in code, so a value that reads as words does not count: `token`, `auth`.
    Likely,
    /// Any literal counts: `password`, `api_key`.
    Strong,
}

/// Words that name a secret even when run together with what precedes them, as in `PGPASSWORD`.
const SECRET_ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "secret",
    "apikey",
    "secretkey",
    "privatekey",
    "privkey",
    "accesskey",
    "authkey",
    "masterkey",
    "apitoken",
    "authtoken",
    "accesstoken",
    "sshpass",
    "requirepass",
    "masterauth",
    "storepass",
    "keypass",
    "dbpass",
    "bindpw",
    "rootpw",
    "senha",
    "mnemonic",
    "psk",
];
/// Words that name a secret only some of the time.
const WEAK_WORDS: &[&str] = &[
    "auth",
    "credential",
    "credentials",
    "creds",
    "secrets",
    "passwords",
    "tokens",
    "session",
    "sid",
    "sig",
    "signature",
    "salt",
    "pepper",
    "jwt",
    "pat",
    "hmac",
    "cookie",
    "webhook",
    "appkey",
];
/// Before `key`, these make it a secret one.
const SECRET_KEYS: &[&str] = &[
    "api",
    "secret",
    "private",
    "priv",
    "access",
    "auth",
    "master",
    "account",
    "signing",
    "encryption",
    "decryption",
    "license",
    "licence",
    "subscription",
    "shared",
    "preshared",
    "deploy",
    "admin",
    "hmac",
    "jwt",
    "aes",
    "crypto",
    "unseal",
    "recovery",
];
/// Before `token`, these make it a credential.
const SECRET_TOKENS: &[&str] = &[
    "api", "access", "refresh", "auth", "oauth", "bearer", "session", "secret", "private",
    "personal", "bot", "deploy", "security", "service", "admin", "root", "vault", "github",
    "gitlab", "npm", "slack",
];
/// Before `token`, these make it a place in a list or a piece of text.
const HARMLESS_TOKENS: &[&str] = &[
    "page",
    "next",
    "continuation",
    "pagination",
    "cursor",
    "resume",
    "cancel",
    "cancellation",
    "request",
    "eos",
    "bos",
    "pad",
    "unk",
    "sep",
    "cls",
    "mask",
    "unexpected",
    "idempotency",
    "lock",
    "publishable",
    "type",
];
/// Before `key` or a weak word, these make it something harmless.
const HARMLESS_KINDS: &[&str] = &[
    "public",
    "pub",
    "publishable",
    "site",
    "cache",
    "idempotency",
    "primary",
    "foreign",
    "partition",
    "sort",
    "row",
    "routing",
    "object",
    "s3",
    "lock",
    "dedup",
    "dedupe",
    "host",
    "gpg",
    "pgp",
    "kms",
    "page",
    "next",
    "continuation",
    "pagination",
    "cursor",
    "sync",
    "resume",
    "request",
    "websocket",
    "project",
    "issue",
    "hash",
    "unique",
    "translation",
    "index",
    "item",
    "group",
    "user",
    "owner",
    "trace",
    "term",
    "file",
    "commit",
    "git",
    "method",
    "function",
    "type",
];
/// Before `pass` or `pwd`, these give it another meaning.
const OTHER_PASSES: &[&str] = &[
    "first", "second", "last", "render", "single", "multi", "low", "high", "proxy", "tests",
    "fastcgi", "uwsgi", "old", "by",
];
/// A name that starts with one of these is likely a switch or a count.
const SWITCHES: &[&str] = &[
    "is",
    "has",
    "use",
    "no",
    "require",
    "enable",
    "disable",
    "allow",
    "skip",
    "show",
    "hide",
    "ask",
    "prompt",
    "max",
    "min",
    "num",
    "invalid",
    "missing",
    "forgot",
    "incorrect",
    "wrong",
    "err",
    "error",
    "label",
    "msg",
];
/// After the secret's word, these leave it the secret itself: `SECRET_KEY_BASE`, `TOKEN_PROD`.
const SAME_THING: &[&str] = &[
    "base",
    "b",
    "value",
    "val",
    "data",
    "hex",
    "raw",
    "plain",
    "plaintext",
    "text",
    "string",
    "str",
    "encoded",
    "old",
    "new",
    "prod",
    "production",
    "staging",
    "dev",
    "test",
    "live",
    "confirm",
    "confirmation",
    "v",
    "pem",
    "json",
];
/// After the secret's word, these name something about it: `PASSWORD_FILE`, `token_type`.
const ABOUT_IT: &[&str] = &[
    "id",
    "ids",
    "uid",
    "uuid",
    "guid",
    "name",
    "names",
    "file",
    "path",
    "dir",
    "url",
    "uri",
    "endpoint",
    "arn",
    "ref",
    "type",
    "version",
    "hash",
    "digest",
    "checksum",
    "sha",
    "md",
    "fingerprint",
    "thumbprint",
    "etag",
    "prefix",
    "suffix",
    "length",
    "len",
    "size",
    "count",
    "pattern",
    "regex",
    "chars",
    "alphabet",
    "format",
    "header",
    "field",
    "param",
    "label",
    "hint",
    "policy",
    "user",
    "username",
    "provider",
    "helper",
    "store",
    "accessor",
    "revision",
    "public",
    "pub",
    "cert",
    "certificate",
    "at",
    "time",
    "expiry",
    "expires",
    "ttl",
    "sock",
    "socket",
    "oid",
];

pub fn strength(name: &[u8]) -> Option<Strength> {
    // In `spring.datasource.password` and `api.key`, only the last few words matter.
    let mut list = [&name[..0]; 12];
    let mut count = 0;
    for word in words(name) {
        list[count.min(11)] = word;
        count = (count + 1).min(12);
    }
    let mut list = &list[..count];
    let last_part = name.rsplit(|&byte| byte == b'.').next().unwrap_or(name);
    let is_switch = list.len() > 1
        && words(last_part)
            .next()
            .is_some_and(|first| is_one_of(first, SWITCHES));
    while let [rest @ .., last] = list
        && !rest.is_empty()
        && (is_number(last) || is_one_of(last, SAME_THING))
    {
        list = rest;
    }
    match of_last_word(list) {
        Some(Strength::Likely | Strength::Strong) if is_switch => Some(Strength::Unsure),
        // Environment variables are not the names in a parser or a test report.
        Some(Strength::Likely) if is_upper_case(name) && list.len() > 1 => Some(Strength::Strong),
        None if list.last().is_some_and(|last| !is_one_of(last, ABOUT_IT)) => {
            let leads =
                (1..list.len()).any(|end| of_last_word(&list[..end]) >= Some(Strength::Likely));
            leads.then_some(Strength::Weak)
        }
        strength => strength,
    }
}

fn of_last_word(list: &[&[u8]]) -> Option<Strength> {
    let (&last, rest) = list.split_last()?;
    let before = rest.last().copied().unwrap_or_default();
    let is = |listed: &[&str]| is_one_of(last, listed);
    let ends = |ending: &str| ends_ignoring_case(last, ending);
    if SECRET_ENDINGS.iter().any(|ending| ends(ending)) {
        return Some(Strength::Strong);
    }
    if is(&["pass", "pwd", "pw"]) {
        // nginx has `proxy_pass`, but `PROXY_PASS` is a password.
        let is_variable = before == b"PROXY";
        return (!is_one_of(before, OTHER_PASSES) || is_variable).then_some(if rest.is_empty() {
            Strength::Likely
        } else {
            Strength::Strong
        });
    }
    let harmless = is_one_of(before, HARMLESS_KINDS);
    let is_public = rest.iter().any(|word| is_one_of(word, &["public", "pub"]));
    if ends("token") {
        return match is_one_of(before, SECRET_TOKENS) {
            _ if is_public || is_one_of(before, HARMLESS_TOKENS) => None,
            true => Some(Strength::Strong),
            false => Some(Strength::Likely),
        };
    }
    if is(&["key", "keys"]) {
        // A database has a primary key, but a variable of that name holds a service's.
        let is_variable =
            is_upper_case(last) && is_one_of(before, &["primary", "routing", "user", "project"]);
        let is_secret = is_one_of(before, SECRET_KEYS) && is(&["key"]);
        return ((!harmless || is_variable) && !is_public).then_some(if is_secret {
            Strength::Strong
        } else {
            Strength::Weak
        });
    }
    if is(&["phrase"]) {
        return is_one_of(before, &["pass", "seed", "recovery", "secret"])
            .then_some(Strength::Strong);
    }
    if is(&["authorization"])
        || (is(&["pin"]) && is_one_of(before, &["card", "sim", "hsm", "so", "user"]))
    {
        return Some(Strength::Likely);
    }

    // Vault's `secret_id` is the secret half of a login.
    let is_session_id =
        ends("sessid") || ends("sessionid") || is(&["id"]) && is_one_of(before, &["secret"]);
    ((is(WEAK_WORDS) || is_session_id) && !harmless).then_some(Strength::Weak)
}

/// After these keys a token goes whole, with its prefix.
pub fn takes_whole_value(name: &[u8]) -> bool {
    ["password", "passwd", "secret", "api_key"]
        .iter()
        .any(|key| ends_ignoring_case(name, key))
}

/// Whether the value may be several plain words.
pub fn takes_a_phrase(name: &[u8]) -> bool {
    ["phrase", "mnemonic", "psk"]
        .iter()
        .any(|key| ends_ignoring_case(name, key))
}

/// Whether some text speaks of a secret, as a variable's name or a message does.
pub fn mentions_a_secret(text: &[u8]) -> bool {
    words(text).any(|word| {
        is_one_of(
            word,
            &[
                "pass",
                "pwd",
                "pw",
                "key",
                "keys",
                "auth",
                "creds",
                "credential",
                "credentials",
            ],
        ) || [
            "password",
            "passwd",
            "passphrase",
            "secret",
            "token",
            "apikey",
        ]
        .iter()
        .any(|stem| contains_ignoring_case(word, stem) && word.len() <= stem.len() + 1)
    })
}
