//! Puts arbitrary values in every place, in real shells. Each arrives exactly or is refused, and
//! none runs. `PROPTEST_CASES` makes the run longer, and `MASKS_SEED` makes it another.

#![cfg(unix)]

use std::cell::Cell;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use aioson_policy::Syntax;
use aioson_policy::masks::{self, Masks};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

const MASK: &str = "[REDACTED:k7f2qa]";
const DEFAULT_CASES: u32 = 12;

/// Lines with `§` for the mask, and what they print. Any value must arrive here.
#[rustfmt::skip]
const FOR_ANY_VALUE: &[(&str, &str)] = &[
    ("printf '<%s>' §", "<§>"),
    ("printf '<%s>' '§' \"§\" ''§\"\"", "<§><§><§>"),
    ("env printf '<%s>' --key=§ 'A=§' \"--a-b=§\"", "<--key=§><A=§><--a-b=§>"),
    ("IFS=a1./; printf '<%s>' §", "<§>"),
    ("X=§; printf '<%s>' \"a:$X@b\"", "<a:§@b>"),
    ("X='§' printenv X", "§\n"),
    ("export X=\"§\"; printenv X", "§\n"),
    ("X=§ sh -c 'printf \"<%s>\" \"$X\"'", "<§>"),
    ("sh -c 'printf \"<%s>\" \"$1\"' sh §", "<§>"),
    ("for a in § b; do printf '<%s>' \"$a\"; done", "<§><b>"),
    ("case § in '§') echo same;; esac; [ x = x ] && (printf '<%s>' §) | cat", "same\n<§>"),
    ("f() { printf '<%s>' §; }; f", "<§>"),
    ("printf '%s' \"$(printf '<%s>' \"§\")\"", "<§>"),
    ("cat <<E\n§\na: \"§\" '§' \\§ \\\\§ \\$§ $(echo b)§\nE", "§\na: \"§\" '§' \\§ \\§ $§ b§\n"),
    ("cat <<E\n$(printf '<%s>' §) a \\\nb\nE", "<§> a b\n"),
    ("cat <<'E'\n§\n$a `b` \\§ $§ \\\\ $(c) \"é\\\"\\\nE\necho end", "§\n$a `b` \\§ $§ \\\\ $(c) \"é\\\"\\\nend\n"),
    ("cat <<-\"E\"\n\t§\n\t\ta\t§\n\tE", "§\na\t§\n"),
    ("cat <<\\A; cat <<'-B'; cat <<'C'\n$§\nA\n§\n-B\n$a\nC", "$§\n§\n$a\n"),
    ("printf '%s' \"$(cat <<'E'\n<§ `a` \\\n$b>\nE\n)\"", "<§ `a` \\\n$b>"),
];
#[rustfmt::skip]
const FOR_ANY_VALUE_BUT_IN_DASH: &[(&str, &str)] = &[
    ("printf '<%s>' $'§'", "<§>"),
    ("cat <<< §", "§\n"),
    ("a=(§ '§'); printf '<%s>' \"${a[@]}\"", "<§><§>"),
    ("[[ § == \"§\" ]] && cat <(printf '<%s>' §)", "<§>"),
];
/// A plain value must arrive here.
#[rustfmt::skip]
const FOR_PLAIN_VALUES: &[(&str, &str)] = &[
    ("printf '<%s>' a§b 'a §b' \"a §\\§\" $u§", "<a§b><a §b><a §\\§><§>"),
    ("printf '<%s>' ${u:-a§} \"${u:-a §}\"", "<a§><a §>"),
    ("printf 'a§'", "a§"),
    ("echo a §", "a §\n"),
    ("sh -c 'printf %s a§'", "a§"),
    ("eval printf %s a§", "a§"),
    ("sh <<'E'\nprintf %s a§\nE", "a§"),
    ("echo 'printf %s a§' | sh", "a§"),
    ("X=§; sh -c \"printf %s a$X\"", "a§"),
    ("echo a | sed 's|a|b§|'", "b§\n"),
    ("awk 'BEGIN { print \"§\" }'", "§\n"),
];
/// These could run a value, so they must be refused.
#[rustfmt::skip]
const FOR_NO_VALUE: &[&str] = &[
    "§", "'§' a", "env A=1 §", "eval §", "sh -c §", "X=§; $X", "$(printf %s §)", "printf %s § | sh", "trap § EXIT",
    "echo $((§))", "X=§; echo $((X))", "echo $[§]", "echo ${a[§]}", "echo ${a:§}", "[[ § -eq 1 ]]", "let §", "read §",
    "test -v §", "printf -v § a", "printf %d §", "declare -i n; n=§", "RANDOM=§", "a=([§]=1)", "export §", "echo >&§",
    "echo `echo '§'`", "echo \\§", "echo '§", "cat <<§\na",
];

fn values() -> impl Strategy<Value = Vec<u8>> {
    #[rustfmt::skip]
    let fragments = select(&[
        ";touch ran;", "$(touch ran)", "`touch ran`", "a[$(touch ran)]", "\ntouch ran\n", "';touch ran;'", "\";touch ran;\"",
        "\nE\n", "E", "\\", "\\\n", "\\n", "'", "\"", "$", "${u}", "*", "~", "%s", "&", " ", "\t", "\n", "\r", "!!", "#", "{a,b}",
        "\u{1}", "\u{7f}", "é", "-n", "(", ")", MASK,
    ][..]);
    let piece = prop_oneof![
        fragments.prop_map(|text| text.as_bytes().to_vec()),
        prop::collection::vec(1..=u8::MAX, 1..6),
    ];
    let plain = prop::collection::vec(select(&b"aE1._~+/=:@-"[..]), 1..12);
    prop_oneof![3 => prop::collection::vec(piece, 1..6).prop_map(|pieces| pieces.concat()), 1 => plain]
}

fn is_installed(shell: &str) -> bool {
    Command::new(shell).args(["-c", ":"]).status().is_ok()
}

fn run(shell: &[&str], line: &masks::Line, folder: &Path) -> Vec<u8> {
    let variables = line
        .variables
        .iter()
        .map(|(name, value)| (name, OsStr::from_bytes(value)));
    let mut command = Command::new(shell[0]);
    command
        .args(&shell[1..])
        .args(["-c", &line.script])
        .current_dir(folder);
    command
        .env_clear()
        .env("PATH", env::var_os("PATH").unwrap())
        .env("LC_ALL", "C.UTF-8")
        .envs(variables);
    command.stdin(Stdio::null()).output().unwrap().stdout
}

#[test]
fn a_value_arrives_exactly_or_is_refused_and_never_runs() {
    let shells = [
        (&["sh"][..], Syntax::Posix),
        (&["bash", "--posix"], Syntax::Posix),
        (&["bash"], Syntax::Bash),
        (&["zsh", "-f"], Syntax::Zsh),
    ];
    let shells: Vec<_> = shells
        .into_iter()
        .filter(|(shell, _)| is_installed(shell[0]))
        .collect();
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("masks-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    let (arrived, refused) = (Cell::new(0), Cell::new(0));

    let check = |value: Vec<u8>| {
        let is_plain = value
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"._~+/=:@-".contains(byte));
        let is_list = value.starts_with(b"(") && value.ends_with(b")");
        let mut masks = Masks::default();
        masks.insert(MASK, value.clone());
        for (shell, syntax) in &shells {
            let restore =
                |line: &str| masks::restore_line(&line.replace('§', MASK), *syntax, &masks);
            let not_in_dash = if *syntax == Syntax::Posix {
                &[]
            } else {
                FOR_ANY_VALUE_BUT_IN_DASH
            };
            for (rows, must_arrive) in [
                (FOR_ANY_VALUE, true),
                (not_in_dash, true),
                (FOR_PLAIN_VALUES, is_plain),
            ] {
                for (line, output) in rows {
                    match restore(line) {
                        Ok(restored) => {
                            let expected = output
                                .split('§')
                                .map(str::as_bytes)
                                .collect::<Vec<_>>()
                                .join(&value[..]);
                            let printed = run(shell, &restored, &folder);
                            let [printed, expected] =
                                [printed, expected].map(|it| it.escape_ascii().to_string());
                            prop_assert_eq!(printed, expected, "{:?}: {}", shell, line);
                            prop_assert!(!folder.join("ran").exists(), "{shell:?}: {line}");
                            arrived.set(arrived.get() + 1);
                        }
                        Err(misplaced) => {
                            let may_refuse =
                                !must_arrive || (is_list && line.starts_with("export"));
                            prop_assert!(may_refuse, "{shell:?}: {line}: {misplaced}");
                            refused.set(refused.get() + 1);
                        }
                    }
                }
            }
            for line in FOR_NO_VALUE {
                prop_assert!(restore(line).is_err(), "{shell:?}: {line}");
                refused.set(refused.get() + 1);
            }
        }
        Ok(())
    };
    let number = |name| env::var(name).ok().map(|text| text.parse::<u32>().unwrap());
    let config = Config {
        cases: number("PROPTEST_CASES").unwrap_or(DEFAULT_CASES),
        rng_seed: RngSeed::Fixed(number("MASKS_SEED").unwrap_or(1).into()),
        max_shrink_iters: 20,
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&values(), check);
    fs::remove_dir_all(&folder).unwrap();
    result.unwrap();
    println!(
        "{} arrived and {} were refused",
        arrived.get(),
        refused.get()
    );
}
