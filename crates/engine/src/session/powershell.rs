//! The script around a session's command in PowerShell, which tells its last directory.

/// With the command in a variable, its errors quote and number its own lines, and it may begin with `using`.
const RUN: &str = "$__aioson_command = $env:AIOSON_COMMAND; $env:AIOSON_COMMAND = $null; \
    Invoke-Expression $__aioson_command";

/// The location itself may be in the registry or among the variables.
const DIRECTORY: &str =
    "$ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath";

/// Writes `$directory` to the session's channel, as the other shells do but with no variables.
#[cfg(unix)]
const TELL: &str = r#"$handle = [Microsoft.Win32.SafeHandles.SafeFileHandle]::new(7, $false); $channel = [IO.FileStream]::new($handle, 'Write', 0); $channel.Write([Text.Encoding]::UTF8.GetBytes("@cwd $directory`0@end `0"))"#;
#[cfg(windows)]
const TELL: &str = "[IO.File]::WriteAllText($env:AIOSON_DIRECTORY_FILE, $directory)";

/// The event comes after `exit` and `throw` too. A `finally` would, but inside `try` an error that
/// ends only its own statement ends all that follow.
pub fn compose() -> String {
    format!(
        "$null = Register-EngineEvent PowerShell.Exiting -SupportEvent -Action \
         {{ $directory = {DIRECTORY}; {TELL} }}; {RUN}"
    )
}
