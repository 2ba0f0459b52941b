//! The patterns of a policy's lists. One covers all of a text, in any case, with `*` for any run
//! of characters.

pub struct Patterns<'a> {
    /// Each as it was given, and in lower case.
    patterns: Vec<(&'a str, String)>,
}

impl<'a> Patterns<'a> {
    pub fn new(list: &'a [String]) -> Self {
        let patterns = list
            .iter()
            .map(|given| (given.as_str(), given.trim().to_lowercase()))
            .collect();
        Self { patterns }
    }

    /// The first pattern that covers `text`.
    pub fn covering(&self, text: &str) -> Option<&'a str> {
        let text = text.to_lowercase();
        self.patterns
            .iter()
            .find(|(_, pattern)| covers(pattern, &text))
            .map(|(given, _)| *given)
    }
}

fn covers(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text
        .strip_prefix(first)
        .and_then(|text| text.strip_suffix(last));
    between
        .and_then(|text| {
            middle
                .split('*')
                .try_fold(text, |text, piece| Some(text.split_once(piece)?.1))
        })
        .is_some()
}
