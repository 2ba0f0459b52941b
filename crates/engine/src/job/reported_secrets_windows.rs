//! On Windows a command can be given no further pipe, so its line reports nothing.

use crate::secrets::Secrets;

pub enum ReportedSecrets {}

impl ReportedSecrets {
    pub async fn attend(&self, _: &Secrets) {}

    pub fn learn(&self, _: &Secrets) -> std::io::Result<usize> {
        Ok(0)
    }
}
