//! Started by the addon, once per command. Windows needs none: a Job Object does its work there.

fn main() -> std::io::Result<()> {
    #[cfg(unix)]
    aioson_supervisor::supervise()?;
    Ok(())
}
