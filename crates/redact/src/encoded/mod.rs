//! Secrets inside one level of encoding. The text is decoded and given to the built-in rules.

mod base64;
mod dump;

use crate::scan::Scan;

pub fn scan(scan: &mut Scan, start: usize) {
    base64::scan(scan, start);
    dump::scan(scan, start);
}
