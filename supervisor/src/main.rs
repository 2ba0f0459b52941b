//! Started by the addon, once per command. Windows needs none: a Job Object does its work there.

#[cfg(unix)]
fn main() -> std::io::Result<()> {
    use aioson_supervisor::confinement::Support;

    if std::env::args_os().nth(1).is_some_and(|flag| flag == Support::FLAG) {
        return Ok(serde_json::to_writer(std::io::stdout(), &aioson_supervisor::try_support())?);
    }
    aioson_supervisor::supervise()
}

#[cfg(not(unix))]
fn main() {}
