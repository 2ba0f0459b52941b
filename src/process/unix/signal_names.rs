//! Signal numbers differ between systems; their names do not.

macro_rules! named {
    ($($signal:ident)*) => { [$((libc::$signal, stringify!($signal))),*] };
}

pub fn signal_name(number: i32) -> String {
    let names = named!(
        SIGABRT SIGALRM SIGBUS SIGFPE SIGHUP SIGILL SIGINT SIGIO SIGKILL SIGPIPE SIGPROF SIGQUIT SIGSEGV SIGSYS
        SIGTERM SIGTRAP SIGUSR1 SIGUSR2 SIGVTALRM SIGXCPU SIGXFSZ
    );
    let known = names.iter().find(|(signal, _)| *signal == number);
    known.map_or_else(|| format!("SIG{number}"), |(_, name)| (*name).to_owned())
}
