//! The words that stand where a secret could.

use crate::shape::WordSet;

pub static CONSTANTS: WordSet =
    WordSet::new("true false yes no on off null nil none undefined nullptr n/a \\n");

/// What follows a key in type annotations, messages, forms and settings.
pub static ORDINARY_WORDS: WordSet = WordSet::new(
    "string str text bytes byte int integer number bool boolean any unknown object char character varchar
    buffer array list dict map void never self this new await async function lambda return yield typeof
    required optional nullable sometimes missing invalid incorrect wrong expired empty unset set not hidden
    hashed hash masked redacted filtered removed omitted sensitive encrypted encoded decoded enabled
    disabled default auto inherit read write always ask prompt env file files stdin compat value values val
    data input arg args argument option options flag parameter param params field fields name result ok error
    failed found changed updated created unchanged configured present provided valid denied accepted success
    done skipped passed todo tbd include omit basic bearer plain type schema validator joi yup body form
    config settings model widget column date datetime timestamp description example header request response
    current candidate other raw user username email login id length generated random stored saved given placeholder
    short long weak strong active inactive seconds minutes hours days here credential
    criptografada criptografado cifrada armazenada gerada opcional",
);

/// What sentences are held together with.
pub static FUNCTION_WORDS: WordSet = WordSet::new(
    "a an the is are was be and or to for of in on at by with as if it that this instead when must will can
    should may not you your please via using use from without after before only its has have than but into
    each which also
    o os um uma com sem por em na do da de para que sua seu el la los su le les des du votre der die das ein ihr und oder nicht et",
);

/// What a description of a password has, or a demand on one, and a passphrase does not.
pub static DESCRIBING_WORDS: WordSet = WordSet::new(
    "use used using needed need needs does enter contains specifies given supplied authenticate authentication
    account server database connect connection encrypt decrypt unlock sign log access no if or when which whether",
);

/// What holds settings in code.
pub static NAMESPACES: WordSet = WordSet::new(
    "self this cls process os env config conf cfg settings args opts options params props req request res
    response var local data module secrets user form ctx",
);

/// With a number after them, these are types, algorithms and standards: `sha256`, `int64`, `OAuth2`.
pub static TERMS: WordSet = WordSet::new(
    "sha md aes des rsa rs hs es ps ed ec secp smb crypt argon pbkdf blake chacha pkcs tls ssl oauth auth saml ntlmv rfc
    utf latin iso cp base ipv int uint float bytes amd arm win aarch i u f v x",
);

/// How other languages write "password" and "secret", or how those words start.
pub const TRANSLATED: &str = "
    senha contrase contrasinal palavra clave segredo secreto segreto passwort kennwort geheim wachtwoord wagwoord
    salas salaisuus adgangskode kodeord passord losenord hemlig hemmelig heslo geslo lozinka zaporka parol
    pasahitz cyfrinair nenosiri nywila pasvorto sandi laluan sekret tajn sleutel jeton
    hasł jelsz şifr şîfr šifr açars aðgangs loynior lösenord slaptaž lykilor fjalëkal mật парол лозинк κωδικ";

pub static FILE_EXTENSIONS: WordSet = WordSet::new(
    "pem key crt p12 jks json txt yml yaml js ts py rs go rb php html md gpg png svg xml",
);
/// Before a colon, these start a reference to where the secret is kept, or a digest.
pub static REFERENCE_SCHEMES: WordSet =
    WordSet::new("arn env file vault ssm urn npm workspace sha256 sha512 classpath");

pub static USUAL_USERS: WordSet = WordSet::new("user username usuario admin root postgres guest");
/// What people start a poor password with, and nobody a name: `MySecretPassword`.
pub static PASSWORD_OPENERS: WordSet = WordSet::new("my super top very ultra minha meu mi");
/// What stands before a colon in addresses and package names that have an `@` but no password.
pub static NOT_USERS: WordSet = WordSet::new(
    "mailto sip sips xmpp acct npm jsr patch pkg workspace link file github git serviceaccount group email
    from to cc author smtp ssh inet sftp scp rsync ftp",
);
/// What stands after an `@` in the name of a package or an image.
pub static NOT_HOSTS: WordSet = WordSet::new("sha256 sha512 latest next main master npm");
