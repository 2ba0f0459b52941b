//! The lists in what `install` and `doctor` print.

/// An empty list is left out.
pub fn print_list(title: &str, items: &[impl AsRef<str>]) {
    if !items.is_empty() {
        println!("\n{title}:");
    }
    for item in items {
        println!("  {}", item.as_ref());
    }
}
