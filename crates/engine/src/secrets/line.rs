//! The words of a command line that may be paths.
//!
//! It is split at every quote and bracket, and not as a shell would, so that the `config.json` in
//! `node -p "require('./config.json').key"` is among them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Of a longer line, only so much of each end is looked at. Its middle is mostly a here-document.
const EACH_END: usize = 8 * 1024;
const MOST_WORDS: usize = 64;
const LONGEST_WORD: usize = 1024;
/// In a program given on the line, a module follows these, without its file's extension.
const IMPORT_WORDS: [&str; 3] = ["require", "import", "from"];

/// In the line's order, with `~` and variables expanded. If there are too many, plain words go first.
pub fn paths_in(line: &str, variable: &dyn Fn(&str) -> Option<String>) -> Vec<PathBuf> {
    let head_end = aioson_text::floor_char(line.as_bytes(), line.len().min(EACH_END));
    let tail_start = aioson_text::floor_char(line.as_bytes(), line.len().saturating_sub(EACH_END));
    let ends = [&line[..head_end], &line[tail_start.max(head_end)..]];

    let words = ends.iter().flat_map(|text| {
        // A path with blanks in it is quoted.
        let quoted = ['"', '\''].map(|quote| text.split(quote).skip(1).step_by(2));
        // What `$(pwd)/config.json` starts with is not known, and is mostly a folder nearby.
        let after_substitutions =
            (text.split(")/").skip(1)).filter_map(|rest| rest.split(is_boundary).next());
        let words = text.split(is_boundary).chain(after_substitutions);
        words.chain(quoted.into_iter().flatten())
    });
    let mut seen = BTreeSet::new();
    let mut words: Vec<_> = words
        // `curl -d @body.json`
        .map(|word| word.strip_prefix('@').unwrap_or(word))
        .filter(|word| (1..=LONGEST_WORD).contains(&word.len()) && !word.starts_with('-'))
        .filter(|word| !word.contains('\n') && seen.insert(*word))
        .collect();
    if words.len() > MOST_WORDS {
        words.retain(|word| word.contains(['.', '/', '$']));
        words.truncate(MOST_WORDS);
    }
    let named = words
        .into_iter()
        .filter_map(|word| expanded(word, variable));
    let modules = ends.into_iter().flat_map(modules_in).take(MOST_WORDS);
    named.chain(modules).collect()
}

fn is_boundary(char: char) -> bool {
    char.is_whitespace() || ";|&<>()=,'\"`".contains(char)
}

/// The files that `require('./config')` or `from app.settings import x` may mean.
fn modules_in(text: &str) -> impl Iterator<Item = PathBuf> {
    let words = || text.split(is_boundary).filter(|word| !word.is_empty());
    let imported = (words().zip(words().skip(1)))
        .filter(|(verb, name)| IMPORT_WORDS.contains(verb) && name.len() <= LONGEST_WORD);
    imported.flat_map(|(_, name)| {
        let files = if name.starts_with('.') {
            vec![format!("{name}.json"), format!("{name}.js")]
        } else {
            vec![format!("{}.py", name.replace('.', "/"))]
        };
        files.into_iter().map(PathBuf::from)
    })
}

/// For `~/x`, `$NAME/x` and `${NAME}/x`. If only the line itself knows the variable, `x` is tried as a
/// relative path.
fn expanded(word: &str, variable: &dyn Fn(&str) -> Option<String>) -> Option<PathBuf> {
    let (first, rest) = word.split_once('/').unwrap_or((word, ""));
    let name = match first.strip_prefix('$') {
        Some(name) => name.trim_matches(['{', '}']),
        None if first == "~" => "HOME",
        None => return Some(word.into()),
    };
    // The shell sets `PWD` anew.
    let value = variable(name).filter(|_| name != "PWD").unwrap_or_default();
    let path: PathBuf = Path::new(&value).join(rest).components().collect();
    (!path.as_os_str().is_empty()).then_some(path)
}
