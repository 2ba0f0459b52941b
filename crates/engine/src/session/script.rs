//! The script around a session's command. It gives the shell its definitions, runs the command, and
//! reports the shell's state in the form that `reports` reads.
//!
//! The command must do just what it would under `sh -c`. So the script redefines no builtin, and
//! accepts that `exec`, or an exit through the command's own EXIT trap, goes unreported. It is all one
//! line, so that the shell's errors number the command's lines as they were written.

use super::line::Line;
use super::state::{Definitions, Kind};
use crate::secrets::with_reports;
use crate::spec::ShellFamily;

/// The pipe that takes the reports. dash can name no descriptor above 9.
pub const CHANNEL: i32 = 7;

/// Holds the script, since `pkill -f main` would find its words among the arguments.
pub const SCRIPT_VARIABLE: &str = "__AIOSON";
/// All that the shell's arguments show.
pub const ARGUMENT: &str = r#"eval "$__AIOSON""#;

/// A text that the script needs, and the two ways in which it can come.
pub struct Input {
    /// The shell's variable for it.
    name: &'static str,
    /// Holds a short one, until the script unsets it.
    pub variable: &'static str,
    /// The pipe that brings a long one, which costs the shell a `cat`.
    pub descriptor: i32,
}

pub const SETUP: Input = Input {
    name: "__aioson_setup",
    variable: "AIOSON_SETUP",
    descriptor: 5,
};
pub const COMMAND: Input = Input {
    name: "__aioson_command",
    variable: "AIOSON_COMMAND",
    descriptor: 6,
};

/// How often one command in a loop reports early. Each report takes a fifth of a millisecond.
const MOST_EARLY_REPORTS: usize = 100;

/// Each shell defines `__aioson_variables` and `__aioson_definitions`, which print, and `__aioson_send`,
/// which runs its arguments with the channel as stdout.
///
/// `__aioson_report` uses them to report the whole state, once, and keeps `$?`. The EXIT trap calls it.
/// So does the end of the script, for a command that replaced that trap and then simply ran to its end.
///
/// It is called as in `{ f && :; } >/dev/null 2>&1`, where `set -e` and an ERR trap do not act, and
/// where what `set -x` or a DEBUG trap prints is not seen. When bash is `sh`, its `pwd` fails in a
/// directory that was deleted.
const FUNCTIONS: &str = r#"
    __aioson_all() {
      command printf '\000@cwd '; command pwd || command printf '%s\n' "${PWD-}";
      command printf '\000@umask '; umask;
      command printf '\000@options %s' "${__aioson_options-$- ${SHELLOPTS-}}";
      command printf '\000@variables '; __aioson_variables; __aioson_definitions;
      command printf '\000@end \000';
    };
    __aioson_report() {
      set -- "$?";
      [ -z "$__aioson_done" ] || return "$1";
      __aioson_done=1; unset __aioson_command;
      __aioson_send __aioson_all;
      return "$1";
    };
    __aioson_done=;
    { command printf '@start %s ' "${BASH_VERSINFO-}"; umask; command printf '\000'; } >&7;"#;

/// `__aioson_early N` reports the variables in the middle of the command, unless N is too high. It keeps
/// `$?`. Only a command that calls it gets it, since `declare -f` shows each of our functions.
const EARLY_FUNCTIONS: &str = r#"
    __aioson_some() { command printf '\000@early '; __aioson_variables; command printf '\000'; };
    __aioson_early() {
      set -- "$?" "$1";
      [ "$2" -gt MOST ] || { unset __aioson_command; __aioson_send __aioson_some; };
      return "$1";
    };"#;

const REPORT: &str = "{ __aioson_report && :; } >/dev/null 2>&1";

/// The channel moves to a number that scripts leave alone. If one opens a file there all the same,
/// nothing is written into it. In bash 3, `declare -p` needs names.
const FOR_BASH: &str = r#"
    exec 47>&7 7>&-;
    __aioson_send() { [[ -f /dev/fd/47 ]] || "$1" >&47; };
    __aioson_variables() {
      if (( BASH_VERSINFO > 3 )); then builtin declare -p; return; fi;
      builtin compgen -v | while builtin read -r; do builtin declare -p "$REPLY"; done;
    };
    __aioson_definitions() {
      builtin printf '\000@names '; builtin declare -F;
      builtin printf '\000@functions '; builtin declare -f;
      builtin printf '\000@aliases '; builtin alias -p;
      builtin printf '\000@extglob '; builtin shopt -p extglob;
      builtin printf '\000@pushed %s' "${DIRSTACK[@]:1}";
    };
    trap 'REPORT' EXIT;
    eval "$__aioson_setup"; unset __aioson_setup;
    eval "$__aioson_command"; REPORT"#;

/// `sh` may be dash, bash or BusyBox. Only to dash is the 47 in `test 47>&7` an argument, and then
/// the channel is closed while the command runs, which is thus free to use its number. dash keeps it
/// as 10 meanwhile, where only `/proc` can reach it, and has it back as 7 before an EXIT trap runs.
const FOR_SH: &str = r#"
    __aioson_variables() { set; export -p; };
    __aioson_definitions() { :; };
    trap 'REPORT' EXIT;
    eval "$__aioson_setup"; unset __aioson_setup;
    if test 47>&7; then
      __aioson_send() {
        if [ -n "$__aioson_done" ]; then "$1" >&7;
        elif [ -p "/proc/$$/fd/10" ]; then "$1" >"/proc/$$/fd/10"; fi;
      };
      eval "$__aioson_command" 7>&-;
    else
      exec 47>&7 7>&-; __aioson_fd=47;
      __aioson_send() { [ -f /dev/fd/47 ] || "$1" >&"$__aioson_fd"; };
      eval "$__aioson_command";
    fi; REPORT"#;

/// zsh has a hook for its exit that no trap replaces, but that `set -e` skips, hence the ZERR trap.
/// Functions that are defined under `emulate` keep its options, whatever the command sets, so they
/// must be told the command's. zsh's own listings show `PATH` as an array and include its
/// hundreds of special variables, so we write ours.
const FOR_ZSH: &str = r#"
    exec {__aioson_fd}>&7 7>&-;
    __aioson_own=(${${(k)parameters}:#HOST});
    __aioson_send() { "$1" >&$__aioson_fd; };
    __aioson_variables() {
      local __aioson_name;
      for __aioson_name in ${${(k)parameters}:|__aioson_own}; do
        case $parameters[$__aioson_name] in
          (*-special*|*-local*|scalar*-export*|undefined) ;;
          (scalar) builtin print -r -- "$__aioson_name=${(qqqq)${(P)__aioson_name}}";;
          (*) builtin typeset -p -- $__aioson_name;;
        esac;
      done;
      [[ -z ${CDPATH-} ]] || builtin print -r -- "CDPATH=${(qqqq)CDPATH}";
      [[ ${IFS-$'\0'} == *$'\0'* ]] || builtin print -r -- "IFS=${(qqqq)IFS}";
      for __aioson_name in ${(k)parameters[(R)*-export*]}; do
        builtin print -r -- "export $__aioson_name=${(qqqq)${(P)__aioson_name}}";
      done;
    };
    __aioson_definitions() {
      local __aioson_name;
      for __aioson_name in ${(k)functions}; do
        [[ $__aioson_name == __aioson_* ]] && continue;
        builtin printf '\000@function %s\n' $__aioson_name; builtin typeset -f -- $__aioson_name;
      done;
      builtin printf '\000@aliases '; builtin alias -L; builtin alias -sL;
      builtin printf '\000@pushed %s' "$dirstack[@]";
    };
    __aioson_watch() {
      set -- "$?" "$1"; __aioson_options=$2;
      trap '{ [[ ! -o errexit ]] || { __aioson_options=OPTIONS; __aioson_exit; }; } 2>/dev/null' ZERR;
      return "$1";
    };
    __aioson_exit() { (( ZSH_SUBSHELL )) || REPORT; return 0; };
    zshexit_functions+=(__aioson_exit); __aioson_own+=(zshexit_functions);"#;
/// Notes the command's options, and sets our ZERR trap in place of any other.
const WATCH_ZSH: &str = "{ __aioson_watch OPTIONS && :; } >/dev/null 2>&1";
const OPTIONS_OF_ZSH: &str = r#""$- ${options[pipefail]/on/pipefail}""#;

const RUN: &str = r#"
    eval "$__aioson_setup"; unset __aioson_setup;
    eval "$__aioson_command""#;

impl Input {
    /// The part of the script that takes it.
    pub fn take(&self, is_long: bool) -> String {
        let Self {
            name,
            variable,
            descriptor,
        } = self;
        if is_long {
            format!("{name}=$(command -p cat <&{descriptor}) || exit; exec {descriptor}<&-;")
        } else {
            format!("{name}=${variable}; unset {variable};")
        }
    }
}

/// When a shell reports.
#[derive(Clone, Copy, PartialEq)]
pub enum Reporting {
    Never,
    AtExit,
    EarlyToo,
}

/// `take_inputs` is what [`Input::take`] gave for [`SETUP`] and [`COMMAND`].
pub fn compose(family: ShellFamily, reporting: Reporting, take_inputs: &str) -> String {
    let mut functions = FUNCTIONS.to_owned();
    if reporting == Reporting::EarlyToo {
        functions += &EARLY_FUNCTIONS.replace("MOST", &MOST_EARLY_REPORTS.to_string());
    }
    let script = match family {
        _ if reporting == Reporting::Never => RUN.to_owned(),
        ShellFamily::Bash => functions + FOR_BASH,
        ShellFamily::Zsh => {
            // In zsh, `command` finds only programs.
            let functions = functions.replace("command p", "builtin p") + FOR_ZSH;
            let quoted = String::from_utf8_lossy(&quote(functions.as_bytes())).into_owned();
            format!(
                "emulate -R zsh +o xtrace +o errexit -c {quoted}; {WATCH_ZSH};{RUN}; {WATCH_ZSH}"
            )
            .replace("OPTIONS", OPTIONS_OF_ZSH)
        }
        _ => functions + FOR_SH,
    };
    let script = script.replace("REPORT", REPORT);
    let lines: Vec<_> = script.lines().map(str::trim).collect();
    format!("unset {SCRIPT_VARIABLE}; {take_inputs} {}", lines.join(" "))
}

/// The text that gives a shell its `definitions`.
pub fn setup(family: ShellFamily, definitions: &Definitions) -> Vec<u8> {
    let has = |wanted| family == ShellFamily::Bash && definitions.keys().any(|key| key.0 == wanted);
    let (mut text, mut ending) = (Vec::new(), Vec::<u8>::new());
    if has(Kind::Function) {
        // bash cannot read a function that holds a pattern like `+(a|b)` without this option.
        text.extend(b"builtin shopt -s extglob\n");
        if !has(Kind::Option) {
            ending.extend(b"builtin shopt -u extglob\n");
        }
    }
    if has(Kind::Alias) {
        ending.extend(b"builtin shopt -s expand_aliases\n");
    }
    for definition in definitions.values() {
        // bash prints some here-documents so that it cannot read them back. Such a function must not
        // take the definitions after it down with it.
        if memchr::memmem::find(&definition.text, b"<<").is_some() {
            text.extend([b"eval ", &quote(&definition.text)[..]].concat());
        } else {
            text.extend(&*definition.text);
        }
        text.push(b'\n');
    }
    text.extend(ending);
    text
}

/// The text that gives a shell the stack that `pushd` made. The newest directory is the first.
pub fn restore_stack(family: ShellFamily, directories: &[Vec<u8>]) -> Vec<u8> {
    let quoted = directories.iter().map(|path| quote(path));
    if family == ShellFamily::Zsh {
        return [
            b"dirstack=(",
            &quoted.collect::<Vec<_>>().join(&b' ')[..],
            b")",
        ]
        .concat();
    }
    let push = |path: Vec<u8>| [b"builtin pushd -n -- ", &path[..], b" >/dev/null\n"].concat();
    quoted.rev().flat_map(push).collect()
}

/// For the setup: bash 3 and zsh ignore the `OLDPWD` that they inherit, and `cd -` needs it. zsh keeps
/// its own, which only a visit sets.
pub fn restore_old_directory(family: ShellFamily, path: &[u8]) -> Vec<u8> {
    let (before, after): (&[u8], &[u8]) = match family {
        ShellFamily::Zsh => (
            b"if builtin cd -q -- ",
            b" 2>/dev/null; then builtin cd -q -- $OLDPWD || exit; fi\n",
        ),
        _ => (br#"[ "${BASH_VERSINFO-}" != 3 ] || export OLDPWD="#, b"\n"),
    };
    [before, &quote(path), after].concat()
}

/// The line as its shell is to run it.
pub fn command(family: ShellFamily, line: &Line) -> String {
    let command = with_early_reports(family, line);
    let mut command = with_reports(&command, family).unwrap_or(command);
    if family == ShellFamily::Zsh && line.may_set_trap() && line.can_be_followed() {
        // zsh would run the command's ERR trap for our `eval` too.
        command += &format!("\n{WATCH_ZSH}").replace("OPTIONS", OPTIONS_OF_ZSH);
    }
    command
}

/// The line, with an early report after each command that may set a secret, so that the secret is
/// known before the next command can print it. `export T=$(cat k) && echo $T` becomes, in short,
/// `{ export T=$(cat k); __aioson_early; } && echo $T`.
///
/// A DEBUG trap would need no rewriting, but dash has none, and bash skips it in subshells.
fn with_early_reports(family: ShellFamily, line: &Line) -> String {
    // zsh empties `$_` where a group begins.
    let needs_no_group = |text| family == ShellFamily::Zsh && reads_last_argument(text);
    let is_ungrouped = needs_no_group(line.text);
    let (mut rewritten, mut copied) = (String::new(), 0);
    for command in line.secret_setters() {
        let (start, end) = (command.span.start, command.span.end);
        let (before, text) = (&line.text[copied..start], &line.text[start..end]);
        // Under `!`, bash runs an ERR trap for a group that it does not run for a plain command.
        if before.trim_end().ends_with('!') || needs_no_group(text) {
            continue;
        }
        let count = if command.is_nested {
            format!("$((__aioson_{start} = ${{__aioson_{start}-0}} + 1))")
        } else {
            "1".into()
        };
        // `$_` is the last argument of the last command, so each of ours is given it as that.
        let (call, keep) = (
            format!(r#"__aioson_early "{count}" "${{_-}}""#),
            r#": "${_-}""#,
        );
        rewritten += &if is_ungrouped {
            format!("{before}{{ {text}; {call} >/dev/null 2>&1 && {keep}; }}")
        } else {
            format!("{before}{{ {text}; {{ {call} && {keep}; }} >/dev/null 2>&1; }}")
        };
        copied = end;
    }
    rewritten + &line.text[copied..]
}

/// Whether `text` has `$_` or `${_…}`, and not merely `$_name`.
fn reads_last_argument(text: &str) -> bool {
    let mut rests = text.split("$_").skip(1).chain(text.split("${_").skip(1));
    rests.any(|rest| !rest.bytes().next().is_some_and(aioson_text::is_word_byte))
}

pub fn assignment(name: &str, value: &[u8]) -> Vec<u8> {
    [name.as_bytes(), b"=", &quote(value)].concat()
}

fn quote(text: &[u8]) -> Vec<u8> {
    let pieces: Vec<_> = text.split(|&byte| byte == b'\'').collect();
    [b"'", &pieces.join(&br"'\''"[..])[..], b"'"].concat()
}
