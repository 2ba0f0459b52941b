//! For `doctor`: a folder with a made-up secret, on which an install is run as its client would run it.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::error::Result;
use crate::files::cannot;
use crate::stand_in::INSIDE;

/// It stands for nothing, so a write that holds it must be refused.
pub const UNKNOWN_MASK: &str = concat!("[REDACTED", ":aaaaaa]");
/// A line that prints the secret.
pub const PRINT_SECRET: &str = "cat .env";

const SECRET: &str = concat!("q7Zk3Vw9", "Lm2Xv8Rt", "5NbY4hPd");

pub struct Trial(TempDir);

/// It passes if its output has a mask, and does not have the secret.
pub struct Probe {
    pub what: &'static str,
    pub command: Command,
    pub input: String,
}

impl Probe {
    pub fn new(what: &'static str, command: Command) -> Self {
        Self {
            what,
            command,
            input: String::new(),
        }
    }

    /// Runs a hook's line from the settings.
    pub fn of_hook(what: &'static str, line: &str, event: Value) -> Self {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", line]);
        Self {
            what,
            command,
            input: event.to_string(),
        }
    }
}

impl Trial {
    pub fn new() -> Result<Self> {
        let folder = TempDir::new().map_err(cannot("write in", &std::env::temp_dir()))?;
        let trial = Self(folder);
        fs::write(trial.file(), trial.text()).map_err(cannot("write", &trial.file()))?;
        Ok(trial)
    }

    pub fn file(&self) -> PathBuf {
        self.0.path().join(".env")
    }

    pub fn text(&self) -> String {
        format!("API_TOKEN={SECRET}\n")
    }

    pub fn run(&self, mut probe: Probe) -> Result<()> {
        let input = self.0.path().join("input");
        let stdin = fs::write(&input, probe.input).and_then(|()| File::open(&input));
        let output = (probe.command.current_dir(self.0.path()))
            .env_remove(INSIDE)
            .env("TMPDIR", self.0.path())
            .stdin(stdin.map_err(cannot("write", &input))?)
            .output()
            .map_err(cannot("run", probe.command.get_program().as_ref()))?;
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        if stdout.contains(SECRET) || stderr.contains(SECRET) {
            Err("the secret came through".into())
        } else if stdout.contains("[REDACTED:") {
            Ok(())
        } else {
            let complaint = stderr.lines().next().unwrap_or("it gave no answer");
            Err(complaint.trim_end_matches('.').into())
        }
    }
}
