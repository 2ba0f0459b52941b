//! The script around a session's command. It is all one line, so that the shell's errors number the
//! command's lines as they were written.

use crate::spec::ShellFamily;

/// Holds a short command, until the script unsets it.
pub const COMMAND_VARIABLE: &str = "AIOSON_COMMAND";
/// The socket that brings a long command and takes the state. dash can name no descriptor above 9,
/// and scripts favour 3, 4 and 9.
pub const CHANNEL: i32 = 7;

/// Holds the script, since `pkill -f main` would find its words among the arguments.
pub const SCRIPT_VARIABLE: &str = "__AIOSON";
/// All that the shell's arguments show.
pub const ARGUMENT: &str = r#"eval "$__AIOSON""#;

const TAKE_SHORT_COMMAND: &str = "__aioson_command=$AIOSON_COMMAND; unset AIOSON_COMMAND;";
const TAKE_LONG_COMMAND: &str = "__aioson_command=$(command -p cat <&7) || exit;";

/// With the channel closed meanwhile, the command is free to use its number.
const RUN: &str = r#"eval "$__aioson_command" 7>&-"#;

/// Writes `\0 directory \0 variables \0`, and keeps the exit status. Callers silence its stderr, or it
/// would show under `set -x`. When bash is `sh`, its `pwd` fails in a directory that was deleted.
/// With an argument, it tells for the last time.
const TELL: &str = r#"
    unset __aioson_told;
    __aioson_tell() {
      set -- "$?" "${1-}";
      [ -z "${__aioson_told-}" ] || return "$1";
      __aioson_told=$2;
      {
        command printf '\000'; command pwd || command printf '%s\n' "${PWD-}";
        command printf '\000'; export -p; command printf '\000';
      } >&"$__aioson_fd" || :;
      return "$1";
    };
    trap '{ __aioson_tell && :; } 2>/dev/null' EXIT;"#;

/// The command's own EXIT trap replaces ours, so `exit` and a failure under `set -e` tell the state
/// too. In POSIX mode no function may be called `exit`, but an alias may. bash keeps a redirection in
/// force while it exits, so the channel moves to a number that scripts leave alone.
const FOR_BASH: &str = r#"
    exec 47>&7; __aioson_fd=47;
    __aioson_tell_if_main() { [ "$BASH_SUBSHELL" != 0 ] || __aioson_tell || :; };
    __aioson_exit='() {
      { __aioson_status=$?; set +x; __aioson_told=; __aioson_tell_if_main; } 2>/dev/null;
      builtin exit "${@-$__aioson_status}";
    }';
    if shopt -oq posix; then eval "_exit $__aioson_exit"; alias exit=_exit; else eval "exit $__aioson_exit"; fi;
    trap '{ case $- in (*e*) __aioson_tell_if_main;; esac; } 2>/dev/null' ERR;"#;

/// dash reopens the channel before an EXIT trap runs, so ours is put in front of the command's own.
/// In a subshell the descriptor is closed or is the command's, and then nothing is told.
const FOR_DASH: &str = r#"
    __aioson_fd=7;
    __aioson_tell_if_main() { set -- "$?"; [ ! -S /dev/fd/7 ] || __aioson_tell || :; return "$1"; };
    __aioson_trap() {
      command trap "$@" || return;
      [ "${1-}" != -- ] || shift;
      __aioson_action=;
      if [ "$#" -gt 1 ]; then [ "$1" = - ] || __aioson_action=$1; shift; fi;
      for __aioson_signal do
        case $__aioson_signal in
          (0|EXIT|exit) command trap "{ __aioson_tell_if_main && :; } 2>/dev/null; $__aioson_action" EXIT;;
        esac;
      done;
    };
    alias trap=__aioson_trap;"#;

/// For a command that replaced our trap and then simply ran to its end.
const TELL_AFTERWARDS: &str = "; { __aioson_tell finally && :; } 2>/dev/null";

/// zsh has a hook for its exit that no trap replaces, but that `set -e` skips. A function defined
/// under `emulate` keeps those options, and so is never traced. Its `export -p` shows `PATH` as an array.
const FOR_ZSH: &str = r#"
    exec {__aioson_fd}>&7;
    emulate -R zsh +o xtrace +o errexit -c '__aioson_tell() {
      (( ZSH_SUBSHELL )) && return;
      local name;
      {
        builtin printf "\0"; builtin pwd; builtin printf "\0";
        for name in ${(k)parameters[(R)*-export*]}; do builtin print -r -- "export $name=${(qq)${(P)name}}"; done;
        builtin printf "\0";
      } >&$__aioson_fd;
    }';
    zshexit_functions+=(__aioson_tell);
    trap '{ [[ ! -o errexit ]] || __aioson_tell; } 2>/dev/null' ZERR;"#;

pub fn suits(family: ShellFamily) -> bool {
    matches!(
        family,
        ShellFamily::Posix | ShellFamily::Bash | ShellFamily::Zsh
    )
}

pub fn compose(family: ShellFamily, is_long: bool) -> String {
    let take = if is_long {
        TAKE_LONG_COMMAND
    } else {
        TAKE_SHORT_COMMAND
    };
    let parts: &[&str] = match family {
        ShellFamily::Zsh => &[take, FOR_ZSH, RUN],
        ShellFamily::Bash => &[take, TELL, FOR_BASH, RUN, TELL_AFTERWARDS],
        // `sh` may be either.
        _ => &[
            take,
            TELL,
            r#"if [ -n "${BASH_VERSION-}" ]; then"#,
            FOR_BASH,
            "else",
            FOR_DASH,
            "fi;",
            RUN,
            TELL_AFTERWARDS,
        ],
    };
    let lines = parts.iter().flat_map(|part| part.lines()).map(str::trim);
    format!(
        "unset {SCRIPT_VARIABLE}; {}",
        lines.collect::<Vec<_>>().join(" ")
    )
}
