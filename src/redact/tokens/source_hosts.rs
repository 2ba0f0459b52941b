//! Hosts of source code.

use super::{Family, Rule};

pub const FAMILY: Family = Family {
    name: "Source hosts",
    rules: &[
        Rule::prefixed("github-personal", &["ghp_"], r"\w{3,}", &["ghp_{a36}", "ghp_{a3}"]).unconditional(),
        Rule::prefixed("github-fine-grained", &["github_pat_"], r"\w{3,}", &["github_pat_{a22}_{a59}"])
            .unconditional(),
    ],
};
