//! Takes the supervisor, and so the command, out of reach of the host's terminal. Ctrl-C there is the
//! host's to handle, and no command may prompt on it.
//!
//! A new session does that everywhere. But Linux gives each session a scheduling group of its own, and on
//! a busy machine a new group waits milliseconds for its first turn. So a plain command there gets a new
//! process group with no terminal, and a mark does the session's other work: it lets the host find the
//! command's processes if the supervisor is killed.

use std::io;

use aioson_protocol::Start;
use rustix::process::{getpid, getsid, setpgid, setsid};

pub fn leave_the_host(start: &Start, adopts_orphans: bool) -> io::Result<()> {
    // A session's leader has left already, and the system would refuse it either call below.
    if getsid(None) == Ok(getpid()) {
        return Ok(());
    }
    // Orphans that are not adopted are traced by their session.
    let needs_session = start.needs_session() || !adopts_orphans;
    if !needs_session
        && crate::platform::take_mark(start.mark)
        && crate::platform::give_up_terminal()
    {
        setpgid(None, None)?;
    } else {
        setsid()?;
    }
    Ok(())
}
