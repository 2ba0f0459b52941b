//! Makes the line that runs, and the one that a policy judges.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::misplaced::{Fault, Misplaced};
use super::quoting::{Place, Quoting};
use super::values::Masks;
use crate::syntax::tree::range_in;

const VARIABLE_PREFIX: &str = "__aioson_mask_";

pub struct Line {
    /// What the shell runs, once it has the variables. It holds no value.
    pub script: String,
    /// The shell must not export them.
    pub variables: Vec<(String, Vec<u8>)>,
    /// The same command with its values written out, which is for a policy and must not run.
    pub judged: String,
    /// Each value as `judged` has it, with its mask.
    written: BTreeSet<(String, String)>,
}

impl Line {
    /// Puts the masks back into a text that quotes [`Self::judged`].
    pub fn conceal(&self, text: &str) -> String {
        // The longer of two values that start alike comes later in the set.
        let written = self.written.iter().rev();
        written.fold(text.into(), |text, (value, mask)| text.replace(value, mask))
    }
}

type Edits = Vec<(Range<usize>, String)>;

pub fn line(line: &str, places: &[Place], masks: &Masks) -> Result<Line, Misplaced> {
    let placed: BTreeMap<_, _> = places
        .iter()
        .map(|place| (range_in(line, place.mask.text).start, place))
        .collect();
    masks.refuse_if(line, Fault::NoArgument, |mask| {
        !placed.contains_key(&range_in(line, mask.text).start)
    })?;

    let (mut script, mut judged) = (Edits::new(), Edits::new());
    let mut variables = BTreeMap::new();
    let mut written = BTreeSet::new();
    let mut unquoted_documents = BTreeSet::new();
    for place in placed.values() {
        let range = range_in(line, place.mask.text);
        let variable = variable_for(place.mask.text.rsplit(':').next().unwrap_or_default());
        // The `?` makes it an error in another shell, to which an exported function may carry it.
        let (open, close) = around_expansion(place);
        script.push((range.clone(), format!("{open}${{{variable}?}}{close}")));
        variables
            .entry(variable)
            .or_insert_with(|| place.mask.value.to_vec());

        if let Some(value) = written_out(place) {
            written.insert((value.clone(), place.mask.text.into()));
            let guard = if may_join(line, &range)
                && !matches!(place.quoting, Quoting::Single | Quoting::Dollar)
            {
                "\"\""
            } else {
                ""
            };
            judged.push((range, format!("{guard}{value}")));
        }
        if let Some(document) = place.document.filter(|document| document.is_quoted)
            && unquoted_documents.insert(range_in(line, document.body).start)
        {
            unquote(line, document.delimiter, document.body, &mut script);
        }
    }
    Ok(Line {
        script: apply(line, script),
        variables: variables.into_iter().collect(),
        judged: apply(line, judged),
        written,
    })
}

/// The variable that holds the value of the mask with this name.
pub fn variable_for(name: &str) -> String {
    VARIABLE_PREFIX.to_owned() + &name.replace(|char: char| !char.is_ascii_alphanumeric(), "")
}

/// The names of the masks whose variables `script` uses.
pub fn names_in_script(script: &str) -> Vec<String> {
    let name = |rest: &str| {
        rest.chars()
            .take_while(char::is_ascii_alphanumeric)
            .collect()
    };
    script.split(VARIABLE_PREFIX).skip(1).map(name).collect()
}

/// What puts an expansion in double quotes, where the shell neither splits it nor reads it again.
fn around_expansion(place: &Place) -> (&'static str, &'static str) {
    match place.quoting {
        Quoting::None => ("\"", "\""),
        Quoting::Single => ("'\"", "\"'"),
        Quoting::Dollar => ("'\"", "\"$'"),
        Quoting::Double => ("", ""),
        Quoting::DoubleAfterBackslash => ("\\", ""),
    }
}

/// The value as a person would have typed it there.
fn written_out(place: &Place) -> Option<String> {
    let value = String::from_utf8_lossy(place.mask.value);
    if let Some(document) = place.document {
        // Patterns do not see a here-document's data, which could end the document early.
        let is_safe = place.mask.is_plain && !without_quotes(document.delimiter).contains(&*value);
        return is_safe.then(|| value.into());
    }
    if place.mask.is_plain {
        return Some(value.into());
    }
    let single_quoted = value.replace('\'', r"'\''");
    Some(match place.quoting {
        Quoting::None => format!("'{single_quoted}'"),
        Quoting::Single => single_quoted,
        Quoting::Dollar => format!("''{single_quoted}'$'"),
        Quoting::Double | Quoting::DoubleAfterBackslash => {
            let escape = |value: String, char: char| value.replace(char, &format!("\\{char}"));
            ['\\', '"', '$', '`'].into_iter().fold(value.into(), escape)
        }
    })
}

/// Whether a value written there would be read with its neighbour, as `b` is in `$ab` and `2` in `2>a`.
fn may_join(line: &str, range: &Range<usize>) -> bool {
    let before = line[..range.start]
        .trim_end_matches(|char: char| char.is_ascii_alphanumeric() || "_\\\n".contains(char));
    before.ends_with('$') || line[range.end..].starts_with(['<', '>'])
}

/// A quoted here-document expands nothing. So it loses its quotes, and its text gains backslashes.
fn unquote(line: &str, delimiter: &str, body: &str, edits: &mut Edits) {
    // The space keeps a delimiter's `-` from joining the `<<`.
    edits.push((
        range_in(line, delimiter),
        format!(" {}", without_quotes(delimiter)),
    ));
    for special in body.matches(['\\', '$', '`']) {
        edits.push((range_in(line, special), format!("\\{special}")));
    }
}

fn without_quotes(delimiter: &str) -> String {
    delimiter.replace(['\'', '"', '\\'], "")
}

fn apply(line: &str, mut edits: Edits) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let mut edited = String::new();
    let mut done = 0;
    for (range, text) in edits {
        edited.push_str(&line[done..range.start]);
        edited.push_str(&text);
        done = range.end;
    }
    edited + &line[done..]
}
