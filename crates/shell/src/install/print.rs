//! What `install`, `uninstall` and `doctor` print.

use std::io::{Write, stdout};

/// Unlike `println!` it goes on when the reader has gone, so `install claude | head -1` installs it all.
pub fn print_line(line: &str) {
    let _ = writeln!(stdout(), "{line}");
}

/// An empty list is left out.
pub fn print_list(title: &str, items: &[impl AsRef<str>]) {
    if !items.is_empty() {
        print_line(&format!("\n{title}:"));
    }
    for item in items {
        print_line(&format!("  {}", item.as_ref()));
    }
}
