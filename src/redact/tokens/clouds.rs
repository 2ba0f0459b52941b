//! Cloud providers.

use super::{Family, Rule};

pub const FAMILY: Family = Family {
    name: "Clouds",
    rules: &[
        Rule::prefixed("aws-access-key", &["AKIA"], "[A-Z0-9]{16,}", &["AKIA{B16}"]).unconditional(),
        Rule::prefixed(
            "google-access-token",
            &["ya29."],
            r"(?:[\w-]{1,2}\.)*[\w-]{3,}(?:\.[\w-]+)*",
            &["ya29.{u160}", "ya29.c.{u200}"],
        )
        .unconditional(),
    ],
};
