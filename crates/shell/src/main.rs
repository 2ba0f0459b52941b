//! See the library. Windows has no stand-in.

#[cfg(unix)]
fn main() -> std::process::ExitCode {
    aioson_shell::run(std::env::args_os())
}

#[cfg(not(unix))]
fn main() {}
