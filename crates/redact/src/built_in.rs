//! The one pass over the text that tells which built-in detector to try where.

use std::sync::LazyLock;

use aioson_text::classes::{Class, ClassMap};
use aioson_text::literals::Literals;
use aioson_text::{byte_at, starts_with_any};

use crate::context::{self, ContextScan, LaterLines, Read};
use crate::private_key;
use crate::scan::{Detect, Finding, Kind, Scan};
use crate::tokens::{self, Verifier};

enum Trigger {
    Token(Verifier),
    /// The literal counts only as spelt.
    PrivateKey(&'static str, Detect),
    /// The literal counts in any case, where it ends a word.
    Key(&'static str),
    /// The literal counts in any case.
    Context(&'static str, Read),
}

impl Trigger {
    fn literal(&self) -> &'static str {
        match self {
            Self::Token(verifier) => verifier.literal(),
            Self::Key(literal) | Self::Context(literal, _) | Self::PrivateKey(literal, _) => {
                literal
            }
        }
    }
}

static STEMS: LazyLock<Vec<String>> = LazyLock::new(context::stems);

static TRIGGERS: LazyLock<(Literals, Vec<Trigger>)> = LazyLock::new(|| {
    // In the order in which they are tried at one position: of two prefixes, the longer first.
    let mut triggers: Vec<_> = tokens::searched_for().map(Trigger::Token).collect();
    triggers.sort_by_key(|token| std::cmp::Reverse(token.literal().len()));
    let keys = private_key::TRIGGERS.iter();
    triggers.extend(keys.map(|&(literal, detect)| Trigger::PrivateKey(literal, detect)));
    triggers.extend(STEMS.iter().map(|stem| Trigger::Key(stem)));
    triggers.extend(context::triggers().map(|(literal, read)| Trigger::Context(literal, read)));
    let literals: Vec<_> = triggers.iter().map(|it| it.literal().as_bytes()).collect();
    (Literals::new(&literals), triggers)
});

/// Notes every secret whose evidence is at `start` or later.
pub fn scan(reading: &mut ContextScan, start: usize, classes: &ClassMap) {
    let (literals, triggers) = &*TRIGGERS;
    let text = reading.text();
    for (offset, index) in literals.candidates(&text[start..]) {
        let (position, trigger) = (start + offset, &triggers[index]);
        let last = reading.scan.findings.last();
        if last.is_some_and(|last| is_settled_by(last, position, trigger)) {
            continue;
        }
        let rest = &text[position..];
        match *trigger {
            Trigger::Token(ref verifier) => verifier.verify(&mut reading.scan, position),
            Trigger::PrivateKey(literal, detect) if starts_with_any(rest, &[literal]) => {
                detect(&mut reading.scan, position);
            }
            Trigger::Key(stem) if ends_word(rest, stem) => context::at_key(reading, position),
            Trigger::Context(_, read) => read(reading, position),
            _ => {}
        }
    }
    for at in classes.positions(Class::AtSign) {
        context::before_host(reading, at);
    }
}

/// For a text that stands by itself, such as a variable's value.
pub fn findings_in(text: &[u8]) -> Vec<Finding> {
    findings_in_file(text, false)
}

/// In a file that `is_settings`, a password may also read as a sentence.
pub fn findings_in_file(text: &[u8], is_settings: bool) -> Vec<Finding> {
    let mut reading = ContextScan::new(Scan::new(text, &[], true));
    reading.is_settings = is_settings;
    scan(&mut reading, 0, &ClassMap::of(text, 0));
    LaterLines::default().read(&mut reading, 0..text.len());
    reading.scan.findings
}

/// Not looking inside a secret again is what keeps the time linear.
fn is_settled_by(last: &Finding, position: usize, trigger: &Trigger) -> bool {
    /// A value may end in the key of the next, as in `token=abc;password: "xyz"`. So this much of
    /// its end is looked at all the same.
    const ROOM_FOR_A_KEY: usize = 48;

    if last.kind == Kind::Token {
        let is_shorter_prefix = position == last.from && matches!(trigger, Trigger::Token(_));
        return is_shorter_prefix || (last.from < position && position < last.secret.end);
    }
    // A value may turn out to be a token, whose prefix stays, or the start of a key block.
    let may_refine = position == last.secret.start
        && matches!(trigger, Trigger::Token(_) | Trigger::PrivateKey(..));
    last.secret.start <= position && position + ROOM_FOR_A_KEY < last.secret.end && !may_refine
}

/// Whether a word ends with the `stem` that `text` starts with: `passOld` and `PASS=`, but not `passed`.
fn ends_word(text: &[u8], stem: &str) -> bool {
    let (last, next) = (byte_at(text, stem.len() - 1), byte_at(text, stem.len()));
    let goes_on = (last.is_ascii_alphabetic() && next.is_ascii_lowercase())
        || (last.is_ascii_uppercase() && next.is_ascii_uppercase());
    !goes_on
}

#[cfg(test)]
mod tests {
    use super::findings_in;

    #[test]
    fn each_secret_of_a_credential_file_is_found_exactly() {
        let random = ["k7Qm", "2xVb", "9RtL", "w4Zp", "H6ns"].concat();
        for file in [
            "[default]\r\nregion = eu-west-1\r\naws_secret_access_key = §\r\naws_session_token=§\r\n",
            "registry=https://example.com/\n//example.com/:_authToken=§\n//example.org/:_password=\"§\"\n",
            "machine a.example.com login ann password §\nmachine b.example.com\n\tlogin bob\n\tpassword §",
            "default login ann password §\n",
            "db.example.com:5432:shop:ann:§\n*:*:*:bob:§\n",
            "https://ann:§@git.example.com\n",
            "[pypi]\n  username = ann\n  password = §\n",
            "\u{feff}password: §\nsmtp:\n  password: '§'\n",
            "{\"db\": {\"user\": \"ann\", \"password\": \"§\"}}",
            "BUNDLE_GEMS__EXAMPLE__COM: \"ann:§\"\n",
        ] {
            for secret in [&random, "sunshine", "Flamengo!1981", "$enha123"] {
                let text = file.replace('§', secret);
                let findings = findings_in(text.as_bytes());
                let mut found: Vec<_> = findings.into_iter().map(|it| it.secret).collect();
                found.sort_by_key(|range| range.start);
                found.dedup();
                let places = text.match_indices(secret);
                let expected: Vec<_> = places.map(|(at, _)| at..at + secret.len()).collect();
                assert_eq!(found, expected, "{text}");
            }
        }
    }

    #[test]
    fn a_chosen_password_is_sure_in_data_and_not_in_code() {
        for (text, is_sure) in [
            ("DB_PASSWORD=hunter2", true),
            ("  password: blue horse battery\n", true),
            ("password = \"sunshine\"\n", true),
            ("{\"password\": \"hunter2\"}", true),
            ("const password = 'hunter2';", false),
            ("  password: 'hunter2',\n", false),
            ("connect(password='hunter2')", false),
            ("store.setPassword(\"hunter2\")", false),
        ] {
            let findings = findings_in(text.as_bytes());
            let found: Vec<_> = findings.iter().map(|it| it.is_sure).collect();
            assert_eq!(found, [is_sure], "{text}");
        }
    }
}
