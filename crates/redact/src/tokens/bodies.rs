//! Patterns for the usual bodies. The number is the least that counts as a token; the end is open.

/// Letters and digits.
macro_rules! alnum {
    ($least:literal) => {
        concat!("[[:alnum:]]{", $least, r"}\w*")
    };
}

/// Letters and digits up to the end of the word, for a prefix that base64url may spell by chance.
macro_rules! word {
    ($least:literal) => {
        concat!("[[:alnum:]]{", $least, r",}\b")
    };
}

/// Small hex digits.
macro_rules! hex {
    ($least:literal) => {
        concat!("[0-9a-f]{", $least, r"}\w*")
    };
}

/// base64url, perhaps padded. UUIDs fit too.
macro_rules! url {
    ($least:literal) => {
        concat!(r"[\w-]{", $least, ",}={0,2}")
    };
}

/// base64url in parts with dots between them.
macro_rules! dotted {
    ($least:literal) => {
        concat!(r"[\w-](?:\.?[\w-]){", $least, r"}(?:={0,2}\.?[\w-])*={0,2}")
    };
}

/// Either base64 alphabet, perhaps percent-encoded, with padding inside it or at its end.
macro_rules! base64 {
    ($least:literal) => {
        concat!(
            r"(?:[\w+/-]|%[23][BDFbdf]){",
            $least,
            r"}(?:\.?[\w+/=-]|%[23][BDFbdf])*"
        )
    };
}

/// The rest of a URL's path.
macro_rules! path {
    ($least:literal) => {
        concat!(r"[\w/@-]{", $least, ",}")
    };
}
