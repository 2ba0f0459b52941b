//! Properties of redaction, on seeded random streams.

mod support;

use std::sync::Arc;

use aioson_redact::{Filter, RedactOptions, Rules, holds_secret};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::*;
use support::{Sample, chunked, config, inline_secret, password, prose, stream};

fn redact(text: &str) -> String {
    Arc::new(Rules::default()).redact(text)
}

fn filter(rules: Rules, chunks: Vec<&[u8]>) -> String {
    let (mut filter, mut out) = (Filter::new(Arc::new(rules)), Vec::new());
    chunks
        .into_iter()
        .for_each(|chunk| filter.push(chunk, &mut out));
    filter.finish(&mut out);
    String::from_utf8(out).unwrap()
}

fn knowing(secret: &str) -> Rules {
    Rules::new(&RedactOptions {
        secrets: vec![secret.into()],
        ..RedactOptions::default()
    })
    .unwrap()
}

fn sizes() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(prop_oneof![1..8usize, 1..300usize, 1..40_000usize], 1..5)
}

proptest! {
    #![proptest_config(config(128))]

    #[test]
    fn secrets_go_and_the_text_around_them_stays(stream in stream(), sizes in sizes()) {
        prop_assert_eq!(filter(Rules::default(), chunked(stream.text.as_bytes(), &sizes)), stream.redacted);
    }

    #[test]
    fn redacting_twice_changes_nothing(stream in stream()) {
        prop_assert_eq!(redact(&stream.redacted), stream.redacted);
    }

    #[test]
    fn the_way_a_file_is_saved_makes_no_difference(stream in stream(), sizes in sizes()) {
        let crlf = |text: &str| text.replace('\n', "\r\n");
        prop_assert_eq!(redact(&crlf(&stream.text)), crlf(&stream.redacted));
        prop_assert_eq!(redact(&format!("\u{feff}{}\n", stream.text)), format!("\u{feff}{}\n", stream.redacted));
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let utf16: Vec<u8> = format!("\u{feff}{}", stream.text).encode_utf16().flat_map(to_bytes).collect();
            prop_assert_eq!(&filter(Rules::default(), chunked(&utf16, &sizes)), &stream.redacted);
        }
    }

    #[test]
    fn json_stays_json(
        fields in prop::collection::vec(
            (
                prop::sample::select(vec!["password", "token", "apiKey", "message", "url", "cookie", "Authorization"]),
                prop_oneof![
                    prop::collection::vec(prop_oneof![prose(), inline_secret()], 1..4)
                        .prop_map(|parts| Sample::join(&parts, " ").text.into()),
                    "(password=|secret: |token='|Bearer |://u:|@h|[\"'\\\\\n ,;&{}:]|[a-z0-9]{1,9}){0,12}".prop_map(Into::into),
                    any::<i32>().prop_map(Into::into),
                    any::<f32>().prop_map(Into::into),
                    any::<bool>().prop_map(serde_json::Value::from),
                ],
            ),
            1..6,
        ),
    ) {
        let document = serde_json::Value::from_iter(fields);
        let nested = serde_json::json!({ "body": document.to_string(), "after": 1 });
        for json in [format!("{document}"), format!("{document:#}"), format!("{nested}")] {
            let redacted = redact(&json);
            prop_assert!(serde_json::from_str::<serde_json::Value>(&redacted).is_ok(), "{json}\n{redacted}");
        }
    }

    #[test]
    fn a_known_value_is_found_in_wrapped_base64(
        secret in password(),
        before in "[a-z =\n]{0,200}",
        after in "[a-z =\n]{0,200}",
        width in prop::sample::select(vec![60, 64, 76]),
        sizes in sizes(),
    ) {
        let encoded = STANDARD.encode(format!("{before}{secret}{after}"));
        let wrapped: Vec<u8> = encoded.as_bytes().chunks(width).flat_map(|row| [row, b"\n"].concat()).collect();
        let redacted = filter(knowing(&secret), chunked(&wrapped, &sizes)).replace('\n', "");
        let (head, tail) = redacted.split_once("[REDACTED]").unwrap();
        prop_assert!(encoded.starts_with(head) && encoded.ends_with(tail));
        prop_assert!(head.len() <= (before.len() * 4).div_ceil(3));
        prop_assert!(encoded.len() - tail.len() >= (before.len() + secret.len()) * 4 / 3);
    }

    #[test]
    fn a_known_value_cut_short_is_masked(secret in password(), length in 4..27usize) {
        prop_assert_eq!(Arc::new(knowing(&secret)).redact(&format!("got {}", &secret[..length])), "got [REDACTED]");
    }
}

#[test]
fn a_mask_never_ends_inside_a_character() {
    let redacted = filter(knowing("€€€€"), vec!["€".repeat(6000).as_bytes()]);
    assert_eq!(
        redacted.replace("[REDACTED]", "").trim_start_matches('€'),
        ""
    );
}

#[test]
fn a_cookie_keeps_its_name() {
    let header = |value: &str| format!("Cookie: sid={value}; theme=dark");
    assert_eq!(redact(&header(&"aB3d".repeat(6))), header("[REDACTED]"));
}

#[test]
fn what_stands_around_a_secret_does_not_hide_it() {
    let forms = [
        "user:{}@host",
        ":{}@host",
        "password={}",
        "secret={}",
        "Bearer {}",
    ];
    let surroundings = [
        "+{}",
        "a.txt:12:{}",
        "\"a\\n{}\"",
        "[{}]",
        "<{}>",
        "<b>{}</b>",
        "|{}|next|",
        "“{}”",
        "({})",
        "{}, next",
    ];
    for text in forms
        .iter()
        .flat_map(|form| surroundings.map(|around| around.replace("{}", form)))
    {
        assert_eq!(
            redact(&text.replace("{}", "abc123")),
            text.replace("{}", "[REDACTED]")
        );
    }
}

#[test]
fn a_harmless_word_in_a_name_does_not_clear_a_random_value() {
    let names = [
        "LABEL_STUDIO_API_KEY",
        "NO_REPLY_PASSWORD",
        "FB_PAGE_ACCESS_TOKEN",
        "HOST_TOKEN",
        "COSMOS_PRIMARY_KEY",
        "PROXY_PASS",
        "APP_KEY",
    ];
    for name in names {
        for value in ["aB3d".repeat(3), "aB3d".repeat(8)] {
            assert_eq!(
                redact(&format!("{name}={value}")),
                format!("{name}=[REDACTED]")
            );
            assert!(holds_secret(name, &value), "{name}");
        }
    }
    assert!(!holds_secret("REQUIRE_PASSWORD", "true") && !holds_secret("MAX_TOKEN", "4096"));
}

#[test]
fn a_row_that_reads_as_words_is_still_part_of_its_key() {
    let rows = [
        "aB3d".repeat(16),
        "Anchor".repeat(10) + "Rope",
        "aB3d".repeat(16),
        "LastWordHere".into(),
    ];
    let begin = concat!("-----BEGIN PRIVATE", " KEY-----").to_owned();
    let text: String = [begin]
        .iter()
        .chain(&rows)
        .map(|line| format!("id.pem:7:{line}\n"))
        .collect();
    assert_eq!(redact(&text), "id.pem:7:[REDACTED]\n");
}
