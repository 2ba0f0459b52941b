//! Says whose value a mask is, where its place does not.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use aioson_redact::{MaskNote, Origin};

use crate::secrets::CallSecrets;
use crate::spec::Fact;

/// In one reply. The others are told when they are next shown.
const MOST_NOTES: usize = 5;

/// For a text that a model is about to get. Each name is told of once. Paths are shown from `cwd`.
pub fn facts_about(text: &str, secrets: &CallSecrets, cwd: Option<&Path>) -> Vec<Fact> {
    let mut facts = Vec::new();
    let Some(names) = secrets.store().names() else {
        return facts;
    };
    let named_files = LazyCell::new(|| secrets.named_files());
    let is_named = |path: &PathBuf| named_files.contains(path);
    names.note_shown(text, |note| {
        let fact = (facts.len() < MOST_NOTES)
            .then(|| fact_about(note, is_named, cwd))
            .flatten();
        let is_told = fact.is_some();
        facts.extend(fact);
        is_told
    });
    facts
}

/// It is not redacted yet.
fn fact_about(
    note: MaskNote,
    is_named: impl Fn(&PathBuf) -> bool,
    cwd: Option<&Path>,
) -> Option<Fact> {
    let MaskNote {
        mask,
        provenance,
        is_well_known,
    } = note;
    if is_well_known {
        return Some(Fact::MaskIsPlaceholder { mask });
    }
    let source = match &provenance.known?.origin {
        Origin::Variable(name) if !provenance.is_beside_key => format!("the variable {name}"),
        // The same key in another file, as in a `.env.example` that is a copy of `.env`, is worth telling.
        Origin::File { path, key } if !(provenance.is_beside_key && is_named(path)) => {
            let shown = cwd
                .and_then(|cwd| path.strip_prefix(cwd).ok())
                .unwrap_or(path)
                .display();
            let key = if key.is_empty() { "a secret" } else { key };
            format!("{key} in {shown}")
        }
        _ => return None,
    };
    Some(Fact::MaskSource {
        mask,
        source,
        is_whole: provenance.is_whole,
    })
}
