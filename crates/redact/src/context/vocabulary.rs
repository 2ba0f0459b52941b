//! The words that keys are made of, in English, Portuguese, Spanish, French and German.

use crate::shape::WordSet;

/// The words that make a key wherever they stand in its name.
fn key_words() -> impl Iterator<Item = &'static str> {
    static SETS: [&WordSet; 8] = [
        &PASSWORDS,
        &SHORT_PASSWORDS,
        &LOGINS,
        &SECRETS,
        &KEYS,
        &LEADING_KEYS,
        &WEAK_WORDS,
        &FAINT_WORDS,
    ];
    let endings = [PASSWORD_ENDINGS, SECRET_ENDINGS, SESSION_ENDINGS].concat();
    let words = SETS.into_iter().flat_map(WordSet::words);
    words.chain(endings).chain([TOKEN, AUTHORIZATION, PIN])
}

/// The literals to search a text for: in every name that is a key, a word ends with one of them.
pub fn stems() -> Vec<String> {
    /// The search needs this many bytes, so `pw` is searched for with each byte that may follow it.
    const SHORTEST: usize = 3;
    const FOLLOWERS: &str = "=: \t\r\n\"'\\_-.,>]|12";

    let words: Vec<_> = key_words()
        .chain([PHRASE, CONTRASENA, API_SUFFIX])
        .collect();
    let is_found_by = |word: &str, other: &str| {
        (SHORTEST..word.len()).contains(&other.len()) && word.ends_with(other)
    };
    let mut stems = Vec::new();
    for &word in &words {
        if word.len() < SHORTEST {
            stems.extend(FOLLOWERS.chars().map(|next| format!("{word}{next}")));
        } else if !words.iter().any(|other| is_found_by(word, other)) {
            stems.push(word.to_owned());
        }
    }
    stems
}

/// Words that each have a rule of their own in `key`.
pub const TOKEN: &str = "token";
pub const AUTHORIZATION: &str = "authorization";
pub const PHRASE: &str = "phrase";
pub const PIN: &str = "pin";
/// How `contraseña` starts, however its `ñ` is written.
pub const CONTRASENA: &str = "contrase";
/// The end of a variable's name, as in `OPENAI_API`.
pub const API_SUFFIX: &str = "_API";

/// A person chose it. These count even when glued to what precedes them, as in `PGPASSWORD`.
pub const PASSWORD_ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "senha",
    "passwort",
    "kennwort",
];
pub static PASSWORDS: WordSet = WordSet::new(
    "sshpass requirepass masterauth storepass keypass dbpass adminpass rootpass userpass bindpw rootpw
    pswd passw contrasena motdepasse mnemonic psk",
);
/// Alone these often mean something else, but not in a longer name: `pass`, `SMTP_PASS`.
pub static SHORT_PASSWORDS: WordSet = WordSet::new("pass pwd pw psw passe mdp");
/// Glued to what precedes them these still name a password, as in `REDISPASS`.
pub const SHORT_PASSWORD_ENDINGS: &[&str] = &["pass", "pwd"];
/// These words end so too.
pub static NOT_PASSWORDS: WordSet = WordSet::new(
    "bypass compass surpass trespass overpass underpass encompass subpass renderpass lowpass highpass
    bandpass multipass onepass twopass askpass getpass lastpass keepass pgpass nopass oldpwd getpwd",
);
/// Their languages put these before what they are for: `SENHA_EMAIL` is the e-mail's password.
pub static LEADING_SECRETS: WordSet =
    WordSet::new("senha segredo contrasena contraseña secreto mdp");
/// After a leading secret's word these say whose it is, though otherwise they are `ABOUT_IT`.
pub static OWNERS: WordSet = WordSet::new("email user usuario usuário host");
/// Before `pass`, these give it another meaning.
pub static OTHER_PASSES: WordSet = WordSet::new(
    "first second last render single multi low high band proxy tests all fastcgi uwsgi grpc by",
);
pub static LOGINS: WordSet =
    WordSet::new("credential credentials creds credenciais passwords senhas");
/// Before `phrase`, these make it a password.
pub static SECRET_PHRASES: WordSet = WordSet::new("pass seed recovery secret mnemonic");
/// Before `pin`, these make it a password.
pub static SECRET_PINS: WordSet = WordSet::new("card sim hsm so user admin");

pub static SECRETS: WordSet = WordSet::new("segredo secreto secrete geheimnis");
/// A service issued it. These too count when glued to what precedes them.
pub const SECRET_ENDINGS: &[&str] = &[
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
];
pub static KEYS: WordSet = WordSet::new("key keys schluessel schlussel schlüssel");
/// These come before the words that qualify them: `CHAVE_API`.
pub static LEADING_KEYS: WordSet = WordSet::new("chave clave llave cle clé clef");
/// Beside `key`, these make it a secret one.
pub static SECRET_KEYS: WordSet = WordSet::new(
    "api secret private priv access auth master account signing encryption decryption license licence
    subscription shared preshared deploy admin hmac jwt aes crypto unseal recovery
    secreta privada mestra maestra criptografia secrete secrète privee privée geheimer privater",
);
/// Beside `key`, these make it no secret.
pub static HARMLESS_KEYS: WordSet = WordSet::new(
    "site cache restore idempotency foreign partition sort row object s3 lock dedup dedupe host gpg pgp kms
    page next continuation pagination cursor request websocket issue unique translation index item trace
    recv term commit git method function type primaria estrangeira foranea pix nfe busca",
);
/// Before `key` or a weak word, these make it more likely an identifier.
pub static DOUBTFUL_KEYS: WordSet =
    WordSet::new("primary routing user project hash group owner file sync resume");

/// Before `token`, these make it a credential.
pub static SECRET_TOKENS: WordSet = WordSet::new(
    "api access refresh auth oauth bearer session secret private personal bot deploy security service
    admin root vault github gitlab npm slack",
);
/// Before `token`, these make it a place in a list or a piece of text.
pub static HARMLESS_TOKENS: WordSet = WordSet::new(
    "page next continuation pagination cursor resume cancel cancellation request eos bos pad unk sep cls
    mask unexpected idempotency lock type",
);

/// These name a secret only some of the time.
pub static WEAK_WORDS: WordSet =
    WordSet::new("auth oauth secrets tokens pepper jwt pat hmac cookie webhook appkey bearer");
/// As in `PHPSESSID`.
pub const SESSION_ENDINGS: &[&str] = &["sessid", "sessionid"];
/// These are as weak in a longer name, and weaker still alone.
pub static FAINT_WORDS: WordSet = WordSet::new("session sid sig signature salt");

pub static PUBLIC: WordSet =
    WordSet::new("public pub publishable publica pública publique verifying");
/// A name that starts with one of these is likely a switch, a message or a reference.
pub static SWITCHES: WordSet = WordSet::new(
    "is has use no require enable disable allow skip show hide ask prompt max min num invalid missing
    forget forgot forgotten incorrect wrong blank empty bad weak enter reset update ttl change confirm repeat retype err error
    msg existing tls pull image
    tem usa exibir mostrar esqueci esqueceu trocar alterar redefinir recuperar confirmar tipo tamanho erro",
);
/// Anywhere in a name, these make it part of a user interface, or a reference like `configFromSecret`.
pub static INTERFACE_WORDS: WordSet =
    WordSet::new("label placeholder title subtitle hint button btn tooltip heading caption from");
/// What is said about a secret, and is not one: `too_short`, `revoked`, `senhaInvalida`.
pub static VERDICTS: WordSet = WordSet::new(
    "too must should cannot least not invalid incorrect wrong mismatch match matches required missing blank
    empty expired expires revoked rotated compromised breached leaked reused unknown undefined unavailable unset failed
    failure rejected denied minimum maximum minlength maxlength characters chars digits uppercase lowercase
    muito deve não nao invalida inválida invalido inválido incorreta incorreto errada obrigatoria obrigatória
    obrigatorio obrigatório vazia vazio fraca curta expirada expirado revogada revogado ausente alterada
    minima mínima minimo mínimo maxima máxima caracteres confere debe requerida obligatoria incorrecta
    demasiado doit trop obligatoire requis invalide caractères muss erforderlich ungültig falsch zeichen",
);
/// After the secret's word, these leave it the secret itself: `SECRET_KEY_BASE`, `SENHA_DO_BANCO`.
pub static SAME_THING: WordSet = WordSet::new(
    "base b value val data hex raw plain plaintext text string str encoded old new prod production staging
    dev test live confirm confirmation v pem json db database admin root smtp replica
    de do da del banco bd dados datos producao atual nova antiga",
);
/// At the end of a name, these name something about the secret: `PASSWORD_FILE`, `token_type`.
pub static ABOUT_IT: WordSet = WordSet::new(
    "id ids uid uuid guid name names file path dir url uri endpoint arn ref type version hash hasher digest
    checksum sha md fingerprint thumbprint etag prefix suffix length len size count pattern regex chars
    characters alphabet format header field param label hint policy user username email host provider helper
    store accessor revision cert certificate at on time date expiry expires ttl timeout sock socket oid
    algorithm alg method scheme template view form page title message description placeholder error help
    link issuer audience domain region commit branch request
    handle exception factory encoder resolver converter filter handler builder repository validator callback
    parser generator strategy mode
    nome arquivo tipo em usuario usuário nombre archivo",
);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::built_in::findings_in;

    #[test]
    fn each_word_is_a_key_in_each_spelling() {
        let value = ["k7Qm", "2xVb", "9RtL", "w4Zp", "H6ns"].concat();
        for word in key_words() {
            let capitalized = word[..1].to_uppercase() + &word[1..];
            let owner = if word == "passe" { "mot_de" } else { "admin" };
            for name in [
                format!("{owner}{capitalized}"),
                format!("{owner}_{word}"),
                format!("{owner}-{word}"),
                format!("{owner}_{word}").to_ascii_uppercase(),
            ] {
                // A small accented letter among capitals is nobody's spelling.
                if !word.is_ascii() && name.starts_with("ADMIN") {
                    continue;
                }
                for text in [
                    format!("{name}={value}"),
                    format!("{name} = \"{value}\""),
                    format!("{name}: {value}"),
                    format!("{{\"{name}\": \"{value}\"}}"),
                    format!("['{name}' => '{value}']"),
                    format!("<{name}>{value}</{name}>"),
                ] {
                    let findings = findings_in(text.as_bytes());
                    let is_found = findings.iter().any(|it| text[it.secret.clone()] == value);
                    assert!(is_found, "{text}");
                }
            }
        }
    }
}
