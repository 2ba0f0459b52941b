mod common;

use aioson_policy::{Command, RefusalKind, Syntax};
use common::{policy, refusal};

fn kind(line: &str, syntax: Syntax) -> Option<RefusalKind> {
    refusal(&policy(&[], &["touch *"]), line, syntax).map(|refusal| refusal.kind)
}

#[test]
fn looks_behind_paths_wrappers_and_shells() {
    for line in [
        "./TOUCH x",
        "$'touch' x",
        "env -i -u A --chdir b --uns C D=1 -- touch x",
        "env -S 'touch x'",
        "command -p touch x",
        "exec -a name touch x",
        "/usr/bin/time -f %e -o log touch x",
        "timeout -k 1 --signal=KILL --foreground 5s touch x",
        "nice -n 5 nice -5 nice -n5 touch x",
        "sudo -Eu root A=1 nohup /bin/touch x",
        "ls | xargs -0 -n 1 -I{} touch {}",
        "ls | xargs env touch",
        "bash --norc -eo pipefail -lc 'cd a && touch x' name",
        "sh -c \"sh -c 'env touch $a'\"",
        "eval 'touch' x",
        "sudo sh <<'E'\ntouch x\nE",
        "bash -s a <<< 'touch x'",
        "cat <<E\n$(touch x)\nE",
        "[[ $(touch x) ]]",
        "echo $(($(touch x))) ${a@P}",
        "echo ${a[$(touch x)]}",
        // What is not parsed is cut at its operators.
        "if a; then A=1 sudo t\\ouch x; \"",
        "echo `echo \\`touch x #\\``",
        "cat <<E\n$(touch x) $(\nE",
    ] {
        for syntax in [Syntax::Posix, Syntax::Bash, Syntax::Unknown] {
            assert_eq!(kind(line, syntax), Some(RefusalKind::Blacklist), "{line}");
        }
    }
    assert!(kind("C:\\bin\\touch.exe x", Syntax::Unknown).is_some());
    assert!(kind("echo &>/dev/null touch x", Syntax::Posix).is_some());
}

#[test]
fn finds_a_written_file_however_it_is_spelled() {
    for pattern in ["* > /etc/*", "echo * >/etc/x"] {
        let is_refused = |line| refusal(&policy(&[], &[pattern]), line, Syntax::Bash).is_some();
        for line in [
            "echo a > /etc/x",
            "echo a>/etc/x",
            "echo a 2>'/etc/x' >log",
            "echo a &>/etc/x",
            ">|/etc/x echo a",
            "{ echo a; } >/etc/x",
        ] {
            assert!(is_refused(line), "{pattern}: {line}");
        }
        assert!(!is_refused("echo a </etc/x >log"), "{pattern}");
    }
}

#[test]
fn passes_a_listed_name_that_is_not_run() {
    for line in [
        "command -v touch ls",
        "sudo -u touch ls x",
        "env A=touch echo touch x",
        "xargs grep touch x",
        "timeout 5 man touch x",
        "sh -c 'echo touch x' touch x",
        "sh script touch x <<E\ntouch x\nE",
        "cat <<E\ntouch x ${row.f1}\nE",
        "ls /bin/touch x",
        "retouch x",
    ] {
        assert_eq!(kind(line, Syntax::Bash), None, "{line}");
    }
}

#[test]
fn looks_behind_the_words_of_an_array_too() {
    let is_refused = |words: &[&str]| {
        let words: Vec<_> = words.iter().map(|word| word.to_string()).collect();
        let checked = policy(&[], &["touch *"]).refusal(Command::Words(&words), &|| false);
        checked.unwrap().is_some()
    };
    assert!(is_refused(&["/usr/bin/touch", "x"]));
    assert!(is_refused(&["nice", "sh", "-c", "ls; touch x"]));
    assert!(!is_refused(&["echo", "ls; touch x"]));
}

#[test]
fn is_final_even_where_the_whitelist_refuses_too() {
    let both = policy(&["ls *"], &["touch *"]);
    let kind = |line| refusal(&both, line, Syntax::Bash).map(|refusal| refusal.kind);
    assert_eq!(kind("pwd; $a; touch x"), Some(RefusalKind::Blacklist));
    assert_eq!(kind("pwd; $a"), Some(RefusalKind::Whitelist));
}

#[test]
fn quotes_the_command_as_it_was_written() {
    let refusal = refusal(
        &policy(&[], &["touch *"]),
        "ls; env 'touch' \"a b\"",
        Syntax::Bash,
    );
    assert_eq!(
        refusal.unwrap().reason,
        "it matches \"touch *\" in shell_blacklist: env 'touch' \"a b\""
    );
}

#[test]
fn sees_past_the_leading_options_of_any_program() {
    let listed = policy(
        &[],
        &["git push*", "kubectl delete *", "cargo publish", "rm -rf *"],
    );
    for line in [
        "git -C . push",
        "git -c a=b --no-pager -C 'my app' push origin",
        "/usr/bin/git --git-dir=.git --work-tree . push",
        "sudo -u ann git -Capp push",
        "sh -c 'git -p push'",
        "kubectl -n prod --context x delete pod a",
        "ls | xargs kubectl -n prod delete",
        "cargo +nightly -q publish",
        "rm -v -rf a",
    ] {
        for syntax in [Syntax::Bash, Syntax::Unknown] {
            let is_cut_at_spaces = syntax == Syntax::Unknown && line.contains("my app");
            assert!(
                is_cut_at_spaces || refusal(&listed, line, syntax).is_some(),
                "{line}"
            );
        }
    }
    for line in [
        "git stash push",
        "git -C app stash push",
        "git --no-pager stash push",
        "git --git-dir=.git stash push",
        "git -C app commit -m push",
        "kubectl -n prod get delete x",
        "cargo -q publish --dry-run",
    ] {
        assert_eq!(refusal(&listed, line, Syntax::Bash), None, "{line}");
    }
    let many_options = format!("git {}status", "-c a=b ".repeat(50_000));
    assert_eq!(refusal(&listed, &many_options, Syntax::Bash), None);
}
