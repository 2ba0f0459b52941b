//! Windows has no supervisor to park.

#[derive(Clone, Default)]
pub struct Standby(());

impl Standby {
    pub fn close(&self) {}
}
