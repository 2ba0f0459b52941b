//! A pseudo-terminal for a command.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use rustix::fs::{Mode, OFlags, open};
use rustix::pty::{grantpt, ptsname, unlockpt};
use rustix::termios::{
    LocalModes, OptionalActions, SpecialCodeIndex, Winsize, tcgetattr, tcsetattr, tcsetwinsize,
};

use crate::spec::TerminalSize;

/// Returns our end and the command's.
pub fn open_pair(size: TerminalSize) -> io::Result<(OwnedFd, OwnedFd)> {
    // `posix_openpt` cannot be told on every system to close at exec.
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let ours = open("/dev/ptmx", flags, Mode::empty())?;
    grantpt(&ours)?;
    unlockpt(&ours)?;
    let theirs = open(ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
    tcsetwinsize(
        &theirs,
        Winsize {
            ws_col: size.columns,
            ws_row: size.rows,
            ws_xpixel: 0,
            ws_ypixel: 0,
        },
    )?;

    let mut settings = tcgetattr(&theirs)?;
    // Ctrl-Z would stop the command with no shell there to resume it.
    settings.special_codes[SpecialCodeIndex::VSUSP] = libc::_POSIX_VDISABLE;
    settings.input_modes |= rustix::termios::InputModes::IUTF8;
    tcsetattr(&theirs, OptionalActions::Now, &settings)?;
    Ok((ours, theirs))
}

/// Whether it is a terminal that gathers whole lines, as it does until a program asks for each key.
pub fn gathers_lines(terminal: impl AsFd) -> bool {
    tcgetattr(terminal).is_ok_and(|settings| settings.local_modes.contains(LocalModes::ICANON))
}
