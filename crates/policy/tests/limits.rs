//! Long and deep lines. Work is counted by how often the policy asks whether it is cancelled.

mod common;

use std::cell::Cell;

use aioson_policy::{Cancelled, Command, RefusalKind, Syntax};
use common::{policy, refusal};

const MEBIBYTE: usize = 1 << 20;
#[rustfmt::skip]
const NESTS: &[(&str, &str)] = &[
    ("( ", " )"), ("{ ", "; }"), ("a $(", ")"), ("a \"$(", ")\""), ("a <(", ")"),
    ("a ${a:-$(", ")}"), ("if a; then ", "; fi"), ("case a in a) ", ";; esac"), ("a=($(", "))"),
    ("[[ $(", ") ]]"), ("while ", "; do a; done"), ("a >$(", ")"),
];

fn nested((open, close): (&str, &str), depth: usize) -> String {
    format!("{}a{}", open.repeat(depth), close.repeat(depth))
}

fn document(delimiter: &str, row: &str, bytes: usize) -> String {
    format!("a <<{delimiter}\n{}E\n", row.repeat(bytes / row.len()))
}

fn steps(line: &str) -> usize {
    let steps = Cell::new(0);
    let count = || {
        steps.set(steps.get() + 1);
        false
    };
    let both = policy(&["a*"], &["b *"]);
    both.refusal(Command::Line(line, Syntax::Bash), &count)
        .unwrap();
    steps.get()
}

#[test]
fn a_here_document_of_16_mebibytes_is_judged() {
    let both = policy(&["a*"], &["b *"]);
    for (delimiter, row) in [("'E'", "b $(b) `b` :( f(\\\n"), ("E", "b \"$c\" ${d:-e}\n")] {
        let line = document(delimiter, row, 16 * MEBIBYTE);
        assert_eq!(refusal(&both, &line, Syntax::Bash), None);
        let kind = refusal(&both, &(line + "b c"), Syntax::Bash).map(|refusal| refusal.kind);
        assert_eq!(kind, Some(RefusalKind::Blacklist));
    }
}

#[test]
fn twice_the_line_takes_twice_the_steps() {
    let lines: [fn(usize) -> String; 4] = [
        |size| document("E", "${row.f1}\n", size * 1000),
        |size| document("E", "\"$(a)\"\n", size * 1000),
        |size| "a && ".repeat(size * 100) + "a",
        |size| nested(("a \"$(", ")\""), size),
    ];
    for line in lines {
        assert!(steps(&line(60)) <= 2 * steps(&line(30)), "{}", line(1));
    }
}

#[test]
fn nesting_is_bounded_within_a_small_stack() {
    let check = || {
        let both = policy(&["a*", "a >*"], &["b *"]);
        for &nest in NESTS {
            assert_eq!(
                refusal(&both, &nested(nest, 32), Syntax::Bash),
                None,
                "{nest:?}"
            );
        }
        let others = [
            ("f() ", ""),
            ("coproc ", ""),
            ("$((", "))"),
            ("${a:-\"", "\"}"),
        ];
        for &nest in NESTS.iter().chain(&others) {
            let refusal = refusal(&both, &nested(nest, 10_000), Syntax::Bash).unwrap();
            assert!(
                refusal.reason.ends_with("nests more than 64 deep"),
                "{nest:?}"
            );
        }
    };
    let thread = std::thread::Builder::new().stack_size(MEBIBYTE / 2);
    thread.spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_line_past_a_limit_is_refused_by_either_list() {
    let many_words = "a;".repeat(8 * MEBIBYTE);
    let much_overlap = format!("{{ {} }} >{}", "a;".repeat(1000), "a".repeat(MEBIBYTE));
    for (line, limit) in [(many_words, "250000 commands"), (much_overlap, "256 MiB")] {
        for (policy, kind) in [
            (policy(&["a*"], &[]), RefusalKind::Whitelist),
            (policy(&["a*"], &["b *"]), RefusalKind::Blacklist),
        ] {
            let refusal = refusal(&policy, &line, Syntax::Bash).unwrap();
            assert_eq!(refusal.kind, kind);
            assert!(refusal.reason.contains(limit), "{}", refusal.reason);
        }
    }
}

#[test]
fn a_cancelled_check_stops_at_once_wherever_it_is() {
    let line = document("E", "${row.f1} $(sh -c 'env a') `a #`\n", 200);
    for allowed in 0..steps(&line) {
        let asked = Cell::new(0);
        let is_cancelled = || {
            asked.set(asked.get() + 1);
            asked.get() > allowed
        };
        let both = policy(&["a*"], &["b *"]);
        let checked = both.refusal(Command::Line(&line, Syntax::Bash), &is_cancelled);
        assert_eq!((checked, asked.get()), (Err(Cancelled), allowed + 1));
    }
}
