use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::{FAMILIES, Format, verifiers};
use crate::{MASK, Redactor, Rules};

const SEEDS: u64 = 50;
const ALNUM: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// SplitMix64.
struct Random(u64);

impl Random {
    fn pick(&mut self, alphabet: &str) -> char {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        char::from(alphabet.as_bytes()[(mixed >> 33) as usize % alphabet.len()])
    }

    /// Fills each `{class length}` of a template. `{J}` is a JWT and `{U}` a UUID.
    fn expand(&mut self, template: &str) -> String {
        let template = template.replace("{J}", "eyJh{u32}.eyJ{u80}.{u43}");
        let template = template.replace("{U}", "{h8}-{h4}-4{h3}-a{h3}-{h12}");
        let mut parts = template.split('{');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let (field, rest) = part.split_once('}').unwrap();
            let (class, length) = field.split_at(1);
            let alphabet = match class {
                "a" => ALNUM.to_owned(),
                "A" => ALNUM[..52].to_owned(),
                "B" => format!("{}{}", &ALNUM[..26], &ALNUM[52..]),
                "l" => ALNUM[26..].to_owned(),
                "d" => ALNUM[52..].to_owned(),
                "h" => "0123456789abcdef".to_owned(),
                "H" => "0123456789ABCDEF".to_owned(),
                "u" => format!("{ALNUM}-_"),
                "b" => format!("{ALNUM}+/"),
                "z" => ALNUM.replace(['0', 'O', 'I', 'l'], ""),
                _ => panic!("unknown class in {template}"),
            };
            text.extend((0..length.parse().unwrap()).map(|_: usize| self.pick(&alphabet)));
            text.push_str(rest);
        }
        text
    }
}

fn rules() -> impl Iterator<Item = &'static Format> {
    FAMILIES.iter().flat_map(|family| family.rules)
}

fn redact(text: &str) -> String {
    Arc::new(Rules::default()).redact(text)
}

fn kept(rule: &Format, literal: &'static str) -> &'static str {
    if rule.lead.is_some() {
        ""
    } else {
        &literal[..rule.kept.unwrap_or(literal.len())]
    }
}

/// Checks each example with each literal and seed, given the token and what it should become.
fn check_examples(check: impl Fn(&Format, &str, &str) -> Option<String>) {
    let mut faults = Vec::new();
    for rule in rules() {
        let mut random = Random(
            rule.id
                .bytes()
                .fold(0, |seed, byte| seed.rotate_left(7) ^ u64::from(byte)),
        );
        for (literal, example) in rule
            .literals
            .iter()
            .flat_map(|it| rule.examples.iter().map(move |e| (it, e)))
        {
            let masked = format!("{}{MASK}", kept(rule, literal));
            let template = example.replace('*', literal);
            let fault = (0..SEEDS).find_map(|_| check(rule, &random.expand(&template), &masked));
            faults.extend(fault.map(|fault| format!("{}: {fault}", rule.id)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn difference(text: &str, expected: &str) -> Option<String> {
    let redacted = redact(text);
    (redacted != expected).then(|| format!("{text} gave {redacted}"))
}

#[test]
fn examples_are_masked_exactly_and_once() {
    let places = [
        "it failed for @ after 3 tries\n",
        "It was @.\n",
        r#"{"log":"one\n@\n","seen":["@"]}"#,
        "last: @",
    ];
    check_examples(|_, token, masked| {
        places.iter().find_map(|place| {
            let expected = place.replace('@', masked);
            difference(&place.replace('@', token), &expected)
                .or_else(|| difference(&expected, &expected))
        })
    });
}

#[test]
fn examples_count_under_their_own_rule() {
    check_examples(|rule, token, _| {
        let mut redactor = Redactor::new(Arc::default());
        redactor.push(token.as_bytes(), &mut Vec::new());
        redactor.finish(&mut Vec::new());
        let counts = redactor.counts();
        (counts.len() != 1 || counts.get(rule.id) != Some(&1))
            .then(|| format!("{token} gave {counts:?}"))
    });
}

#[test]
fn a_lengthened_token_is_masked_whole() {
    check_examples(|rule, token, masked| {
        // These formats are known by their exact length, or end in padding.
        let is_closed =
            (rule.body.contains(r"\b") && !rule.body.ends_with(r",}\b")) || token.ends_with('=');
        let longer = format!("{token}{}", "73105".repeat(300));
        if is_closed {
            None
        } else {
            difference(&format!("{longer} next"), &format!("{masked} next"))
        }
    });
}

#[test]
fn a_cut_off_token_is_masked() {
    for (prefix, body) in [
        ("glpat-", "{d2}{a9}"),
        ("sk-ant-api03-", "{d2}{a12}"),
        ("sk_live_", "51{a8}"),
    ] {
        assert_eq!(
            redact(&format!("{prefix}{}", Random(1).expand(body))),
            format!("{prefix}{MASK}")
        );
    }
    assert_eq!(redact(&Random(1).expand("eyJh{u32}.eyJ{u9}")), MASK);
}

#[test]
fn a_token_glued_to_a_word_is_masked() {
    for prefix in ["ghp_", "ghs_", "glpat-", "sk_live_"] {
        assert_eq!(
            redact(&Random(1).expand(&format!("using{prefix}{{a36}}"))),
            format!("using{prefix}{MASK}")
        );
    }
}

#[test]
fn typed_runs_are_masked() {
    for body in [
        "a".repeat(36),
        ALNUM[..36].to_owned(),
        ALNUM[26..52].to_owned(),
    ] {
        for prefix in ["gho_", "npm_", "hf_", "sk-", "xoxb-"] {
            assert_eq!(
                redact(&format!("{prefix}{body}")),
                format!("{prefix}{MASK}")
            );
        }
    }
}

#[test]
fn near_misses_stay() {
    let templates = [
        "npm_config_user_agent npm_package_devDependencies_typescript",
        "hf_hub_download hf_DownloadManagerFactoryProvider",
        "sk-learn-compatible-estimator-wrapper task-runner-configuration-for-the-build",
        "sk-ant-api03-xxxxxxxxxxxxxxxxxxxxxxxx sk-proj-your-own-value-goes-here xoxb-your-bot-here",
        "sk-ssh-ed25519-cert-v01@openssh.com,sk-ecdsa-sha2-nistp256-cert-v01@openssh.com",
        "highp_vec3 highp_default_precision_qualifier_for_vectors",
        "napi_create_threadsafe_function re_compile_fastmap ops_per_second SKIP_SLOW_TESTS",
        "pk_live_{a99} pk_test_{a24} sb_publishable_{u31} phc_{a43} pk.eyJ1Ijoi{u60}.{u22} age1{l58}",
        "{h40} {h64} {U} cache-key-{h64} disk-{h32} {h40}-us1",
        "sha512-{b40}/AIza{b41}== {u3}7xQ2pL9vR4mZ-hf_{a34} 7xQ2pL9vR4mZ{u3}gho_{a36}",
        "https://hooks.slack.com/services/ https://discord.com/api/webhooks/ID/VALUE",
        "\"d\": \"M150 0 L75 200 L225 200 Z\" 12:AA:3F:AA:90:1C ASIA_PACIFIC",
    ];
    for seed in 0..SEEDS {
        for text in templates.map(|template| Random(seed).expand(template)) {
            assert_eq!(redact(&text), text);
        }
    }
}

#[test]
fn rules_are_well_formed() {
    let (mut ids, mut literals) = (HashSet::new(), HashSet::new());
    for rule in rules() {
        assert!(ids.insert(rule.id), "{} is repeated", rule.id);
        assert!(
            rule.examples.iter().any(|it| it.contains('*')),
            "{} has no example per literal",
            rule.id
        );
        for literal in rule.literals {
            assert!(literals.insert(literal), "{literal} is repeated");
        }
    }
    for verifier in verifiers() {
        assert!(
            verifier.compile().is_some(),
            "{} does not compile",
            verifier.rule.id
        );
    }
}

const INTRODUCTION: &str = "\
These are masked wherever they appear, with no key name beside them. The public prefix stays, as in
`glpat-[REDACTED]`, and a format that has none is masked whole. The id is the token's name in the
`redactions` counts.

Most formats match well below their real length and have no upper limit, so a token that is cut off or
lengthened is still masked. Where the prefix is weak, the length must be nearly or exactly right.
Publishable keys stay. So do bodies that read as words or as `xxxx`, except after `ghp_`, `github_pat_`,
`ya29.` and `AKIA`.

This page is generated from `crates/redact/src/tokens/` by
`UPDATE_DOCS=1 cargo test -p aioson-redact --lib tokens`.
";

#[test]
fn the_docs_list_every_rule() {
    let mut page = format!(
        "# Provider tokens\n\n{} formats are known by their shape. ",
        rules().count()
    );
    page = format!("{}\n{INTRODUCTION}", page.trim_end());
    for family in FAMILIES {
        page += &format!(
            "\n## {}\n\n| Id | Prefixes kept |\n|---|---|\n",
            family.name
        );
        for rule in family.rules {
            let prefixes: BTreeSet<_> = rule
                .literals
                .iter()
                .map(|it| format!("`{}`", kept(rule, it).replace('|', r"\|")))
                .collect();
            let prefixes = if rule.lead.is_some() {
                "none".to_owned()
            } else {
                Vec::from_iter(prefixes).join(", ")
            };
            page += &format!("| `{}` | {prefixes} |\n", rule.id);
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tokens.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        written == page,
        "docs/tokens.md is stale: run this test with UPDATE_DOCS=1"
    );
}
