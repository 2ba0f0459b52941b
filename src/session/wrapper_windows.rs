//! On Windows a session's command goes to its shell as any other does, and no state comes back.

use std::io;
use std::path::PathBuf;

use super::state::Left;
use crate::process::Launch;
pub use crate::process::check_length;

pub enum Wrapper {}

impl Wrapper {
    pub fn wrap(
        _launch: &mut Launch,
        _path: PathBuf,
        _tells_state: bool,
    ) -> io::Result<Option<Self>> {
        Ok(None)
    }

    pub async fn attend(&mut self) {
        match *self {}
    }

    pub fn into_state(self) -> Option<Left> {
        match self {}
    }
}
