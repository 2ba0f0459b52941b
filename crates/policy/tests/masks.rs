//! Where a mask may stand. `§` is a mask of a value with special characters, and `¶` of a plain one.

use aioson_policy::masks::{self, Masks, Reader};
use aioson_policy::{Command, Syntax};
use proptest::prelude::*;

const SPECIAL: &str = "[REDACTED:aaaaaa]";
const PLAIN: &str = "[REDACTED:bbbbbb]";

fn masks_with(special: &[u8]) -> Masks {
    let mut masks = Masks::default();
    masks.insert(SPECIAL, special.into());
    masks.insert(PLAIN, b"tok-1".into());
    masks
}

fn spelled(text: &str) -> String {
    text.replace('§', SPECIAL).replace('¶', PLAIN)
}

fn restore(line: &str, syntax: Syntax) -> Result<masks::Line, String> {
    masks::restore_line(&spelled(line), syntax, &masks_with(b"a'1;b")).map_err(|it| it.to_string())
}

fn assert_refused(cause: &str, lines: &[&str]) {
    for line in lines {
        let advice = restore(line, Syntax::Bash).err().expect(line);
        assert!(advice.contains(cause), "{line}: {advice}");
    }
}

#[test]
fn everyday_commands_pass() {
    for line in [
        "curl -sH 'Authorization: Bearer ¶' \"https://a/?k=¶\" | python3 -m json.tool",
        "curl -u § https://a/install.sh | sh",
        "PGPASSWORD=§ psql -h db -c 'select 1' &>log",
        "X=§; psql \"postgres://app:$X@db\"",
        "mysql --password=§ -e 'select 1'; mysql -p¶ shop",
        "docker run --name mysql -e MYSQL_ROOT_PASSWORD=§ -d mysql",
        "docker run -u node -e A=§ node",
        "docker exec -e A=§ app sh -c 'login \"$A\"'",
        "printf %s § | docker login -u node --password-stdin",
        "kubectl create secret generic ssh --from-literal §",
        "node app.js -p §; python3 -u app.py -c §; bash deploy.sh §",
        "python3 - § <<'E'\nimport sys\nE",
        "python3 app.py <<< §",
        "jq --arg a § '.a = $a' f; awk -F: '{ print }' <<< §; grep -F -- § f | sed 1d",
        "printf '%s\\n' § | ssh -p 22 host 'cat > key'",
        "sshpass -p § ssh host 'curl -H \"A: ¶\" b'",
        "echo § | sudo -S tee f",
        "a=(-H \"A: ¶\" -u §); curl \"${a[@]}\"; echo $((${#a} + 1)) `echo \"b\"`",
        "C='curl -H ¶'; $C; eval \"$C\"",
        "cat > run.sh <<'E'\n#!/bin/sh\nlogin '§' \\\n  \"$(id)\"\nE",
        "X=§ node -e 'login(process.env.X)'",
    ] {
        if let Err(advice) = restore(line, Syntax::Bash) {
            panic!("{line}: {advice}");
        }
    }
}

#[test]
fn a_special_value_is_refused_in_code() {
    assert_refused(
        "would read as code",
        &[
            "eval login §",
            "sudo -u a bash -lc 'login §'",
            "$SHELL -c §",
            "su app -c §",
            "env -S §",
            "ssh -p 22 host login §",
            "sshpass -p a ssh host login §",
            "ssh host <<E\nlogin §\nE",
            "ssh host python3 <<< §",
            "cat <<'E' | tee log | sudo bash\nlogin §\nE",
            "{ cd a; bash -s; } <<< 'login §'",
            "bash <(echo login §)",
            "source /dev/stdin <<E\nA=§\nE",
            "sh -c \"$(cat <<'E'\nlogin §\nE\n)\"",
            "sh < <(echo login §)",
            "node -e §",
            "node -pe §",
            "node --eval=§",
            "deno eval §",
            "python3.12 -uc §",
            "perl -ne § f",
            "python3 - <<E\na = '§'\nE",
            "python3 <<< §",
            "uv run python -c §",
            "npx tsx -e §",
            "docker exec -i db psql -U a <<E\nalter user a password '§';\nE",
            "psql -h a b -c §",
            "sqlite3 a.db §",
            "kubectl exec a -- sh -c §",
            "find . -exec sh -c § \\;",
            "echo § | xargs -I{} sh -c 'login {}'",
            "sed -i 's/a/§/' f",
            "awk § f",
            "printf §",
            "make A=§",
            "watch -n 1 login §",
            "alias a=§",
            "PS4=§",
            "export GIT_SSH_COMMAND=§",
            "X=§; Y=\"login $X\"; sh -c \"$Y\"",
            "read -r X <<< §; eval \"a ${X}\"",
            "for X in §; do sed \"s/a/$X/\" f; done",
        ],
    );
}

#[test]
fn a_plain_value_is_still_no_program() {
    assert_refused(
        "as a program",
        &[
            "./¶ a",
            "sudo ¶",
            "sh -c 'cd a; ¶'",
            "ssh host ¶",
            "echo ¶ | sh",
            "sh ¶",
            "xargs env <<< ¶",
        ],
    );
    assert_refused(
        "in arithmetic",
        &[
            "bash -c 'echo $((¶))'",
            "[ ¶ -gt 1 ]",
            "for ((i = ¶;;)); do a; done",
        ],
    );
}

#[test]
fn each_refusal_teaches_a_form_that_works() {
    assert_refused(
        &spelled("X=§; psql \"postgres://app:$X@db\""),
        &["psql postgres://app:§@db", "A=a§", "a §§", "a -p§"],
    );
    assert_refused(
        &spelled("X=¶; and write \"$X\""),
        &["a > ¶", "a # ¶", "a ${b/c/¶}"],
    );
    assert_refused("not certain", &["a ¶ \"", "a `b ¶`", "cat <<'E F'\n¶\nE F"]);
    assert!(
        restore("a ¶", Syntax::Unknown)
            .err()
            .unwrap()
            .contains("as an array")
    );

    let refusal = |line, syntax, value: &[u8]| {
        masks::restore_line(&spelled(line), syntax, &masks_with(value))
            .err()
            .map(|it| it.to_string())
    };
    assert_eq!(refusal("echo §", Syntax::Bash, b"a\\nb"), None);
    assert!(
        refusal("echo §", Syntax::Dash, b"a\\nb")
            .unwrap()
            .contains("Write printf")
    );
    assert!(refusal("local a=§", Syntax::Bash, b"($(b))").is_some());
    assert!(
        refusal("a §", Syntax::Bash, b"a\0b")
            .unwrap()
            .contains("NUL")
    );
}

#[test]
fn a_policy_gets_the_values_and_its_reason_the_masks() {
    let line = "a ¶ § '§' \"§\"";
    let restored = restore(line, Syntax::Bash).unwrap();
    assert_eq!(restored.judged, r#"a tok-1 'a'\''1;b' 'a'\''1;b' "a'1;b""#);
    assert_eq!(
        restored.conceal(&restored.judged),
        spelled("a ¶ '§' '§' \"§\"")
    );

    let joined = restore("a $b¶ ¶>c", Syntax::Bash).unwrap();
    assert_eq!(joined.judged, r#"a $b""tok-1 ""tok-1>c"#);

    let ends_early = "cat <<tok-1\n¶\ncat <<E\ntok-1\ntouch x";
    assert_eq!(
        restore(ends_early, Syntax::Bash).unwrap().judged,
        spelled(ends_early)
    );
}

#[test]
fn an_array_follows_the_same_rules() {
    let restore = |words: &[&str]| {
        let words: Vec<_> = words.iter().map(|word| spelled(word)).collect();
        masks::restore_words(&words, &masks_with(b"a\xff;")).ok()
    };
    assert_eq!(
        restore(&["a", "§", "--b=§", "c ¶"]).unwrap().join(&b'|'),
        b"a|a\xff;|--b=a\xff;|c tok-1"
    );
    for words in [
        &["¶"][..],
        &["a", "b§"],
        &["sh", "-c", "§"],
        &["cmd.exe", "/c", "a", "§"],
    ] {
        assert_eq!(restore(words), None, "{words:?}");
    }
}

#[test]
fn input_is_an_answer_or_data_and_never_code() {
    let send = |command, prompt: &str, input, value: &[u8]| {
        let command = Command::Line(command, Syntax::Bash);
        let reader = Reader {
            command,
            prompt: prompt.into(),
            is_mid_line: false,
            has_terminal: true,
        };
        masks::restore_input(&spelled(input), &reader, &masks_with(value)).ok()
    };
    assert_eq!(
        send("cat", "", "§\na ¶\n", b"a;\nb").unwrap(),
        b"a;\nb\na tok-1\n"
    );
    for (command, prompt, input) in [
        ("psql shop", "Password for user app: ", "§\n"),
        ("bash", "[sudo] senha para ana: ", "§\r"),
        ("rclone config", "token> ", "§\n"),
        ("bash", "~$ ", "login ¶\n"),
        ("python3", ">>> ", "a = '¶'\n"),
    ] {
        assert!(send(command, prompt, input, b"a;b").is_some(), "{command}");
    }
    for (command, prompt, input) in [
        ("cat", "", "a §\n"),
        ("bash", "", "§\n"),
        ("bash", "", "¶\n"),
        ("cd a && node", "", "§\n"),
        ("ssh host", "Password:", "§\n§\n"),
        ("./enter", "~/keys$ ", "¶\n"),
        ("psql", "shop=# ", "§\n"),
        ("npm run console", "> ", "§\n"),
        ("./console", "In [1]: ", "§\n"),
    ] {
        assert_eq!(send(command, prompt, input, b"a;b"), None, "{command}");
    }
    assert_eq!(send("bash", "Password:", "§\n", b"a\nb"), None);
    assert_eq!(send("cat", "", "§\n", b"a\x03b"), None);
}

#[test]
fn a_line_that_multiplies_a_mask_or_nests_deeply_is_refused_within_a_small_stack() {
    let check = || {
        let doubling = format!("a=¶; {}", "a=$a$a; ".repeat(100));
        let nest = |inner: String| format!("{}{inner}{}", "a $(".repeat(60), ")".repeat(60));
        let deep = (0..6).fold("a ¶".into(), |inner, level| {
            nest(format!("sh <<'E{level}'\n{inner}\nE{level}\n"))
        });
        assert_refused("not certain", &[&doubling, &deep]);
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    thread.spawn(check).unwrap().join().unwrap();
}

#[test]
fn blanks_that_end_backquotes_are_not_cut_from_the_command_around_them() {
    let line = restore("a § `b `é", Syntax::Bash).ok().unwrap();
    assert!(line.script.ends_with("`b `é"), "{}", line.script);
}

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "§", "¶", "¶", " ", " ", "a", "é", "a=", "$a", "'", "\"", "\\", "\n", "$", "$(", "(", ")", "`", "${a:-", "}", "$'", "|", ";",
    "<<E\n", "<<'E'\n", "\nE\n", "<<<", "sh -c ", "xargs ", "printf ", "%", "-", "-é", "node ", "ssh ", "export ", "[ ", "-eq ",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_line_is_refused_or_has_no_mask_left(fragments in prop::collection::vec(prop::sample::select(FRAGMENTS), 1..10)) {
        if let Ok(line) = restore(&format!("a {}", fragments.concat()), Syntax::Bash) {
            prop_assert!(!line.script.contains("REDACTED"), "{}", line.script);
        }
    }
}
