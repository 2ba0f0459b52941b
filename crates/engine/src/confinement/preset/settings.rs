//! Takes the credentials out of a tool's settings, and leaves the rest as it is.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::confinement::text::pattern;

#[derive(Clone, Copy)]
pub enum Format {
    /// `key=value` or `key value`, as in `.npmrc`, `.yarnrc` and `gradle.properties`.
    Lines,
    Yaml,
    Xml,
}

/// The end of a key such as `_authToken`, `_auth`, `npmAuthIdent`, `mavenPassword` or `gpr.key`.
const SECRET_KEY: &str =
    "(?i-u:_auth|ident|token|pass(?:word|wd|phrase)?|pwd|secret|key|pat|credentials?|headervalue)";

/// A line that ends in a backslash goes on in the next. A comment can hold an old token.
static LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r#"(?m)^[ \t#;!]*[^\s=]*?{SECRET_KEY}["']?(?:[ \t]*=|:[ \t]|[ \t])(?<value>(?:.*\\\r?\n)*.*)\n?"#
    ))
});
/// The value is in quotes, or is a word that may stand on the next line, after `>-` or `|`.
static YAML: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?<key>npmAuth(?:Token|Ident)["']?[ \t]*:)\s*(?:[>|][-+]?\s+)?(?<value>"[^"]*"|'[^']*'|\$\{[^}]*\}|[^\s,}]+)"#,
    )
});
/// A header for a registry is `<name>Private-Token</name><value>…</value>`.
static XML: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?<key><[-.0-9A-Za-z_]*{SECRET_KEY}>|(?i-u:token|authorization|key)</name>\s*<value>)(?<value>\s*<!\[CDATA\[(?s:.*?)\]\]>\s*|[^<]*[^<\s][^<]*)"
    ))
});
static USER_IN_URL: LazyLock<Regex> = LazyLock::new(|| pattern(r"://(?<value>[^\s/<]+)@"));
/// `${NPM_TOKEN}` or `user:${env.PASSWORD}` holds no secret, and works if the command has that variable.
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^\s*["']?(?:[^\s:$]*:)?\$\{[.0-9A-Za-z_]+(?:\?|:?-)?\}["']?\s*$"#));

pub fn clean(text: &str, format: Format) -> String {
    let text = match format {
        Format::Lines => replace_secrets(text, &LINE, ""),
        // Without the key, a registry's map could be left empty, which Yarn refuses.
        Format::Yaml => replace_secrets(text, &YAML, "$key \"\""),
        Format::Xml => replace_secrets(text, &XML, "$key"),
    };
    replace_secrets(&text, &USER_IN_URL, "://").into_owned()
}

fn replace_secrets<'a>(text: &'a str, secret: &Regex, replacement: &str) -> Cow<'a, str> {
    secret.replace_all(text, |found: &Captures| {
        let is_kept = REFERENCE.is_match(&found["value"]);
        let mut replaced = String::new();
        found.expand(if is_kept { "$0" } else { replacement }, &mut replaced);
        replaced
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_with_a_credential_go() {
        let kept = "registry=https://a.test/\r\nalways-auth=true\n//b.test/:_authToken=${NPM_TOKEN}\n\
                    signing.keyId=1\norg.gradle.jvmargs=-Xmx2g -Dkey=1\n";
        for secret in [
            "//a.test/:_authToken=one\r\n",
            "; //a.test:8080/npm/:_password = \"one\"\n",
            "_auth=one\n",
            "\"//a.test/:_authToken\" \"one\"\n",
            "gpr.key: one\n",
            "signingKey=one\\\n  two\n",
            "//a.test/:_authToken=${NPM_TOKEN:-one}\n",
        ] {
            let text = format!("{secret}{kept}{}", secret.trim_end());
            assert_eq!(clean(&text, Format::Lines), kept, "{secret}");
        }
        assert_eq!(
            clean("@a:registry=https://me:o@ne@a.test/@a/", Format::Lines),
            "@a:registry=https://a.test/@a/"
        );
    }

    #[test]
    fn values_in_yaml_are_emptied() {
        for value in [
            " one",
            " 'o ne'",
            "\n      one",
            " >-\n      one",
            " \"${A:-one}\"",
        ] {
            let text = |value| format!("r:\n  //a.test:\n    npmAuthToken:{value}\r\nb: c\n");
            assert_eq!(clean(&text(value), Format::Yaml), text(" \"\""), "{value}");
        }
        assert_eq!(
            clean(
                "a: {npmAuthIdent: me:one, npmAuthToken: ${A}}",
                Format::Yaml
            ),
            "a: {npmAuthIdent: \"\", npmAuthToken: ${A}}"
        );
    }

    #[test]
    fn elements_in_xml_are_emptied() {
        let text = |one| {
            format!(
                "<username>me</username><password>{one}</password><gpg.passphrase>{one}</gpg.passphrase>\
                 <name>Private-Token</name>\n<value>{one}</value><password>${{env.A}}</password>\
                 <name>env</name><value>dev</value>"
            )
        };
        for secret in ["one", "\n one\n", "<![CDATA[o<ne]]>"] {
            assert_eq!(clean(&text(secret), Format::Xml), text(""), "{secret}");
        }
    }
}
