//! Seeded streams with made-up secrets in them.

#![allow(dead_code, reason = "each test file uses a part")]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// `bytes` in chunks that take their sizes from `sizes` in turn.
pub fn chunked<'a>(mut bytes: &'a [u8], sizes: &[usize]) -> Vec<&'a [u8]> {
    let take = |&size: &usize| {
        bytes
            .split_off(..size.min(bytes.len()))
            .filter(|chunk| !chunk.is_empty())
    };
    sizes.iter().cycle().map_while(take).collect()
}

/// Some text, what redaction must make of it, and the secrets that it holds.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub text: String,
    pub redacted: String,
    pub secrets: Vec<String>,
}

impl Sample {
    fn clean(text: String) -> Self {
        Self {
            redacted: text.clone(),
            text,
            secrets: Vec::new(),
        }
    }

    /// `form` has `{}` where the secret goes.
    fn secret(form: &str, secret: String) -> Self {
        Self {
            text: form.replace("{}", &secret),
            redacted: form.replace("{}", "[REDACTED]"),
            secrets: vec![secret],
        }
    }

    pub fn join(parts: &[Self], separator: &str) -> Self {
        let join =
            |field: fn(&Self) -> &str| parts.iter().map(field).collect::<Vec<_>>().join(separator);
        let secrets = parts.iter().flat_map(|part| part.secrets.clone()).collect();
        Self {
            text: join(|part| &part.text),
            redacted: join(|part| &part.redacted),
            secrets,
        }
    }

    /// Twelve characters in a row from one of the secrets.
    pub fn leak_in(&self, output: &str) -> Option<&str> {
        let starts = |secret: &String| (0..secret.len() - 12).step_by(1 + secret.len() / 50);
        let mut runs = self
            .secrets
            .iter()
            .flat_map(|secret| starts(secret).map(|start| &secret[start..start + 12]));
        runs.find(|run| !run.contains("--") && !run.contains(' ') && output.contains(run))
    }
}

pub fn password() -> impl Strategy<Value = String> {
    "[A-Z][0-9][a-z][0-9][A-Z][a-z][0-9][A-Za-z0-9]{20,33}"
}

/// A secret that fits in a line, with whatever gives it away.
pub fn inline_secret() -> impl Strategy<Value = Sample> {
    let forms = prop::sample::select(vec![
        "ghp_{}",
        "password={}",
        "\"apiKey\": \"{}\"",
        "Bearer {}",
        "postgres://app:{}@db:5432/shop",
        "--token {}",
        "<password>{}</password>",
        "\x1b[1mDB_\x1b[31mPASSWORD\x1b[0m={}\x1b[0m",
        "\x1b]8;;https://app:{}@example.com\x07link\x1b]8;;\x07",
    ]);
    (forms, password()).prop_map(|(form, secret)| Sample::secret(form, secret))
}

pub fn prose() -> impl Strategy<Value = Sample> {
    let word = prop::sample::select(vec![
        "built",
        "the",
        "módulo",
        "in",
        "42ms",
        "✓",
        "src/main.rs:7",
        "(cached)",
        "error:",
    ]);
    prop::collection::vec(word, 1..12).prop_map(|words| Sample::clean(words.join(" ")))
}

fn private_key() -> impl Strategy<Value = Sample> {
    let rows = prop::collection::vec("[A-Za-z0-9]{64}", 2..30);
    (rows, any::<bool>()).prop_map(|(rows, begins)| {
        let fence = |edge: &str| format!("{0}{edge} RSA {1} KEY{0}", "-".repeat(5), "PRIVATE");
        let begin = if begins {
            fence("BEGIN") + "\n"
        } else {
            String::new()
        };
        Sample::secret(
            "key:\n{}",
            format!("{begin}{}\n{}", rows.join("\n"), fence("END")),
        )
    })
}

/// Lines of prose, secrets and keys. A few are far longer than the redactor holds back.
pub fn stream() -> impl Strategy<Value = Sample> {
    let phrase = || prop_oneof![4 => prose(), 1 => inline_secret()];
    let line = |length| {
        prop::collection::vec(phrase(), length).prop_map(|parts| Sample::join(&parts, " "))
    };
    let lines = prop_oneof![
        60 => line(1..4),
        1 => line(400..1200),
        3 => private_key(),
        3 => password().prop_map(|secret| Sample::secret("- name: API_TOKEN\n  value: {}", secret)),
        1 => (password(), 300..2000usize).prop_map(|(part, times)| Sample::secret("ghp_{}", part.repeat(times))),
    ];
    prop::collection::vec(lines, 0..60).prop_map(|lines| Sample::join(&lines, "\n"))
}
