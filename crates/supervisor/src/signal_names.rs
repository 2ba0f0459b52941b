//! Signal numbers differ between systems; their names do not.

macro_rules! named {
    ($($signal:ident)*) => { &[$((libc::$signal, stringify!($signal))),*] };
}

/// Those that can end a process.
const EVERYWHERE: &[(i32, &str)] = named!(
    SIGABRT SIGALRM SIGBUS SIGFPE SIGHUP SIGILL SIGINT SIGIO SIGKILL SIGPIPE SIGPROF SIGQUIT SIGSEGV
    SIGSYS SIGTERM SIGTRAP SIGUSR1 SIGUSR2 SIGVTALRM SIGXCPU SIGXFSZ
);
#[cfg(target_os = "linux")]
const ONLY_HERE: &[(i32, &str)] = named!(SIGPWR SIGSTKFLT);
#[cfg(target_os = "macos")]
const ONLY_HERE: &[(i32, &str)] = named!(SIGEMT);

/// Real-time signals have no names, and are called `SIG34` and so on.
pub fn signal_name(number: i32) -> String {
    let known = EVERYWHERE
        .iter()
        .chain(ONLY_HERE)
        .find(|(signal, _)| *signal == number);
    known.map_or_else(|| format!("SIG{number}"), |(_, name)| (*name).to_owned())
}

/// The reverse of [`signal_name`].
pub fn signal_number(name: &str) -> Option<i32> {
    let mut known = EVERYWHERE.iter().chain(ONLY_HERE);
    let number = known.find_map(|&(number, known)| (known == name).then_some(number));
    number.or_else(|| name.strip_prefix("SIG")?.parse().ok())
}
