//! Reads one of git's files of settings. Asking git would take longer than all the rest of the setup.

use std::path::Path;

use crate::confinement::text::read_settings;

/// Its section and name are in lower case, and a subsection is left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub section: String,
    pub name: String,
    pub value: String,
}

impl Setting {
    pub fn is(&self, section: &str, name: &str) -> bool {
        self.section == section && self.name == name
    }
}

pub fn read(file: &Path) -> Vec<Setting> {
    parse(&read_settings(file).unwrap_or_default())
}

fn parse(text: &str) -> Vec<Setting> {
    let (mut settings, mut section) = (Vec::new(), String::new());
    let text = text.replace("\r\n", "\n").replace("\\\n", "");
    for mut line in text.lines().map(str::trim) {
        if let Some(header) = line.strip_prefix('[') {
            let name = header.split([' ', '\t', '.', ']']).next();
            section = name.unwrap_or_default().to_ascii_lowercase();
            // A setting may follow on the same line.
            line = header.split_once(']').map_or("", |(_, rest)| rest.trim());
        }
        if line.starts_with(|first: char| first.is_ascii_alphabetic()) {
            let (name, value) = line.split_once('=').unwrap_or((line, "true"));
            settings.push(Setting {
                section: section.clone(),
                name: name.trim().to_ascii_lowercase(),
                value: unquote(value),
            });
        }
    }
    settings
}

fn unquote(written: &str) -> String {
    let (mut value, mut is_quoted) = (String::new(), false);
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => is_quoted = !is_quoted,
            '\\' => value.extend(characters.next()),
            '#' | ';' if !is_quoted => break,
            _ => value.push(character),
        }
    }
    value.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_is_found_however_it_is_written() {
        for text in [
            "[core]\n\thooksPath = a b\"#\"c\\\"\n",
            "# [user]\r\n[CORE] hookspath=\"a b#c\\\"\" ; old\r\n",
            "[core \"x\"]\n; name = 1\nhooksPath = \"a \\\nb#c\\\"\"",
        ] {
            let settings = parse(text);
            assert!(settings[0].is("core", "hookspath"), "{text}");
            assert_eq!((settings.len(), &*settings[0].value), (1, "a b#c\""));
        }
    }
}
