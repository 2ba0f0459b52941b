//! Settings in TOML.

use toml_edit::{DocumentMut, Item, Table, TableLike};

use crate::error::Result;

/// A string under a key, in the table that these names lead to.
pub struct Entry {
    pub tables: &'static [&'static str],
    pub key: &'static str,
    pub value: String,
}

/// The library's own message quotes the line, which may hold a secret.
pub fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
        let line = before.split(|&byte| byte == b'\n').count();
        format!("it is not valid TOML: {} on line {line}", error.message())
    })
}

pub fn add(text: &str, entries: &[Entry]) -> Result<String> {
    let mut document = parse(text)?;
    let mut has_changed = false;
    for Entry { tables, key, value } in entries {
        let mut table: &mut dyn TableLike = document.as_table_mut();
        for name in *tables {
            if !table.contains_key(name) {
                let mut headless = Table::new();
                headless.set_implicit(true);
                table.insert(name, Item::Table(headless));
            }
            table = (table.get_mut(name).and_then(Item::as_table_like_mut))
                .ok_or_else(|| format!("its `{name}` is not a table"))?;
        }
        match table.get(key).map(Item::as_str) {
            None => has_changed |= table.insert(key, toml_edit::value(value)).is_none(),
            Some(Some(present)) if present == value => {}
            Some(_) => {
                let path = tables.join(".");
                return Err(format!("its `{path}.{key}` already has another value"));
            }
        }
    }
    Ok(if has_changed {
        document.to_string()
    } else {
        text.into()
    })
}

pub fn remove(text: &str, entries: &[Entry]) -> Result<String> {
    let mut document = parse(text)?;
    let mut has_changed = false;
    for entry in entries {
        has_changed |= remove_below(document.as_table_mut(), entry.tables, entry);
    }
    Ok(if has_changed {
        document.to_string()
    } else {
        text.into()
    })
}

/// Also removes the tables that this leaves empty. Returns whether the entry was there.
fn remove_below(table: &mut dyn TableLike, path: &[&str], entry: &Entry) -> bool {
    let [name, rest @ ..] = path else {
        let is_ours = table.get(entry.key).and_then(Item::as_str) == Some(&entry.value);
        return is_ours && table.remove(entry.key).is_some();
    };
    let has_comment = table.get(name).is_some_and(has_comment);
    let Some(inner) = table.get_mut(name).and_then(Item::as_table_like_mut) else {
        return false;
    };
    let was_there = remove_below(inner, rest, entry);
    if was_there && inner.is_empty() && !has_comment {
        table.remove(name);
    }
    was_there
}

/// A comment above a table's header or beside it would go with the table.
fn has_comment(item: &Item) -> bool {
    item.as_table().is_some_and(|table| {
        let around = [table.decor().prefix(), table.decor().suffix()];
        (around.into_iter().flatten()).any(|raw| raw.as_str().is_some_and(|it| it.contains('#')))
    })
}
