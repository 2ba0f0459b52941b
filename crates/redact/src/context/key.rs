//! What a name says about its value, going by its words: `dbPassword`, `X-Api-Key`, `SENHA_ADMIN`.

use aioson_text::{ends_ignoring_case, starts_ignoring_case};

use super::vocabulary::*;
use crate::shape::{WordSet, is_generated, is_number, is_upper_case, last_part, words};

/// The surer the key, the less is asked of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Nearly always names something else: `key`, `session`.
    Faint,
    /// Often names something else: `auth`, `STRIPE_KEY`.
    Weak,
    /// Usually a secret, but also a common word in code: `token`, `PASSWORD_FOR_BACKUPS`.
    Likely,
    /// `password`, `api_key`
    Strong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Author {
    /// A service issued it, so it is seldom made of words.
    Machine,
    /// A person may have chosen it.
    Person,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub strength: Strength,
    pub author: Author,
}

/// Of a longer name, only the last words count.
const MOST_WORDS: usize = 12;
/// A prime, so that similar names take different places.
const RECENT_KEYS: usize = 61;

impl Key {
    /// `None` if the name is not a secret's.
    pub fn of(name: &[u8]) -> Option<Self> {
        let mut list = [&name[..0]; MOST_WORDS];
        let mut count = 0;
        // A long random string spells `Pw` or `key` now and then.
        if name.len() > 2 * MOST_WORDS
            && words(name).nth(MOST_WORDS).is_some()
            && is_generated(name)
        {
            return None;
        }
        for word in words(name).filter(|word| !is_number(word)) {
            if count == MOST_WORDS {
                list.rotate_left(1);
                count -= 1;
            }
            list[count] = word;
            count += 1;
        }
        let list = &list[..count];
        let kept = list.iter().skip(1).rposition(|word| !SAME_THING.has(word));
        let last = kept.map_or(0, |position| position + 1);
        // `SENHA_EMAIL` and `TOKEN_TELEGRAM` say whose secret it is, but `tokenEmail` may be an address.
        let is_variable = count > 1 && is_upper_case(name);
        let is_noun_first = count > 1 && LEADING_SECRETS.has(list[0]);
        let names_an_owner = last == 1 && (is_noun_first || is_variable) && OWNERS.has(list[last]);
        let is_public_key = last > 0 && PUBLIC.has(list[last - 1]) && KEYS.has(list[last]);
        if is_public_key || (last > 0 && ABOUT_IT.has(list[last]) && !names_an_owner) {
            // Vault's `secret_id` is the secret half of a login.
            let is_secret_id =
                ends_ignoring_case(name, "secret_id") || ends_ignoring_case(name, "secret-id");
            return is_secret_id.then_some(Self::machine(Strength::Weak));
        }

        let is_about_it = |word: &&[u8]| INTERFACE_WORDS.has(word) || VERDICTS.has(word);
        // `showPassword`, or `login.forgotPassword`.
        let has_a_verb = words(last_part(name))
            .take(1)
            .any(|word| SWITCHES.has(word));
        let is_switch = count > 1 && (has_a_verb || list.iter().any(is_about_it));
        let keys = (0..count.min(last + 1)).filter_map(|index| {
            let key = of_word(list, index, is_variable)?;
            let is_qualified = index < last && !LEADING_KEYS.has(list[index]);
            let leads = index == 0 && !is_switch && key.strength == Strength::Strong;
            match is_qualified || is_switch {
                true if leads && is_noun_first => Some(key),
                true if leads && is_variable => Some(Self::person(Strength::Likely)),
                true => key.demoted(is_qualified, list[index]),
                false => Some(key),
            }
        });
        keys.max()
    }

    fn machine(strength: Strength) -> Self {
        let author = Author::Machine;
        Self { strength, author }
    }

    fn person(strength: Strength) -> Self {
        let author = Author::Person;
        Self { strength, author }
    }

    /// Other words cast doubt on the secret's word, but never clear a random value after a sure one.
    fn demoted(self, is_qualified: bool, word: &[u8]) -> Option<Self> {
        match (self.strength, self.author) {
            (Strength::Strong, Author::Person) => Some(Self::person(Strength::Likely)),
            (Strength::Strong | Strength::Likely, _) => Some(Self {
                strength: Strength::Weak,
                ..self
            }),
            // `KEY_STRIPE` may be a secret, but `SESSION_MANAGER` is none.
            _ if is_qualified => KEYS.has(word).then_some(Self::machine(Strength::Faint)),
            _ => Some(self),
        }
    }
}

/// The keys of the last few names. A log repeats a handful of names on line after line.
pub struct RecentKeys<'a>([(&'a [u8], Option<Key>); RECENT_KEYS]);

impl<'a> RecentKeys<'a> {
    pub fn new() -> Self {
        Self([(&[], None); RECENT_KEYS])
    }

    pub fn of(&mut self, name: &'a [u8]) -> Option<Key> {
        let sample = [
            *name.first()?,
            name[name.len() / 2],
            *name.last()?,
            name.len() as u8,
        ];
        let recent = &mut self.0[u32::from_le_bytes(sample) as usize % RECENT_KEYS];
        if recent.0 != name {
            *recent = (name, Key::of(name));
        }
        recent.1
    }
}

/// What the word at `index` means among the others.
fn of_word(list: &[&[u8]], index: usize, is_variable: bool) -> Option<Key> {
    let word = list[index];
    let previous = index.checked_sub(1).map_or(&word[..0], |at| list[at]);
    if let Some(strength) = as_password(word, previous, is_variable) {
        return Some(Key::person(strength));
    }
    // `GOOGLE_OAUTH` holds whatever its provider issued.
    if is_variable && word == b"OAUTH" && index + 1 == list.len() {
        return Some(Key::person(Strength::Likely));
    }
    if ends_with_any(word, SECRET_ENDINGS) || SECRETS.has(word) {
        return Some(Key::machine(Strength::Strong));
    }
    let strength = if ends_ignoring_case(word, TOKEN) {
        as_token(previous, is_variable)?
    } else if word.eq_ignore_ascii_case(AUTHORIZATION.as_bytes()) {
        Strength::Likely
    } else if LEADING_KEYS.has(word) {
        return as_leading_key(list, index);
    } else {
        as_key_or_weak_word(word, previous, is_variable)?
    };
    let is_public = list.iter().any(|word| PUBLIC.has(word));
    (!is_public).then_some(Key::machine(strength))
}

fn ends_with_any(word: &[u8], endings: &[&str]) -> bool {
    endings
        .iter()
        .any(|ending| ends_ignoring_case(word, ending))
}

fn as_password(word: &[u8], previous: &[u8], is_variable: bool) -> Option<Strength> {
    let is = |listed: &str| word.eq_ignore_ascii_case(listed.as_bytes());
    let is_password = ends_with_any(word, PASSWORD_ENDINGS)
        || PASSWORDS.has(word)
        || starts_ignoring_case(word, CONTRASENA)
        || (is(PHRASE) && SECRET_PHRASES.has(previous));
    if is_password {
        return Some(Strength::Strong);
    }
    // Outside `mot de passe`, it is a Portuguese verb.
    if is("passe") && !previous.eq_ignore_ascii_case(b"de") {
        return None;
    }
    if SHORT_PASSWORDS.has(word) {
        // nginx has `proxy_pass`, but `PROXY_PASS` is a password.
        let is_proxy_variable = is_variable && previous == b"PROXY";
        return Some(match previous {
            [] => Strength::Likely,
            _ if OTHER_PASSES.has(previous) && !is_proxy_variable => Strength::Weak,
            _ => Strength::Strong,
        });
    }
    let is_pin = is(PIN) && SECRET_PINS.has(previous);
    let is_glued = ends_with_any(word, SHORT_PASSWORD_ENDINGS) && !NOT_PASSWORDS.has(word);
    (is_pin || is_glued || LOGINS.has(word)).then_some(Strength::Likely)
}

fn as_token(previous: &[u8], is_variable: bool) -> Option<Strength> {
    if HARMLESS_TOKENS.has(previous) {
        None
    } else if is_variable || SECRET_TOKENS.has(previous) {
        Some(Strength::Strong)
    } else {
        Some(Strength::Likely)
    }
}

fn as_leading_key(list: &[&[u8]], index: usize) -> Option<Key> {
    let mentions = |set: &WordSet| list.iter().any(|word| set.has(word));
    if mentions(&HARMLESS_KEYS) || mentions(&PUBLIC) {
        None
    } else if mentions(&SECRET_KEYS) {
        Some(Key::machine(Strength::Strong))
    } else if list[index].eq_ignore_ascii_case(b"clave") {
        // Also the everyday Spanish for a password.
        Some(Key::person(Strength::Likely))
    } else if list.len() > 1 {
        Some(Key::machine(Strength::Weak))
    } else {
        Some(Key::machine(Strength::Faint))
    }
}

fn as_key_or_weak_word(word: &[u8], previous: &[u8], is_variable: bool) -> Option<Strength> {
    let is_session_id = ends_with_any(word, SESSION_ENDINGS);
    let is_key = KEYS.has(word);
    let is_faint = is_key || FAINT_WORDS.has(word);
    if !is_faint && !is_session_id && !WEAK_WORDS.has(word) {
        // `monkey` or `deepgramkey`, and `OPENAI_API`.
        let may_be_key =
            ends_ignoring_case(word, "key") || (is_variable && word == &API_SUFFIX.as_bytes()[1..]);
        return may_be_key.then_some(Strength::Faint);
    }
    let is_one_key = is_key && !ends_ignoring_case(word, "s");
    if previous.is_empty() {
        Some(if is_faint {
            Strength::Faint
        } else {
            Strength::Weak
        })
    } else if is_one_key && SECRET_KEYS.has(previous) {
        Some(Strength::Strong)
    } else if HARMLESS_KEYS.has(previous) {
        None
    } else if DOUBTFUL_KEYS.has(previous) {
        Some(Strength::Faint)
    } else {
        Some(Strength::Weak)
    }
}

/// Whether a word of some text is a secret's, as in a variable's name or a message.
pub fn mentions_a_secret(text: &[u8]) -> bool {
    words(text).any(|word| {
        let key = of_word(&[word], 0, false);
        key.is_some_and(|key| key.strength > Strength::Faint) || KEYS.has(word)
    })
}

#[cfg(test)]
mod tests {
    use super::Strength::*;
    use super::*;

    #[test]
    fn a_name_is_as_strong_as_its_words() {
        let table = [
            (
                Some(Strong),
                "password PGPASSWORD OLD_PASS X-Api-Key SECRET_KEY_BASE DEPLOY_TOKEN SENHA_ADMIN \
                senhaDoBanco SENHA_EMAIL segredoJwt CHAVE_API CONTRASEÑA Kennwort A_B_C_D_E_F_G_H_I_J_K_PASSWORD_PROD",
            ),
            (
                Some(Likely),
                "token pass PASSWORD_REPORTING NO_REPLY_PASSWORD TOKEN_TELEGRAM GOOGLE_OAUTH REDISPASS senhaInvalida clave creds",
            ),
            (
                Some(Weak),
                "auth STRIPE_KEY FIRST_PASS existingSecret secretForWebhooks secret_id",
            ),
            (Some(Faint), "key session primary_key chave KEY_STRIPE"),
            (
                None,
                "PASSWORD_FILE token_type publicKey next_page_token restore-keys chave_primaria bypass Passe",
            ),
        ];
        for (strength, names) in table {
            for name in names.split_whitespace() {
                let key = Key::of(name.as_bytes());
                assert_eq!(key.map(|key| key.strength), strength, "{name}");
            }
        }
    }
}
