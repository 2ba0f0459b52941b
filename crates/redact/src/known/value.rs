//! One known value: where it came from, and so where it is masked.

use std::path::PathBuf;
use std::sync::Arc;

use aioson_text::ends_ignoring_case;

use crate::context::{is_distinctive, is_unfilled, names_a_secret};
use crate::shape::{Makeup, WordSet, is_generated};

/// In characters. A shorter value is met by chance in any text.
const SHORTEST: usize = 4;

/// What images, tutorials and frameworks set a password to, and the words that switch a setting.
static WELL_KNOWN: WordSet = WordSet::new(
    "admin administrator changeit changeme change-me change_me ci default demo dev develop development \
     disabled docker dummy elastic empty enabled example fake guest homestead local localhost mariadb minio \
     minioadmin mock mongo mongodb mysql mysecretpassword neo4j oracle pass passw0rd passwd password password1 \
     password123 placeholder postgres postgresql prod production rabbitmq redacted redis replace-me \
     replace_me replaceme required root sample secret secrets segredo senha staging test testing todo \
     token unset user vagrant",
);

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// The caller's `secrets`.
    Listed,
    Variable(String),
    /// The key is empty where the file has none for it.
    File {
        path: PathBuf,
        key: String,
    },
    /// A sure rule masked it in a command's output.
    Output,
    /// Its mask stood in a command, and was put back.
    Restored,
}

impl Origin {
    /// `JWT_SECRET=jwt_secret` must not hide that name in code.
    fn has_key_ending_in(&self, value: &str) -> bool {
        let (Self::Variable(key) | Self::File { key, .. }) = self else {
            return false;
        };
        ends_ignoring_case(
            key.replace('-', "_").as_bytes(),
            &value.to_lowercase().replace('-', "_"),
        )
    }
}

/// Where a value is masked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Anywhere,
    /// `shopfront` is masked in `login shopfront`, but not in `/srv/shopfront` or `shopfront-api`.
    WholeWord,
    /// `postgres` is masked only in `DB_PASSWORD=postgres`.
    BesideKey,
}

#[derive(Debug, PartialEq)]
pub struct Known {
    pub value: String,
    pub origin: Origin,
    pub(super) reach: Reach,
    /// A machine drew it, so no other text holds it, or a piece of it, by chance.
    pub is_random: bool,
}

impl Known {
    /// It is masked anywhere, however ordinary it looks.
    pub fn listed(value: String) -> Arc<Self> {
        Arc::new(Self {
            is_random: is_random(&value),
            reach: Reach::Anywhere,
            origin: Origin::Listed,
            value,
        })
    }

    pub fn new(value: String, origin: Origin) -> Arc<Self> {
        Self::among(value, origin, |_| false)
    }

    /// `is_a_name` says whether a text is also a user's or a database's name where the value came from.
    pub(super) fn among(
        value: String,
        origin: Origin,
        is_a_name: impl FnOnce(&str) -> bool,
    ) -> Arc<Self> {
        let (is_random, text) = (is_random(&value), value.trim());
        let could_be_in_a_name = |char: char| char.is_alphanumeric() || "_-./ ".contains(char);
        let reach = if is_random {
            Reach::Anywhere
        } else if text.chars().count() < SHORTEST || is_well_known(text) || is_path(text) {
            Reach::BesideKey
        } else if !text.chars().all(could_be_in_a_name) {
            Reach::Anywhere
        } else if is_a_name(text) || origin.has_key_ending_in(text) {
            Reach::BesideKey
        } else if origin != Origin::Output && is_unlike_a_name(text) {
            Reach::Anywhere
        } else {
            Reach::WholeWord
        };
        Arc::new(Self {
            value,
            origin,
            reach,
            is_random,
        })
    }

    /// The same value, for when a command has been given it, and may print it inside a path or a flag.
    pub fn widened(&self) -> Arc<Self> {
        Arc::new(Self {
            value: self.value.clone(),
            origin: self.origin.clone(),
            reach: if self.is_masked_bare() {
                Reach::Anywhere
            } else {
                self.reach
            },
            is_random: self.is_random,
        })
    }

    pub fn is_masked_anywhere(&self) -> bool {
        self.reach == Reach::Anywhere
    }

    /// Whether it is masked where no key stands beside it.
    pub fn is_masked_bare(&self) -> bool {
        self.reach != Reach::BesideKey
    }

    /// A guess can be wrong, and `boot` or `1024` would then be masked all over the text.
    pub(super) fn is_short(&self) -> bool {
        const SHORTEST_GUESS: usize = 6;
        const SHORTEST_MIXED_GUESS: usize = 5;
        let is_mixed = Makeup::of(self.value.as_bytes()).has_all(Makeup::ALPHANUMERIC);
        let shortest = if is_mixed {
            SHORTEST_MIXED_GUESS
        } else {
            SHORTEST_GUESS
        };
        self.value.chars().count() < shortest
    }

    /// A fixture's `client_secret` or `not-a-real-secret` is a name, which the code around it uses too.
    pub(super) fn is_safe_to_guess(&self) -> bool {
        let is_words = self
            .value
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || b"_-".contains(&byte));
        let is_a_secrets_name =
            is_words && self.value.contains(['_', '-']) && names_a_secret(&self.value, "x");
        self.is_masked_bare() && !self.is_short() && !is_a_secrets_name
    }
}

/// Folders and packages are not called `Wint3r-Harbor` or `hunter2xyz`, though one may be `shop2024`: these
/// are long, and have a digit and a capital, or a digit inside a word.
fn is_unlike_a_name(value: &str) -> bool {
    let has_inner_digit = |word: &str| {
        word.trim_matches(char::is_numeric)
            .contains(char::is_numeric)
    };
    is_distinctive(value.as_bytes())
        && value.contains(char::is_numeric)
        && (value.contains(char::is_uppercase)
            || value.split(['-', '_', '.', '/', ' ']).any(has_inner_digit))
}

fn is_random(value: &str) -> bool {
    is_distinctive(value.as_bytes()) && is_generated(value.as_bytes())
}

/// Whether it is a default or a placeholder, such as `postgres`, `12345678` or `<your key>`.
pub fn is_well_known(value: &str) -> bool {
    let is_counting = "01234567890".contains(value);
    let is_one_digit = (b'0'..=b'9').any(|digit| value.bytes().all(|byte| byte == digit));
    WELL_KNOWN.has(value.as_bytes()) || is_counting || is_one_digit || is_left_blank(value)
}

/// `${OTHER}` is, while `k9%{Qz}x` and `Rio${2024}` are passwords that happen to hold a template's marks.
pub(super) fn is_left_blank(value: &str) -> bool {
    let has_marks_inside =
        value.starts_with(char::is_alphanumeric) && value.contains(['$', '{', '<', '%', '(']);
    is_unfilled(value.as_bytes()) && !has_marks_inside && !is_generated(value.as_bytes())
}

/// A variable with a secret's name often holds the place of one, as in `TLS_KEY=./certs/key.pem`.
fn is_path(value: &str) -> bool {
    const ENDINGS: [&str; 7] = [".pem", ".key", ".json", ".p12", ".pfx", ".jks", ".txt"];
    let is_absolute = value
        .strip_prefix('/')
        .is_some_and(|rest| rest.contains('/'));
    // `Vault9.key` is a password.
    let could_be_a_files_name = value.contains('/') || !value.contains(char::is_uppercase);
    let has_a_drive = matches!(value.as_bytes(), [_, b':', b'\\', ..]);
    is_absolute
        || has_a_drive
        || ["./", "../", "~/"]
            .iter()
            .any(|start| value.starts_with(start))
        || (could_be_a_files_name && ENDINGS.iter().any(|ending| value.ends_with(ending)))
}
