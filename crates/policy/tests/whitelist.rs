//! What a whitelist passes. That real shells agree is tested in `__test__/policy/`.

mod common;

use aioson_policy::{RefusalKind, Syntax};
use common::{policy, refusal};

#[rustfmt::skip]
const LISTED: &[&str] = &[
    "echo *", "cat *", "pwd", "[ *", "test *", "printf *", "read *", "export *", "declare *",
    "readonly *", "unset *", "wait *", "let *", "source *", "mapfile *", "getopts *", "command *",
    "N=*", "cat *>> log", "echo *>*",
];

fn assert_passed(syntax: Syntax, lines: &[&str]) {
    for line in lines {
        assert_eq!(refusal(&policy(LISTED, &[]), line, syntax), None, "{line}");
    }
}

fn assert_refused(syntax: Syntax, reason: &str, lines: &[&str]) {
    for line in lines {
        let refusal = refusal(&policy(LISTED, &[]), line, syntax).expect(line);
        assert_eq!(refusal.kind, RefusalKind::Whitelist);
        assert!(refusal.reason.contains(reason), "{line}: {refusal:?}");
    }
}

#[test]
fn passes_what_every_shell_reads_alike() {
    for syntax in [Syntax::Posix, Syntax::Dash, Syntax::Bash] {
        assert_passed(
            syntax,
            &[
                "",
                "# only a comment",
                "dir=$(pwd); echo \"$dir\"",
                "echo ${a:-${b:-\"$(pwd)\"}} ${a:='x y'} ${a##*/} ${a%\\.*} ${#a} ${#} ${10}",
                "echo {a..z} {A,b}/$c/${d}/\"$(echo \"e\")\" {../A,b} a$",
                "cat <<E\nE",
                "cat <<E\nno delimiter",
                "cat <<A <<'B'\n$(pwd)\nA\n$(touch x)\nB\npwd",
                "cat <<'E' |\nE \n$(touch x)\nE\ncat -",
                "echo \"$(case $a in a) pwd;; (b|c) pwd; esac)\"",
                "echo \"$(pwd # )\n)\"",
                "((pwd; pwd) | cat -)",
                "pwd &&\\\n pwd |\\\n cat -",
                "p=1; if ! pwd; then pwd; elif pwd; then pwd; else pwd; fi",
                "time pwd; time -p { pwd; }",
                "[[ -f x ]] && pwd",
            ],
        );
    }
}

#[test]
fn passes_bash_that_runs_nothing_else() {
    assert_passed(
        Syntax::Bash,
        &[
            "[[ -f x && ! ( -d $y || $a == b* ) ]]",
            "[[ $a =~ ^(a|b c)+[0-9]{2}$ ]] && echo ${BASH_REMATCH[1]}",
            "[[ $a < $(pwd) || -v name ||\n $? -ne 0 || ${#a[@]} -gt 1 ]]",
            "a=(x \"$(pwd)\"\n y); a+=(z); echo \"${a[@]}\" ${a[-1]} ${!a[@]}",
            "echo ${a:0:7} ${a: -1} ${a^^} ${a//$'\\n'/ } ${a//\\//_} $'a\\'b'",
            "time for f in *; do cat \"$f\"; done",
            "cat <(pwd) <<< \"$a\" &>> log",
        ],
    );
}

#[test]
fn passes_arithmetic_on_numbers_that_the_line_gave() {
    assert_passed(
        Syntax::Bash,
        &[
            "n=1; echo $((n + 1)) $(($n * ${n})) ${a[n]} ${a:n:$n}",
            "a=1\nb=$((a * 2 / 3))\npwd\necho $((a + b))",
            "pwd && n=1 && echo $((n))",
            "n=0; while read -r line; do n=$((n + 1)); ((n++)); done; [[ $n -gt 3 ]]",
            "for i in 1 2 {3..9}; do echo $((i * 2)); done",
            "for ((i = 0, j = 9; i < j; i += 2)); do echo $((i)); done",
            "((n = 5)); let n++; echo \"$(echo $((n)))\"",
            "pwd; status=$?; [[ status -eq 0 ]]",
            "N=3; echo $((N + RANDOM % 10))",
            "source env; n=1; echo $((n))",
        ],
    );
}

#[test]
fn refuses_arithmetic_on_what_may_be_no_number() {
    assert_refused(
        Syntax::Bash,
        "not known before it runs",
        &[
            "echo $((n + 1))",
            "((n++))",
            "[[ n -eq 1 ]]",
            "[[ 1 -lt $n ]]",
            "[[ -v $n ]]",
            "echo ${a:n}",
            "echo ${a[$n]}",
            "echo $(($(pwd)))",
            "echo $(($1))",
            "echo $((PATH = 1))",
            "n=1; echo $((a$n))",
            "n=1; echo $((n[m]))",
            "n=m; echo $((n))",
            "n=$(pwd); echo $((n))",
            "n+=1; echo $((n))",
            "_=1; echo $((_))",
            "for n in 1 *; do echo $((n)); done",
            "for n; do echo $((n)); done",
            // The assignment may not happen, or not last.
            "echo $((n)); n=1",
            "pwd && n=1; echo $((n))",
            "pwd || n=1 && echo $((n))",
            "pwd && n=1 || echo $((n))",
            "n=1 & echo $((n))",
            "n=1 | cat -; echo $((n))",
            "(n=1); echo $((n))",
            "echo $(n=1) $((n))",
            "if pwd; then n=1; else echo $((n)); fi",
            "for n in; do pwd; done; echo $((n))",
            "echo $((1 / 0)); n=1\necho $((n))",
            "n=$((1 / 0))\necho $((n))",
            "((n = 1 / 0)); echo $((n))",
            "((0 && (n = 1))); echo $((n))",
            "readonly n\nn=1\necho $((n))",
            // Something else takes the number's place.
            "n=1; n=$a; echo $((n))",
            "n=1; read -r n; echo $((n))",
            "n=1; command read -ra n; echo $((n))",
            "n=1; printf -v n %s \"$a\"; echo $((n))",
            "n=1; export n=\"$a\"; echo $((n))",
            "n=1; export $a; echo $((n))",
            "n=1; source env; echo $((n))",
            "n=1; for n in $a; do pwd; done; echo $((n))",
            "n=1; while pwd; do echo $((n)); n=$a; done",
            "n=1; m=1; while pwd; do echo $((n)); n=$m; m=$a; done",
            "for ((n = 0; n < 3; n++)); do read -r n; done",
        ],
    );
}

#[test]
fn an_assignment_that_programs_may_read_must_be_listed() {
    let lines = [
        "PATH=.",
        "a=1 HOME=b",
        "https_proxy=a",
        "npm_config_a=b",
        "__fd=a",
        "a=1 pwd",
        "a=1 >file",
    ];
    assert_refused(Syntax::Bash, "not in shell_whitelist", &lines);
    assert_refused(Syntax::Posix, "not in shell_whitelist", &["a+=/b"]);
    assert_refused(Syntax::Bash, "sets PATH", &["echo ${PATH:=.}"]);
    assert_refused(
        Syntax::Bash,
        "redirects no command",
        &["{ a=1; } >file", "[[ $(pwd) ]] >file"],
    );
}

#[test]
fn passes_builtins_whose_names_are_spelt_out() {
    assert_passed(
        Syntax::Bash,
        &[
            "[ -f \"$a\" ] && [ \"$a\" = \"$b\" -o $? -ne 0 ] && test -v name -a -d ~/x",
            "for d in src lib/a; do [ -d $d ]; done",
            "printf '%s\\n' $a; printf \"$a\"; printf -v b -- '-%s' \"$a\"",
            "read -rp \"$a [y/n]\" -t5 b c; mapfile -t lines; getopts ab: option",
            "pwd & job=$!; wait $job $! %1",
            "export A=$b $(cat .env); declare -a a=($b) c=d; unset -v a",
        ],
    );
}

#[test]
fn refuses_builtins_that_may_evaluate_a_name_unless_the_shell_is_dash() {
    let lines = [
        "test -v 'a[$(touch x)]'",
        "[ -f $a ]",
        "[ \"$a\" \"$b\" ]",
        "[ \"$@\" ]",
        "[ * ]",
        "printf -v 'a[$(touch x)]' b",
        "printf -v PATH .",
        "printf %n PATH",
        "printf \"$a\" b",
        "read \"$a\"",
        "read -ra'a[$(touch x)]'",
        "read RANDOM",
        "read __fd",
        "a=; read -p $a -d 'b[$(touch x)]'",
        "a=b; while [ $a = b ]; do a=$c; done",
        "mapfile -C 'touch x' -c 1",
        "unset \"$a\"",
        "wait $a",
        "let n++",
        "declare -i n",
        "declare -a a=\"$b\"",
        "command -p test -v \"$a\"",
    ];
    assert_refused(Syntax::Bash, "not known before it runs", &lines);
    assert_refused(Syntax::Posix, "not known before it runs", &lines);
    assert_passed(Syntax::Dash, &lines);
}

#[test]
fn refuses_what_dash_reads_in_another_way_unless_the_shell_is_bash() {
    let lines = [
        "[[ a || touch ]]",
        "[[ a > b ]]",
        "((1))",
        "echo a &>b touch x",
        "echo $'\\'; touch x; \\''",
        "time case a in\n(touch)\npwd;; esac",
    ];
    assert_refused(Syntax::Posix, "cannot be checked", &lines);
    assert_passed(Syntax::Bash, &lines);
}

#[test]
fn refuses_what_some_shell_reads_in_another_way() {
    let lines = [
        "echo {$,a}{b@P}",
        "echo {Z..\\\na}",
        "echo {\"${a:-\",\"}\"}",
        "echo \"$$(\"",
        "echo $\"a\"",
        "echo {a}>file",
        "echo <\\\n<E",
        "ec\\\nho a",
        "!(pwd)",
        "echo $(cat <<E\nE\npwd; [[ a || touch ]])",
        "echo $(cat <<E)\npwd\nE",
        "cat <<E $(pwd\n)\nE",
        "cat <<E\n$(cat <<F\nF\n)\nE",
    ];
    assert_refused(Syntax::Bash, "cannot be checked", &lines);
}

#[test]
fn shows_patterns_a_part_with_one_space_between_words() {
    for (line, part) in [
        ("a  b\\\nc \\\n 'd\\\ne'", "a bc 'd\\\ne'"),
        ("a 2>  f 2>&1 >&- <<<x", "a 2> f 2>&1 >&- <<<x"),
        ("a <<E <<-'F'\nE\nF", "a <<E <<- F"),
        ("a |& pwd", "a 2>&1"),
        ("{ (a) <f; } >g", "a <f >g"),
        ("{ echo $(a); } >g", "a"),
    ] {
        let reason = refusal(&policy(LISTED, &[]), line, Syntax::Bash)
            .expect(line)
            .reason;
        assert_eq!(reason, format!("it is not in shell_whitelist: {part}"));
    }
}

fn allows(pattern: &str, line: &str) -> bool {
    refusal(&policy(&[pattern], &[]), line, Syntax::Bash).is_none()
}

#[test]
fn an_option_must_match_in_case() {
    assert!(allows("git branch -d *", "GIT Branch -d Topic"));
    assert!(allows("git *Topic", "git log --branches=Topic"));
    assert!(!allows("git branch -d *", "git branch -D topic"));
    assert!(!allows("git branch -D *", "git branch -d topic"));
    assert!(!allows("git *-d *", "git branch -D topic"));
    assert!(!allows("ls -lr", "ls -lR"));
}

#[test]
fn only_a_patterns_own_redirection_allows_writing_a_file() {
    for redirection in [
        "> notes",
        ">>notes",
        "2>notes",
        "&>notes",
        ">|notes",
        "<>notes",
        ">$a",
        ">/dev/null$a",
    ] {
        for pattern in ["*", "ls *", "ls * 2>&1", "ls * >/dev/null"] {
            for line in [
                format!("ls a {redirection}"),
                format!("ls a {redirection} 2>&1"),
                format!("ls a {redirection} >/dev/null"),
                format!("(ls a) {redirection}"),
            ] {
                assert!(!allows(pattern, &line), "{pattern}: {line}");
            }
        }
        assert!(
            allows("ls *>*", &format!("ls a {redirection}")),
            "{redirection}"
        );
    }
    for line in [
        "ls a > log",
        "ls a >log",
        "ls a > log 2>&1",
        "{ ls a; } > log",
    ] {
        assert!(allows("ls * > log", line), "{line}");
    }
    assert!(allows("ls > 'my log'", "ls > 'my log' 2>&1"));
    assert!(allows("ls *", "ls '>' a \\> b <c"));
    for line in ["ls a > notes", "ls a > notes > log", "ls a > notes \\> log"] {
        assert!(!allows("ls * > log", line), "{line}");
    }
}

#[test]
fn a_harmless_redirection_needs_no_pattern() {
    for line in [
        "npm test 2>&1",
        "npm test >/dev/null 2>&1 </dev/null",
        "npm test &> '/dev/null'",
        ">&2 npm test",
        "{ a=$(npm test) 2>&-; } 2>/dev/null",
    ] {
        assert!(allows("npm test", line), "{line}");
    }
    assert!(allows("npm * 2>&1", "npm test 2>&1"));
}
