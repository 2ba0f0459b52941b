//! How long a command may be.

use crate::error::Error;
use crate::spec::Command;

/// Refuses a command that `exec` would.
pub fn check_length(command: &Command, _shell: Option<&str>) -> Result<(), Error> {
    let words = match command {
        Command::Line(line) => std::slice::from_ref(line),
        Command::Words(words) => words,
    };
    let word_limit = if cfg!(target_os = "linux") {
        32 * rustix::param::page_size() - 1
    } else {
        usize::MAX
    };
    if let Some(index) = words.iter().position(|word| word.len() > word_limit) {
        let what = if matches!(command, Command::Line(_)) {
            "command".into()
        } else {
            format!("command[{index}]")
        };
        return Err(Error::too_long(
            &what,
            words[index].len(),
            word_limit,
            "bytes",
        ));
    }
    let total = words
        .iter()
        .map(|word| word.len() + 1 + size_of::<usize>())
        .sum();
    let limit = argument_space();
    if total > limit {
        Err(Error::too_long("command", total, limit, "bytes"))
    } else {
        Ok(())
    }
}

#[allow(unsafe_code)]
fn argument_space() -> usize {
    // SAFETY: `sysconf` takes a number and returns a number.
    usize::try_from(unsafe { libc::sysconf(libc::_SC_ARG_MAX) }).unwrap_or(usize::MAX)
}
