//! Jumbles of the syntax that the readers know. None may panic, or depend on how it is chunked.

mod support;

use std::sync::Arc;

use aioson_redact::{Filter, LastWord};
use proptest::prelude::*;
use support::{chunked, config};

/// With `¦` between them.
const PIECES: &str = "\n¦\n¦\n¦\r\n¦ ¦ ¦  ¦\t¦=¦: ¦:¦ = ¦ => ¦,¦;¦&¦?¦|¦│¦\"¦'¦`¦\\¦\\\"¦\\n¦(¦)¦[¦]¦{¦}¦<¦>¦</¦/¦@¦#¦$¦%3D¦*¦-¦- ¦--¦.¦+\
    ¦password¦DB_PASSWORD¦\"password\"¦token¦api key¦secret¦senha¦contraseña¦chave¦key¦auth¦Cookie: ¦Bearer ¦Basic ¦Authorization: \
    ¦id,¦name¦value¦ is ¦ann¦7¦é¦hunter2¦Flamengo@1981¦k7Qm2xVb9RtLw4Zp¦H6nsJ3cYd8FgT5aUe1MoX0iP¦9f86d0819f86d0819f86d0819f86d081¦ghp_¦s.¦[REDACTED]\
    ¦db://¦curl ¦-u¦mysql¦-p¦login(¦echo ¦chpasswd¦:5432:¦IDENTIFIED BY ¦?code=¦&quot;¦<![CDATA[¦form-data; ¦string(\
    ¦INSERT INTO t (a, password) VALUES ¦kind: Secret\n¦data:\n¦  a: YWJj\n¦\"data\":{¦\"kind\":\"Secret\"¦password: |\n¦id,password\n\
    ¦cGFzc3dvcmQ9aHVudGVyMg==¦IyBzZXR0aW5ncyBmb3IgdGhlIHNob3AsIGFuZCBmb3IgaXRzIGpvYnMKc2VjcmV0\n¦PWFiYzEyMwo=\n\
    ¦00000000: 6120 6c69 6e65 2c20 7365 6372 6574 3d61  a line, secret=a\n¦00000010: 6263 0a                                  bc.\n\
    ¦-----END PRIVATE KEY-----¦\x1b[0m¦\0";

fn jumble() -> impl Strategy<Value = Vec<u8>> {
    let mut pieces: Vec<&[u8]> = PIECES.split('¦').map(str::as_bytes).collect();
    pieces.push(b"\xf1");
    let part =
        prop::collection::vec(prop::sample::select(pieces), 1..14).prop_map(|it| it.concat());
    let times = prop_oneof![400 => Just(1), 20 => 2..5usize, 1 => 200..500usize];
    let repeated = (part, times).prop_map(|(part, times)| part.repeat(times));
    prop::collection::vec(repeated, 1..8).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn chunking_changes_neither_the_text_nor_its_explanation(text in jumble(), size in 1..40usize) {
        let run = |size: usize| {
            let (mut filter, mut out) = (Filter::new(Arc::default()).explaining(), Vec::new());
            for chunk in chunked(&text, &[size]) {
                filter.push(chunk, &mut out);
            }
            filter.preview(&[], LastWord::Shown, &mut Vec::new());
            filter.finish(&mut out);
            // Keys are left out: one that is also a learned value may be hidden a little early.
            let decisions = filter.take_decisions().into_iter().map(|it| (it.line, it.rule, it.masked));
            (String::from_utf8(out).unwrap(), decisions.collect::<Vec<_>>(), filter.take_learned().to_vec())
        };
        prop_assert_eq!(run(text.len()), run(size.max(text.len() / 100)), "{}", text.escape_ascii());
    }
}
