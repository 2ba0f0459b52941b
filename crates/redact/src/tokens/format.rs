//! How a token's format is written down.

pub struct Family {
    #[cfg_attr(
        not(test),
        expect(
            dead_code,
            reason = "names the family in the docs, which a test checks"
        )
    )]
    pub name: &'static str,
    pub rules: &'static [Format],
}

pub struct Format {
    pub id: &'static str,
    /// What a token starts with, and keeps. With `lead`, a mark somewhere inside it.
    /// One of two bytes or none is too common to search for, so it counts only at a long run: see `at_run`.
    pub literals: &'static [&'static str],
    /// For a token with no public prefix: a pattern for what comes before the mark. It is masked whole.
    pub lead: Option<&'static str>,
    /// A pattern for what follows the literal, in ASCII. Its lengths are minimums, so it has an open end,
    /// unless only its exact length tells it from other text.
    pub body: &'static str,
    /// How much of the literal is public, where it runs on into the secret to be long enough.
    pub kept: Option<usize>,
    /// Masked even if the body reads as words or as `xxxx`.
    pub unconditional: bool,
    /// Templates for whole tokens: `*` is each literal in turn, and `{a36}` is 36 letters and digits.
    /// The tests list the other classes.
    #[cfg_attr(not(test), expect(dead_code, reason = "read by the tests"))]
    pub examples: &'static [&'static str],
}

impl Format {
    pub const fn prefixed(
        id: &'static str,
        prefixes: &'static [&'static str],
        body: &'static str,
        examples: &'static [&'static str],
    ) -> Self {
        Self {
            id,
            literals: prefixes,
            lead: None,
            body,
            kept: None,
            unconditional: false,
            examples,
        }
    }

    pub const fn marked(
        id: &'static str,
        lead: &'static str,
        marks: &'static [&'static str],
        body: &'static str,
        examples: &'static [&'static str],
    ) -> Self {
        Self {
            lead: Some(lead),
            ..Self::prefixed(id, marks, body, examples)
        }
    }

    /// For a token that has nothing but its lengths to go by, and starts with a long run.
    pub const fn unmarked(
        id: &'static str,
        body: &'static str,
        examples: &'static [&'static str],
    ) -> Self {
        Self::marked(id, "", &[""], body, examples)
    }

    pub const fn keeping(self, bytes: usize) -> Self {
        Self {
            kept: Some(bytes),
            ..self
        }
    }

    pub const fn unconditional(self) -> Self {
        Self {
            unconditional: true,
            ..self
        }
    }
}
